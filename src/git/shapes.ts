import * as z from 'zod/mini';
import { textOrNull } from '../core/shapes';

const paths = z.array(z.string());

export const workingTreeSchema = z.object({
  root: z.string(),
  commit: textOrNull,
  /** Where it differs from the commit. */
  uncommitted: z.array(z.object({ path: z.string(), mode: z.optional(z.number()), base64: z.optional(z.string()) })),
  /** Files that the commit does not hold as they are on disk: in submodules, or under a filter such as Git LFS. */
  borrowed: paths,
  /** The secret files that git does not ignore. No copy has them. */
  keptBack: z.optional(paths),
  /** How the commit's other files lie on disk. Without this, they are as git would check them out. */
  layout: z.optional(
    z.object({
      crlf: paths,
      /** The files and folders that a sparse checkout lacks. */
      absent: paths,
      permissions: z.array(z.object({ path: z.string(), mode: z.number() })),
    }),
  ),
});

export const changesSchema = z.object({
  /** A patch that `git apply` takes. Its bytes need not be UTF-8. */
  base64: z.string(),
  files: z.array(
    z.object({
      path: z.string(),
      /** The earlier path of one that was renamed. */
      from: z.optional(z.string()),
      isNew: z.boolean(),
      /** A new file that only its owner may read, which a patch cannot say. */
      isPrivate: z.optional(z.boolean()),
      /** What it held at the start, in base64, since git may drop the starting commit. */
      before: z.optional(z.string()),
    }),
  ),
  additions: z.number(),
  deletions: z.number(),
  /** What was written, and is not in the patch. */
  leftOut: z.optional(
    z.object({
      large: paths,
      ignored: paths,
      emptyFolders: paths,
      permissions: z.optional(paths),
      secret: z.optional(paths),
    }),
  ),
});

/** A working tree as it was at one moment. */
export type WorkingTree = z.infer<typeof workingTreeSchema>;
export type Layout = NonNullable<WorkingTree['layout']>;
export type Changes = z.infer<typeof changesSchema>;
