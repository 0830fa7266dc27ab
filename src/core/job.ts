import { join, relative } from 'node:path';
import type * as z from 'zod/mini';
import type { Agent, Seat } from './agent';
import type { Failure } from './errors';
import type { CheckEvent } from './events';
import type { JsonObject } from './json';
import type { Access, RunStatus } from './result';
import type { groupJobSchema, jobSchema, recordedCallSchema, sessionSchema } from './shapes';

export type Job = z.infer<typeof jobSchema>;
export type GroupJob = z.infer<typeof groupJobSchema>;
export type Image = NonNullable<Job['images']>[number];
export type Conventions = NonNullable<Job['conventions']>;
export type Budget = NonNullable<Job['budget']>;
export type Session = z.infer<typeof sessionSchema>;
export type RecordedCall = z.infer<typeof recordedCallSchema>;

/** A script through which an agent has us run a command in our sandbox, and the folder that it must be able to write. */
export interface Runner {
  file: string;
  requests: string;
}

/** A private copy of the repository, in which a call works instead. */
export interface CopyPlace {
  cwd: string;
  top: string;
  /** The top of the user's repository. */
  origin: string;
  /** The variable that marks the processes to end before the copy is removed. */
  marker: string;
  /** The agent must learn of nothing later: its web tools are off, and the sandbox hides these folders. */
  sealed?: { hidden: string[] };
  runner?: Runner;
}

/** Where a call runs, what it is told there, and what it may do. */
export type Setting = Pick<
  Job,
  'cwd' | 'access' | 'allowCommands' | 'sandbox' | 'hide' | 'withheld' | 'conventions' | 'images' | 'addDirs'
> & {
  copy?: CopyPlace;
};

export const wantsSandbox = (agent: Agent, { access, sandbox }: Pick<Setting, 'access' | 'sandbox'>): boolean =>
  access !== 'inherit' && Boolean(sandbox || agent.sandbox);

/** The setting of one of a job's calls. */
export function settingOf(job: Job, access: Access, copy?: CopyPlace): Setting {
  const { cwd, allowCommands, sandbox, hide, withheld, conventions, images, addDirs } = job;
  return {
    cwd: copy?.cwd ?? cwd,
    access,
    sandbox,
    hide,
    withheld,
    conventions,
    images,
    addDirs,
    copy,
    allowCommands: access === 'workspace-write' ? allowCommands : [],
  };
}

export interface CallOrder {
  seat: Seat;
  step: string;
  round: number;
  prompt: string;
  /** Defaults to the job's. */
  access?: Access;
  /** In place of the job's. */
  setting?: Pick<Setting, 'conventions' | 'images' | 'addDirs'>;
  session?: Session | null;
  copy?: CopyPlace;
  /** Passed to the vendor's structured output, where it has one. The prompt must state it too. */
  schema?: JsonObject;
  /** Says what is wrong with an answer, if anything, which fails the call with `invalid_output`. */
  check?: (text: string) => string | null;
  /** Fails a call whose answer is well formed, and says that the work was not done. */
  gaveUp?: (text: string) => Failure | null;
  /** The answer goes into a report, so all that looks like a key is masked in it. */
  masksKeys?: boolean;
  /** Picks the answer from the turn's messages, where the usual way would not do. */
  compose?: (messages: string[]) => string;
  /** Stands for the earlier answers that the prompt quotes, so that a retry repeats the call when they change. */
  dependsOn?: string;
  /** A success of this call also settles that one, so that a retry repeats neither. */
  repairs?: CallOrder;
  /** It does not start unless the budget has room for one more after it. */
  keepsReserve?: boolean;
  /** Saves what the call made beside its text, before the call is recorded as finished. It must not reject. */
  keepWork?: (call: RecordedCall) => Promise<void>;
}

/** All that a kind of job knows of vendors, processes and storage. */
export interface RunContext {
  /** Never rejects. On a retry, a call that already succeeded is answered from the saved run. */
  call(order: CallOrder): Promise<RecordedCall>;
  /** Whether that call would be answered from the saved run. */
  isAnswered(order: CallOrder): boolean;
  /** Its latest call and the repairs of that, also where an earlier try made them. */
  callsFor(order: CallOrder): RecordedCall[];
  /** Why the seat cannot take a prompt of this size, or null if it can. */
  tooLarge(seat: Seat, prompt: string): string | null;
  warn(message: string): void;
  /** Tells whoever watches the run. */
  announce(event: CheckEvent): void;
  /** Saves fields of the kind's own in the run's state, at once. */
  record(fields: object): void;
  /** Once aborted, start no further call and return what there is. */
  signal: AbortSignal;
}

export interface Outcome {
  status: Exclude<RunStatus, 'running'>;
  answer: string | null;
  error: Failure | null;
}

export const callSession = (call: RecordedCall): Session | null =>
  call.sessionId === null ? null : { id: call.sessionId, spent: call.sessionUsage };

/** The user's own directory, for a call that may work in a copy of it. */
export const userDirectory = ({ cwd, copy }: Pick<Setting, 'cwd' | 'copy'>): string =>
  copy ? join(copy.origin, relative(copy.top, cwd)) : cwd;

export const NO_CONVENTIONS: Conventions = { tag: '', files: [] };

export const isOverBudget = ({ error }: Pick<RecordedCall, 'error'>): boolean => error?.code === 'budget';
