import type { AskOptions, DebateOptions, PanelOptions, ReviewOptions } from './core/options';
import type { RunResult } from './core/result';
import { submit } from './jobs/submit';

export type { RunEvent } from './core/events';
export type { Call, Finding } from './core/result';
export type { AskOptions, DebateOptions, PanelOptions, ReviewOptions, RunResult };

// None of these rejects, prints, reads stdin or handles signals: every outcome is a result.

/** One agent, one answer. */
export const ask = (options: AskOptions): Promise<RunResult> => submit({ kind: 'ask', options });

/** Independent answers in parallel, then a synthesis. */
export const panel = (options: PanelOptions): Promise<RunResult> => submit({ kind: 'panel', options });

/** Rounds over a shared transcript, then a synthesis. */
export const debate = (options: DebateOptions): Promise<RunResult> => submit({ kind: 'debate', options });

/** A git change reviewed by one or more agents, as checked findings. */
export const review = (options: ReviewOptions = {}): Promise<RunResult> => submit({ kind: 'review', options });
