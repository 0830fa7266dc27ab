import * as z from 'zod/mini';
import { agentSchema, citedSchema, groupJobSchema, sessionSchema, textOrNull } from '../../core/shapes';
import type { KindShapes } from '../../runs/shapes';
import { citationFieldsSchema } from '../shared/citations/saved';
import { OPENINGS } from './options';

const turnSchema = z.object({ seat: z.string(), round: z.number(), text: z.string(), cited: z.optional(citedSchema) });

/** A finished question of the council that a follow-up continues. */
const exchangeSchema = z.object({
  /** Empty where rounds were added without a new question. */
  topic: z.string(),
  turns: z.array(turnSchema),
  synthesis: textOrNull,
  synthesisCited: z.optional(citedSchema),
});

const councilJobSchema = z.extend(groupJobSchema, {
  kind: z.enum(['panel', 'debate']),
  topic: z.string(),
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

const stateSchema = z.object({
  /** Why the discussion ended. */
  ending: z.string(),
});

export type Turn = z.infer<typeof turnSchema>;
export type EarlierDiscussion = z.infer<typeof exchangeSchema>;
export type CouncilJob = z.infer<typeof councilJobSchema>;
export type CouncilState = z.infer<typeof stateSchema>;

export const COUNCIL_SHAPES: KindShapes = { job: councilJobSchema, result: citationFieldsSchema, state: stateSchema };
