import * as z from 'zod/mini';
import {
  agentSchema,
  callLabelSchema,
  callSchema,
  citedSchema,
  failureSchema,
  groupJobSchema,
  sessionSchema,
  textOrNull,
} from '../../core/shapes';
import type { KindShapes } from '../../runs/shapes';
import { citationFieldsSchema } from '../shared/citations/saved';
import { OPENINGS } from './options';

const turnSchema = z.object({
  seat: z.string(),
  round: z.number(),
  text: z.string(),
  cited: z.optional(citedSchema),
  model: z.optional(textOrNull),
});

/** A turn or a synthesis that never came whole. It is for readers, and no model is shown it. */
const failedCallSchema = z.extend(
  z.pick(callSchema, { seat: true, step: true, round: true, model: true, text: true }),
  { error: failureSchema },
);

/** What the seats vote on. */
const pollSchema = z.object({
  choices: z.array(z.string()),
  /** The choice that must win for exit 0. */
  expected: z.optional(z.string()),
  /** The round of a debate in which each seat argues a choice that it was given. */
  arguedIn: z.optional(z.number()),
});

const ballotSchema = z.object({
  seat: z.string(),
  /** Null unless the status is `voted`. */
  choice: textOrNull,
  status: z.enum(['voted', 'abstained', 'unreadable', 'failed']),
  argued: z.optional(z.string()),
});

const votesSchema = z.object({
  ballots: z.array(ballotSchema),
  tally: z.record(z.string(), z.number()),
  winner: textOrNull,
  /** The choice of a synthesis in prose, or null if it names none. */
  recommended: z.optional(textOrNull),
});

/** A finished question of the council that a follow-up continues. */
const exchangeSchema = z.object({
  /** Empty where rounds were added without a new question. */
  topic: z.string(),
  turns: z.array(turnSchema),
  synthesis: textOrNull,
  synthesisCited: z.optional(citedSchema),
  votes: z.optional(votesSchema),
  failures: z.optional(z.array(failedCallSchema)),
  /** The follow-ups to it that no seat answered. */
  unanswered: z.optional(z.array(z.object({ topic: z.string(), failures: z.array(failedCallSchema) }))),
});

const councilJobSchema = z.extend(groupJobSchema, {
  kind: z.enum(['panel', 'debate']),
  topic: z.string(),
  poll: z.optional(pollSchema),
  synthesize: z.boolean(),
  /** What the synthesis must fit. */
  schema: z.optional(z.record(z.string(), z.unknown())),
  /** Null means the first seat that answered. */
  synthesizer: z.nullable(agentSchema),
  /** Decides the labels, and with them the order in which the synthesizer reads. */
  seed: z.number(),
  rounds: z.number(),
  minLength: z.number(),
  opening: z.enum(OPENINGS),
  earlier: z.array(exchangeSchema),
  /** The sessions in which a panel's seats have already answered, by seat. */
  sessions: z.record(z.string(), sessionSchema),
  /** Print the transcript's path instead of the answer. */
  printsPath: z.boolean(),
});

const fieldsSchema = z.extend(citationFieldsSchema, {
  votes: z.optional(votesSchema),
  /** What failed in the runs that this one continues. The first of them is part 1. */
  earlierFailures: z.optional(z.array(z.extend(callLabelSchema, { part: z.number(), error: failureSchema }))),
});

const stateSchema = z.object({
  /** Why the discussion ended. */
  ending: z.string(),
});

export type Turn = z.infer<typeof turnSchema>;
export type FailedCall = z.infer<typeof failedCallSchema>;
export type EarlierDiscussion = z.infer<typeof exchangeSchema>;
export type CouncilJob = z.infer<typeof councilJobSchema>;
export type Poll = z.infer<typeof pollSchema>;
export type Ballot = z.infer<typeof ballotSchema>;
export type Votes = z.infer<typeof votesSchema>;
export type CouncilFields = z.infer<typeof fieldsSchema>;
export type CouncilState = CouncilFields & z.infer<typeof stateSchema>;

export const COUNCIL_SHAPES: KindShapes = { job: councilJobSchema, state: stateSchema, result: fieldsSchema };
