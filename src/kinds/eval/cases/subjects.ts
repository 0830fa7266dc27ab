import type { Git } from '../../../git/git';
import { readCommits } from '../../../git/past';
import type { Case } from '../saved';
import { subjectOf } from './message';

export async function withSubjects(git: Git, cases: Case[]): Promise<(Case & { subject: string })[]> {
  const commits = await readCommits(
    git,
    cases.map(({ commit }) => commit),
  );
  return cases.map(({ commit, bugs }, index) => ({ commit, subject: subjectOf(commits[index]?.message ?? ''), bugs }));
}
