import * as z from 'zod/mini';
import type { Call } from '../../../core/result';
import { type citedSchema, placeSchema } from '../../../core/shapes';

const citationSchema = z.extend(z.pick(placeSchema, { path: true, line: true, status: true }), { seat: z.string() });

export const citationFieldsSchema = z.object({ citations: z.array(citationSchema) });

export type Citation = z.infer<typeof citationSchema>;
export type CitationFields = z.infer<typeof citationFieldsSchema>;
export type Place = z.infer<typeof placeSchema>;
export type Cited = z.infer<typeof citedSchema>;
export type CitingCall = Call & { cited?: Cited };
