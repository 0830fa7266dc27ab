// What every kind of job saves or reports. The types in this folder are derived from these, and import them as types
// only, so a plain call never loads zod.
import * as z from 'zod/mini';
import { ACCESS_MODES, CALL_STATUSES, ERROR_CODES, RUN_STATUSES } from './vocabulary';

export const texts = z.array(z.string());
export const textOrNull = z.nullable(z.string());
export const numberOrNull = z.nullable(z.number());

/** One line of cause and one of remedy. */
export const failureSchema = z.object({
  code: z.enum(ERROR_CODES),
  message: z.string(),
  hint: z.string(),
  /** Such as `runs list`, where the whole hint is to run that command of ours. */
  command: z.optional(z.string()),
  /** The environment variable that it lacked. */
  variable: z.optional(z.string()),
});

/** What one call used. Unknown is null, never 0. */
export const usageSchema = z.object({ inputTokens: numberOrNull, outputTokens: numberOrNull, costUsd: numberOrNull });

/** Names one call within a run. Each kind of job names its own steps, and says what a round counts. */
export const callLabelSchema = z.object({ seat: z.string(), step: z.string(), round: z.number() });

export const callSchema = z.extend(callLabelSchema, {
  profile: z.string(),
  provider: z.string(),
  model: textOrNull,
  access: z.enum(ACCESS_MODES),
  /** Whether it ran inside our sandbox. */
  sandboxed: z._default(z.boolean(), false),
  status: z.enum(CALL_STATUSES),
  /** The answer. Unless `status` is `ok`, whatever arrived before the call ended. */
  text: z.string(),
  error: z.nullable(failureSchema),
  sessionId: textOrNull,
  durationMs: z.number(),
  usage: usageSchema,
});

/** A place in the code that an answer cites. */
export const placeSchema = z.object({
  /** As the answer spells it. */
  written: z.string(),
  path: z.string(),
  line: z.number(),
  endLine: z.number(),
  status: z.enum(['found', 'missing', 'misquoted']),
  why: z.optional(z.string()),
  /** Masked, and never of a secret file. */
  excerpt: z.optional(z.object({ from: z.number(), lines: texts })),
});

/** An answer's citations, as they were checked when it came. */
export const citedSchema = z.object({
  commit: textOrNull,
  places: z.array(placeSchema),
  /** It had more than this many. */
  stoppedAfter: z.optional(z.number()),
});

export const recordedCallSchema = z.extend(callSchema, {
  cited: z.optional(citedSchema),
  /** What the whole session has used, where the vendor reports that. */
  sessionUsage: z.nullable(usageSchema),
  /** It worked in a private copy, so its session cannot be resumed from the run's directory. */
  inCopy: z.optional(z.boolean()),
  /** The variables whose values were masked in its text. */
  masked: z.optional(z.array(z.string())),
  /** Its answer is well formed, and says that the work was not done. */
  gaveUp: z.optional(z.boolean()),
  /** What a budget counts for it, where the agent reported no tokens. */
  estimatedTokens: z.optional(z.number()),
});

/** What a result shares with a run's saved state. */
export const outcomeShape = {
  status: z.enum(RUN_STATUSES),
  answer: textOrNull,
  error: z.nullable(failureSchema),
  warnings: texts,
};

export const baseResultSchema = z.object({
  version: z.literal(1),
  /** Null when the request was refused before a run began. */
  id: textOrNull,
  kind: z.string(),
  cwd: z.string(),
  startedAt: z.string(),
  ...outcomeShape,
  calls: z.array(callSchema),
});

