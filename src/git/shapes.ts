import * as z from 'zod/mini';
import { textOrNull } from '../core/shapes';

/** A `WorkingTree`, as it is saved. */
export const workingTreeSchema = z.object({
  root: z.string(),
  commit: textOrNull,
  uncommitted: z.array(z.object({ path: z.string(), mode: z.optional(z.number()), base64: z.optional(z.string()) })),
  borrowed: z.array(z.string()),
});

/** `Changes`, as they are saved. */
export const changesSchema = z.object({
  base64: z.string(),
  files: z.array(z.object({ path: z.string(), from: z.optional(z.string()), isNew: z.boolean() })),
  additions: z.number(),
  deletions: z.number(),
});
