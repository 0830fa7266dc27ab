import { type Refusal, usageError } from '../../core/errors';
import { count, normalName } from '../../core/text';
import { isAtOrInside } from '../../files/folders';
import type { ReadContext } from '../../files/stream';
import { type Git, topFolder } from '../../git/git';
import { branchNamed } from '../../git/history';
import { findingsAsTheyStand } from './dismissals/current';
import { byIdStart } from './dismissals/lookup';
import { repositoryOf } from './dismissals/store';
import { type NumberedFinding, withNumbers } from './findings/numbers';
import { savedReviews } from './saved-reviews';
import type { ReviewRun } from './second-look/plan';

export type { NumberedFinding };

/** A clean review counts, since it replaces the findings before it. One that failed with none says nothing. */
const hasOutcome = ({ state: { findings, status } }: ReviewRun): boolean =>
  findings !== undefined && status !== 'running' && (findings.length > 0 || status === 'ok' || status === 'partial');

/** From any folder of the repository. A review in this working tree goes before a newer one in another. */
export async function findLatestReview(cwd: string, signal?: AbortSignal): Promise<ReviewRun | undefined> {
  const [repository, top] = await Promise.all([repositoryOf(cwd, signal), topFolder({ directory: cwd, signal })]);
  let elsewhere: ReviewRun | undefined;
  for (const run of savedReviews()) {
    if (!hasOutcome(run)) continue;
    const { root, repository: own } = run.job.review;
    if (top ? root === top : isAtOrInside(root, cwd)) return run;
    if (own === repository) elsewhere ??= run;
  }
  return elsewhere;
}

export async function latestReview(cwd: string, signal?: AbortSignal): Promise<ReviewRun> {
  const run = await findLatestReview(cwd, signal);
  if (run) return run;
  throw usageError(
    'This repository has no finished review.',
    'Run `cli-agents review` here first. One with --no-save leaves no findings.',
  );
}

/** The latest review if the branch has not been switched since, or else this branch's own, if it has one. */
export async function reviewOfThisBranch(latest: ReviewRun, git: Git): Promise<ReviewRun | undefined> {
  const { origin, repository } = latest.job.review;
  const branch = origin?.ref === 'HEAD' && origin.branch && (await branchNamed(git, 'HEAD'));
  if (!branch || branch === origin?.branch) return latest;
  for (const run of savedReviews()) {
    const { review } = run.job;
    if (hasOutcome(run) && review.repository === repository && review.origin?.branch === branch) return run;
  }
  return undefined;
}

/** All of them, under the numbers that the report gave, and marked as they are dismissed now. */
export async function numberedFindings(run: ReviewRun, context: ReadContext): Promise<NumberedFinding[]> {
  const current = await findingsAsTheyStand(run, context);
  const dismissed = new Set(current.filter((each) => each.dismissed).map(({ id }) => id));
  return withNumbers(run.state.findings ?? []).map((each) => ({ ...each, dismissed: dismissed.has(each.id) }));
}

/** Never the start of an id, or a slip of the finger would name some other finding. */
export const isShortNumber = (word: string): boolean => /^[1-9]\d?$/.test(word);

function spelledOut(word: string): string[] {
  const [first = 0, last = 0] = /^[1-9]\d?-[1-9]\d?$/.test(word) ? word.split('-').map(Number) : [];
  return first < last ? Array.from({ length: last - first + 1 }, (_, index) => String(first + index)) : [word];
}

/** Takes `1,3`, `1-3` and `#2` too. */
export const findingWords = (words: string[]): string[] =>
  words
    .flatMap((word) => word.split(/[\s,]+/))
    .flatMap((word) => normalName(word).replace(/^#/, '') || [])
    .flatMap(spelledOut);

/** An id can be all digits, so a longer number is first tried as the start of one. */
export function matchFinding(numbered: NumberedFinding[], word: string): NumberedFinding | undefined {
  const byId = isShortNumber(word) ? undefined : byIdStart(numbered, ({ id }) => id, word);
  return byId ?? numbered.find(({ number }) => String(number) === word);
}

export function noSuchFinding(numbered: NumberedFinding[], word: string): Refusal {
  const hasGaps = numbered.some(({ number }) => number > numbered.length);
  const amount = count(numbered.length, 'finding');
  return usageError(
    `The latest review has no finding "${word}". ${hasGaps ? `A fix has left ${amount} of it` : `It has ${amount}`}.`,
    '`cli-agents findings show` lists them.',
    'findings show',
  );
}

/** The findings with these numbers or ids, each once and worst first. It refuses a word that names none. */
export function pickFindings(numbered: NumberedFinding[], words: string[]): NumberedFinding[] {
  const named = findingWords(words);
  const picked = (named.length > 0 ? named : words).map((word) => {
    const finding = matchFinding(numbered, word);
    if (finding) return finding;
    throw noSuchFinding(numbered, word);
  });
  return numbered.filter((finding) => picked.includes(finding));
}
