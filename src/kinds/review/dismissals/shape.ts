import * as z from 'zod/mini';
import { textOrNull } from '../../../core/shapes';
import { anchorSchema } from '../findings/finding';
import { SEVERITIES } from '../severity';

const wordingSchema = z.object({ title: z.string(), explanation: z.string() });

/** Loose, so that what a team or a later release adds to an entry is written back. */
export const dismissalSchema = z.looseObject({
  id: z.string(),
  reason: z.string(),
  date: z.optional(z.string()),
  severity: z.optional(z.enum(SEVERITIES)),
  file: textOrNull,
  quote: textOrNull,
  occurrence: z.optional(z.number()),
  anchor: z.optional(anchorSchema),
  accounts: z.array(wordingSchema),
});

export type Dismissal = z.infer<typeof dismissalSchema>;