/** A profile with every option applied: all that is needed to call it again later. */
export const agentSchema = z.object({
  profile: z.string(),
  /** The name of its manifest. */
  provider: z.string(),
  /** `plain`, or a way of running it that its manifest defines and that fits only a plain `ask`. */
  variant: z.string(),
  model: textOrNull,
  effort: textOrNull,
  /** The role's text, not its name. */
  role: textOrNull,
  timeoutMs: z.number(),
  idleTimeoutMs: z.number(),
  /** The values of the profile keys that its manifest declares. */
  settings: z.optional(z.record(z.string(), z.string())),
  /** Its guarded calls always run inside our sandbox. */
  sandbox: z.optional(z.boolean()),
  /** Where it keeps its state, which stays writable there. */
  writable: z.optional(texts),
  /** The variables that hold its keys. */
  keyEnv: z.optional(texts),
  /** The header that takes a server's key as it is, in place of a bearer token. */
  keyHeader: z.optional(z.string()),
  /** As written: the variables in them are read for each request. */
  headers: z.optional(z.record(z.string(), z.string())),
  /** Further fields of a server's request. */
  body: z.optional(z.record(z.string(), z.unknown())),
  /** How much its model holds, prompt and answer together. */
  contextTokens: z.optional(z.number()),
  /** For a remote agent, the modes that the user vouches for. */
  declaredAccess: z.optional(z.array(z.enum(ACCESS_MODES))),
  /** A user's own program, with the extra arguments for each access mode that it supports. */
  command: z.nullable(z.object({ argv: texts, access: z.partialRecord(z.enum(ACCESS_MODES), texts) })),
});

export const seatSchema = z.object({
  /** Unique in its run: `claude`, `claude#2`. */
  name: z.string(),
  agent: agentSchema,
  /** Nobody asked for this seat by name, so it is dropped if it is not signed in. */
  optional: z.boolean(),
  /** The role that was named for this seat alone. */
  roleName: z.optional(z.string()),
});

export const sessionSchema = z.object({
  id: z.string(),
  /** What the session had used before, for vendors that report only running totals. */
  spent: z.nullable(usageSchema),
});

const conventionsSchema = z.object({
  /** Marks their boundaries in a prompt. */
  tag: z.string(),
  /** `paths` has each place where this same text stands. */
  files: z.array(z.object({ paths: texts, text: z.string() })),
});

const imageSchema = z.object({
  name: z.string(),
  mediaType: z.string(),
  base64: z.string(),
  /** It came with an earlier question, so a resumed session has it already. */
  isOld: z.optional(z.boolean()),
});

/** A request with its files read and its names resolved. It is saved, so a worker or a retry needs nothing else. */
/** What a review is of. A run's header repeats it, so that finding the current review opens no other run. */
export const subjectSchema = z.object({
  /** The git folder that all worktrees share. */
  repository: z.string(),
  /** Where it was asked for. */
  worktree: z.string(),
  /** `other` is a pull request or a branch that was not checked out. */
  of: z.enum(['checkout', 'other', 'hook']),
  branch: textOrNull,
  /** The reviewed commit, or the one under the uncommitted edits. */
  tip: textOrNull,
  pr: z.optional(z.number()),
  /** The path of a plan that was reviewed in place of a change, or `-`. */
  plan: z.optional(z.string()),
  /** A retry renews it. */
  askedAt: z.string(),
});

export const jobSchema = z.object({
  kind: z.string(),
  /** One line for `runs list`. */
  title: z.string(),
  cwd: z.string(),
  access: z.enum(ACCESS_MODES),
  allowCommands: texts,
  /** Every call runs inside our sandbox. */
  sandbox: z.optional(z.boolean()),
  /** The variables that some profile takes its key from, and that other agents do not get. */
  withheld: z.optional(texts),
  /** The globs of `--hide`, and after a `!` those of `--reveal`. */
  hide: z.optional(texts),
  /** The project's instructions for agents. Where it is given, even empty, an agent should not load them itself. */
  conventions: z.optional(conventionsSchema),
  images: z.optional(z.array(imageSchema)),
  /** Further folders that the agents may read. */
  addDirs: z.optional(texts),
  /** For the whole run, its retries included. */
  budget: z.optional(z.object({ calls: z.optional(z.number()), tokens: z.optional(z.number()) })),
  /** The absolute path given by `--output`. */
  output: textOrNull,
  subject: z.optional(subjectSchema),
  seats: z.array(seatSchema).check(z.minLength(1)),
  /** Those of its preparation, which a retry does not repeat. */
  warnings: texts,
});

export const groupJobSchema = z.extend(jobSchema, {
  /** Null means every seat that was not dropped. */
  quorum: numberOrNull,
  concurrency: z.number(),
});
