import * as z from 'zod/mini';
import type { BaseResult } from '../../core/result';
import { agentSchema, groupJobSchema, outcomeShape, textOrNull, texts } from '../../core/shapes';
import { dismissalSchema } from './dismissals/shape';
import { findingSchema } from './findings/finding';
import type { NumberedFinding } from './findings/numbers';
import { REVIEW_FORMATS } from './options';
import { SEVERITIES } from './severity';

export { findingSchema };

const skippedFileSchema = z.object({ file: z.string(), reason: z.string() });

/** Where the code stands once the change is applied. A `diff` may or may not match the working tree. */
const versionSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('commit'), id: z.string() }),
  z.object({
    kind: z.literal('index'),
    /** With `staged`, enough to make that version again after the index has moved on. */
    head: z.optional(textOrNull),
    staged: z.optional(texts),
  }),
  z.object({ kind: z.enum(['working-tree', 'diff']) }),
]);

/** As much of the change as one call reviews. */
const partSchema = z.object({
  files: texts,
  text: z.string(),
  /** Only these are sent it, since the others have read it before. */
  seats: z.optional(texts),
});

/** The files that a seat has yet to read as they are. */
const unreadSchema = z.array(z.object({ seat: z.string(), files: texts }));

/** Others' work, from one commit to another, that lies between the ends of a change and is no part of it. */
const upstreamSchema = z.object({ base: z.string(), theirs: z.string() });

/** Where a change lies in the history, so that a second look can tell what has become of it. */
const originSchema = z.object({
  from: z.string(),
  /** The reviewed commit, or the one under the uncommitted edits. */
  tip: textOrNull,
  /** The ref that led to the tip, and is followed. Null for a commit of the past. */
  ref: textOrNull,
  branch: textOrNull,
  /** The ref with which it was compared, named or guessed. */
  base: z.optional(z.string()),
  upstream: z.optional(z.array(upstreamSchema)),
});

/** Consecutive lines of a file, the first of which has the number `start`. */
const stretchSchema = z.object({ start: z.number(), text: z.string() });

/** A changed file as it was reviewed, kept so that later edits move neither findings nor excerpts. */
const snapshotSchema = z.object({
  path: z.string(),
  /** Otherwise only the lines that the diff shows. A deleted file is whole and has no lines. */
  whole: z.boolean(),
  stretches: z.array(stretchSchema),
  /** The old side of each hunk that removes code, with the nearest remaining line for each of its lines. */
  before: z.optional(z.array(z.object({ text: z.string(), lines: z.array(z.number()) }))),
  /** The lines that a pull request's diff shows, and so takes comments on. */
  shown: z.optional(z.array(z.object({ line: z.number(), endLine: z.number() }))),
  /** Stands for the change to this file, and for the rules and seats that it is reviewed by. */
  fingerprint: z.optional(z.string()),
});

/** The options that named the change, which a second look repeats. */
const askedSchema = z.partial(
  z.object({
    base: z.string(),
    head: z.string(),
    commit: z.string(),
    diff: z.string(),
    plan: z.string(),
    pr: z.number(),
    staged: z.boolean(),
    uncommitted: z.boolean(),
    whole: z.boolean(),
    noRules: z.boolean(),
    noRepoConfig: z.boolean(),
    /** A flag asked for it, so a second look verifies too. */
    verify: z.boolean(),
    path: texts,
    exclude: texts,
  }),
);

/** A file's fingerprint in an earlier review. Null where it was no part of that change. */
const formerSchema = z.array(z.object({ path: z.string(), fingerprint: textOrNull }));

/** A finding that is gone, kept so that it returns if its code does. */
const clearedSchema = z.object({
  finding: findingSchema,
  /** How much of its code was left when it went: see `presence`. */
  presence: z.number(),
  /** Where all of its code was left, the files that had to change for it to go. */
  former: z.optional(formerSchema),
});

/** What a second look takes over. */
const earlierSchema = z.object({
  id: z.string(),
  findings: z.array(findingSchema),
  /** All that the earlier change touched. */
  files: texts,
  /** Those whose change is the same as it was. */
  unchanged: texts,
  unread: z.optional(unreadSchema),
  /** Those whose change is not. */
  former: z.optional(formerSchema),
  cleared: z.optional(z.array(clearedSchema)),
});

