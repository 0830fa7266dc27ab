// The cases as `--list --json` prints them and a user edits them.
import * as z from 'zod/mini';
import { mapLimited } from '../../../core/concurrency';
import { errorMessage, usageError } from '../../../core/errors';
import { oneLine, withoutControls } from '../../../core/text';
import type { Git } from '../../../git/git';
import { commitNamed, isAncestor, isShallow } from '../../../git/history';
import { readCommits } from '../../../git/past';
import { type Bug, type Case, SOURCES } from '../saved';
import { subjectOf } from './message';

const FORM = 'It should be as `cli-agents eval --list --json` prints it: {version, cases: [{commit, bugs: [{fix}]}]}.';
const MAX_SUMMARY_LENGTH = 2000;

const COMMIT = "must be a commit's id, in quotes";
const commitName = z.string({ error: COMMIT }).check(z.regex(/^\s*[^\s-][^\0\n]*$/, COMMIT));
const OBJECT = { error: 'must be an object' };
const LIST = { error: 'must be a list' };

const bugSchema = z.object(
  {
    fix: commitName,
    source: z.nullish(z.enum(SOURCES, { error: `must be one of ${SOURCES.join(', ')}` })),
    summary: z.nullish(z.string({ error: 'must be text' })),
  },
  OBJECT,
);
const caseSchema = z.object(
  { commit: commitName, bugs: z.array(bugSchema, LIST).check(z.minLength(1, 'must hold a bug')) },
  OBJECT,
);
/** Other fields are passed over, so that the result of an earlier run serves too. */
const fileSchema = z.object(
  { version: z.optional(z.literal(1, { error: 'must be 1' })), cases: z.array(caseSchema, LIST) },
  OBJECT,
);

export type WrittenCase = z.infer<typeof caseSchema>;

export function parseCases(text: string, name: string): WrittenCase[] {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw usageError(`${name} is ${text.trim() ? `not JSON: ${oneLine(errorMessage(error), 200)}` : 'empty'}.`, FORM);
  }
  const parsed = fileSchema.safeParse(value);
  if (parsed.success) return parsed.data.cases;
  const [issue] = parsed.error.issues;
  throw usageError(`In ${name}, ${z.core.toDotPath(issue?.path ?? []) || 'the whole'} ${issue?.message}.`, FORM);
}

async function requireCommit(git: Git, written: string, place: string): Promise<string> {
  const id = await commitNamed(git, written.trim());
  if (id) return id;
  throw usageError(
    `${place} names "${oneLine(written, 80)}", which is not a commit in this repository.`,
    (await isShallow(git)) ? 'The clone is shallow. Run `git fetch --unshallow`.' : 'Correct it, or fetch that commit.',
  );
}

async function resolveCase(git: Git, written: WrittenCase, place: string): Promise<Case> {
  const commit = await requireCommit(git, written.commit, place);
  const bugs: Bug[] = [];
  for (const bug of written.bugs) {
    const fix = await requireCommit(git, bug.fix, place);
    if (await isAncestor(git, fix, commit))
      throw usageError(
        `${place} has a fix, ${fix.slice(0, 10)}, that is no later than its commit.`,
        '`commit` is the one that brought the bug in, and `fix` the one that mended it.',
      );
    const summary =
      oneLine(withoutControls(bug.summary ?? ''), MAX_SUMMARY_LENGTH) ||
      subjectOf((await readCommits(git, [fix]))[0]?.message ?? '');
    bugs.push({ fix, source: bug.source ?? 'manual', summary });
  }
  return { commit, bugs };
}

/** With full ids. A commit that is named twice is reviewed once, and a bug that is repeated counts once. */
export async function resolveCases(git: Git, written: WrittenCase[], name: string): Promise<Case[]> {
  const resolved = await mapLimited(written, 4, (each, index) =>
    resolveCase(git, each, `Case ${index + 1} of ${name}`),
  );
  const byCommit = new Map<string, Map<string, Bug>>();
  for (const { commit, bugs } of resolved) {
    const known = byCommit.get(commit) ?? new Map<string, Bug>();
    for (const bug of bugs) known.set(`${bug.fix} ${bug.summary}`, bug);
    byCommit.set(commit, known);
  }
  return [...byCommit].map(([commit, bugs]) => ({ commit, bugs: [...bugs.values()] }));
}
