import type * as z from 'zod/mini';
import type { Job } from '../core/job';
import type { JsonObject } from '../core/json';
import type { BaseResult, Call, RunStatus } from '../core/result';
import type { Owner } from './owner';
import type { savedCallSchema, stateSchema } from './shapes';

/** Raise it, with a migration, when an earlier release could misread a run. */
export const FORMAT = 1;

export type SavedCall = z.infer<typeof savedCallSchema>;
export type RunState = z.infer<typeof stateSchema>;

/** `Fields` are what the run's kind adds to its state. */
export interface Run<OwnJob extends Job = Job, Fields = object> {
  id: string;
  startedAt: string;
  job: OwnJob;
  state: RunState & Partial<Fields>;
  /** How its kind words the end, for the header. Only the process that ended it has this. */
  outcome?: string;
  /** What a newer version saved, and what has to be written back when the header or the state is made anew. */
  unknown?: { header: JsonObject; state: JsonObject; warnings: string[] };
}

export interface RunSummary {
  id: string;
  kind: string;
  status: RunStatus;
  cwd: string;
  startedAt: string;
  title: string;
}

/** The one small file that a listing reads. */
export interface RunHeader extends RunSummary {
  format: typeof FORMAT;
  /** The process that is running it. */
  owner: Owner | null;
  /** The profile of each seat. Earlier releases saved neither this nor the outcome. */
  agents?: string[];
  outcome?: string;
  /** A copy of the job's, which is checked only when it is needed. */
  subject?: unknown;
}

export const agentsOf = ({ seats }: Job): string[] => seats.map(({ agent }) => agent.profile);

export const startingState = (job: Job, earlierCalls: SavedCall[] = []): RunState => ({
  status: 'running',
  answer: null,
  error: null,
  warnings: [...job.warnings],
  calls: earlierCalls.map((call) => ({ ...call, current: false })),
  active: [],
});

export function publicCall(saved: SavedCall): Call {
  const {
    key: _key,
    current: _current,
    sessionUsage: _sessionUsage,
    inCopy: _inCopy,
    masked: _masked,
    gaveUp: _gaveUp,
    cited: _cited,
    estimatedTokens: _estimate,
    ...call
  } = saved;
  return call;
}

export const currentCalls = ({ state }: Run): SavedCall[] => state.calls.filter(({ current }) => current);

/** Whether some call failed and was not repaired, as can be so in a run that met its quorum. */
export const lacksCalls = (run: Run): boolean =>
  [...new Map(currentCalls(run).map((call) => [call.key, call])).values()].some(({ error }) => error !== null);

/** `empty` has the fields that the run's kind adds to a result, as they are until the run reports them. */
export function toResult<Fields extends object>(
  { id, startedAt, job, state }: Run,
  empty: Fields,
): BaseResult & Fields {
  const { status, answer, error, warnings } = state;
  const calls = state.calls.map(publicCall);
  const reported = Object.entries(state).filter(([field, value]) => field in empty && value !== undefined);
  return {
    version: 1,
    id,
    kind: job.kind,
    cwd: job.cwd,
    startedAt,
    status,
    answer,
    error,
    warnings,
    calls,
    ...structuredClone(empty),
    ...Object.fromEntries(reported),
  };
}
