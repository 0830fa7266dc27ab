import type { OptionValues } from './core/options';
import type { RunResult } from './jobs/result';
import { submit } from './jobs/submit';
import { ask as askKind } from './kinds/ask';
import { attempt as attemptKind } from './kinds/attempt';
import { debate as debateKind, panel as panelKind } from './kinds/council';
import { evaluation } from './kinds/eval';
import { fix as fixKind } from './kinds/fix';
import type { Kind } from './kinds/kind';
import { review as reviewKind } from './kinds/review';
import type { Controls } from './kinds/shared/options';

export type { RunEvent } from './core/events';
export type { Call } from './core/result';
export type { Finding } from './kinds/review/findings/finding';
export type { RunResult };

type Options<OfKind extends Kind> = OptionValues<OfKind['options']> & Controls;

export type AskOptions = Options<typeof askKind>;
export type PanelOptions = Options<typeof panelKind>;
export type DebateOptions = Options<typeof debateKind>;
export type AttemptOptions = Options<typeof attemptKind>;
export type EvalOptions = Options<typeof evaluation>;
export type FixOptions = Omit<Options<typeof fixKind>, 'findings'> & {
  findings?: string | number | (string | number)[];
};
export type ReviewOptions = Options<typeof reviewKind>;

// None of these rejects, prints, reads stdin or handles signals: every outcome is a result.

/** One agent, one answer. */
export const ask = (options: AskOptions): Promise<RunResult> => submit(askKind, options);

/** Independent answers in parallel, then a synthesis. */
export const panel = (options: PanelOptions): Promise<RunResult> => submit(panelKind, options);

/** Rounds over a shared transcript, then a synthesis. */
export const debate = (options: DebateOptions): Promise<RunResult> => submit(debateKind, options);

/** A git change reviewed by one or more agents, as checked findings. */
export const review = (options: ReviewOptions = {}): Promise<RunResult> => submit(reviewKind, options);

/** An agent mends the current review's findings in a copy, and the review's seats look at the patch. */
export function fix(options: FixOptions = {}): Promise<RunResult> {
  // A result gives a finding's `number` as a number, and an option's list holds text.
  const findings = [options?.findings ?? []].flat().map((each) => (typeof each === 'number' ? String(each) : each));
  const withText: FixOptions = options?.findings ? { ...options, findings } : options;
  return submit(fixKind, withText);
}

/** Several agents make a change, each in its own copy. `cli-agents runs apply` applies a patch. */
export const attempt = (options: AttemptOptions): Promise<RunResult> => submit(attemptKind, options);

/** The command `eval`: which reviewers catch the repository's past bugs. */
export const evaluate = (options: EvalOptions = {}): Promise<RunResult> => submit(evaluation, options);