export const reviewSpecSchema = z.object({
  /** Which change this is, on one line. */
  description: z.string(),
  focus: z.string(),
  format: z.enum(REVIEW_FORMATS),
  failOn: z.nullable(z.enum(SEVERITIES)),
  /** What every path is relative to: the top of the repository, where there is one. */
  root: z.string(),
  version: versionSchema,
  parts: z.array(partSchema),
  /** The rest of the change, which a second look sends to nobody. Only the page shows it. */
  unsent: z.optional(z.array(partSchema)),
  snapshots: z.array(snapshotSchema),
  /** Left out by design: binaries, lockfiles and excluded files. */
  skipped: z.array(skippedFileSchema),
  /** Should have been reviewed and cannot be, which makes the run partial. */
  unreviewable: z.array(skippedFileSchema),
  asked: z.optional(askedSchema),
  origin: z.optional(originSchema),
  /** Its ends as GitHub named them. The clone may get these commits only after the review. */
  pullRequest: z.optional(z.partial(z.object({ head: z.string(), base: z.string(), baseBranch: z.string() }))),
  /** The globs, from `root`, that decide which files count. */
  scope: z.optional(z.object({ paths: texts, excludes: texts })),
  /** The globs, from `root`, of the files whose text no agent gets. */
  hide: z.optional(texts),
  /** The team's rules, as they stood at the base. */
  rules: z.optional(z.array(z.object({ path: z.string(), text: z.string() }))),
  /** The commit messages, oldest first. */
  messages: z.optional(texts),
  intent: z.optional(z.string()),
  /** What the user asked of the author: their messages, oldest first. */
  request: z.optional(texts),
  /** Present if findings are verified. Without an agent, the seats verify each other. */
  verify: z.optional(z.object({ agent: z.nullable(agentSchema) })),
  minSeats: z.optional(z.number()),
  /** Names the repository in the user's state. Its worktrees share it. */
  repository: z.optional(z.string()),
  dismissals: z.optional(z.array(dismissalSchema)),
  /** The file that they came from. Null for the user's own. */
  baseline: z.optional(textOrNull),
  /** Those of them that a configured baseline had at the base. Its working copy has no say. */
  committedDismissals: z.optional(z.array(dismissalSchema)),
  /** No flag chose the seats, so a second look follows the configuration. */
  hasConfiguredSeats: z.optional(z.boolean()),
  earlier: z.optional(earlierSchema),
  /** For a look at a patch, the run of `review` that it stems from. */
  follows: z.optional(z.string()),
  /** For a look at a patch: what was said of it and run on it, and the ids of the findings that no seat can clear. */
  trial: z.optional(z.object({ exhibits: z.array(z.object({ label: z.string(), text: z.string() })), failing: texts })),
});

export const reviewJobSchema = z.extend(groupJobSchema, { kind: z.literal('review'), review: reviewSpecSchema });

export const fieldsSchema = z.object({
  findings: z.array(findingSchema),
  skipped: z.array(skippedFileSchema),
  /** The findings of the review that this one continues, which no longer hold. */
  gone: z.array(findingSchema),
  /** Those about code that this review leaves out. They are not gated, and return with that code. */
  outside: z.optional(z.array(findingSchema)),
  /** Only from `runs show`: what is dismissed by now. A finding's own `dismissed` is how the gate saw it. */
  dismissedNow: z.optional(z.array(z.object({ number: z.number(), reason: z.string() }))),
});

export const stateSchema = z.object({
  /** In a look at a patch, what each seat said of each earlier finding. */
  verdicts: z.optional(
    z.array(
      z.object({ id: z.string(), seat: z.string(), status: z.string(), reason: z.string(), reproduces: z.boolean() }),
    ),
  ),
  unread: unreadSchema,
  cleared: z.optional(z.array(clearedSchema)),
  /** Saved by earlier releases, in place of `unread`. */
  settled: z.optional(texts),
});

/** A review that another kind of run holds. */
export const lookSchema = z.object({
  job: reviewJobSchema,
  state: z.object({
    ...fieldsSchema.shape,
    ...stateSchema.shape,
    status: outcomeShape.status,
    answer: outcomeShape.answer,
    error: outcomeShape.error,
  }),
});

/** What a patch did to one file: its digests, and how often each line that came or went stands there. */
const premiseSchema = z.object({
  path: z.string(),
  before: textOrNull,
  after: textOrNull,
  lines: z.optional(z.array(z.object({ line: z.string(), before: z.number(), after: z.number() }))),
});

/** A second look at a patch, which is a review of the user's files while they have that patch. */
export const patchLookSchema = z.extend(lookSchema, { patch: z.string(), files: z.array(premiseSchema) });

export type Look = z.infer<typeof lookSchema>;
export type PatchLook = z.infer<typeof patchLookSchema>;
export type SkippedFile = z.infer<typeof skippedFileSchema>;
export type Version = z.infer<typeof versionSchema>;
export type Part = z.infer<typeof partSchema>;
export type Stretch = z.infer<typeof stretchSchema>;
export type Snapshot = z.infer<typeof snapshotSchema>;
export type ReviewSpec = z.infer<typeof reviewSpecSchema>;
export type ReviewFormat = ReviewSpec['format'];
export type ReviewJob = z.infer<typeof reviewJobSchema>;
export type ReviewFields = z.infer<typeof fieldsSchema>;

/** Every saved finding has an id and a number, which `upgradeReview` gives to those of earlier releases. */
export type ReviewState = Omit<ReviewFields, 'findings'> &
  z.infer<typeof stateSchema> & { findings: NumberedFinding[] };
export type Cleared = z.infer<typeof clearedSchema>;
export type Premise = z.infer<typeof premiseSchema>;
export type Unread = z.infer<typeof unreadSchema>;
export type Origin = z.infer<typeof originSchema>;
export type Upstream = z.infer<typeof upstreamSchema>;
export type Asked = z.infer<typeof askedSchema>;
export type Earlier = z.infer<typeof earlierSchema>;
export type Rule = NonNullable<ReviewSpec['rules']>[number];
export type ReviewResult = BaseResult & ReviewFields;
