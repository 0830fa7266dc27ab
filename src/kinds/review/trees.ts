// A change that is given as two git trees, where a user would name it with options.

import { baseAt } from '../../config/base';
import type { Git } from '../../git/git';
import { readMessages, readRules } from './change/background';
import type { Range } from './change/change';
import { changeFromGit } from './change/from-git';
import { resolveRange } from './change/range';
import { type FoundChange, scopeOf } from './find-change';
import type { ReviewOptions } from './options';

export interface Trees {
  /** It can read the objects of both, which may be temporary. */
  git: Git;
  from: string;
  /** The files as they lie on disk, unless it is a commit. */
  to: string;
  isCommit?: boolean;
  description: string;
  /** The commit whose settings and rules count. */
  base: string | null;
}

export async function treesOfCommit(git: Git, id: string): Promise<Trees> {
  const { from, description } = await resolveRange(git, { kind: 'commit', ref: id });
  return { git, from, to: id, isCommit: true, description, base: from };
}

export const rangeOf = ({ from, to, isCommit, description }: Trees): Range =>
  isCommit
    ? { description, from, to: { kind: 'commit', id: to } }
    : { description, from, to: { kind: 'working-tree' }, tree: to };

/** Stands in for a change where only the options are to be checked. */
export const noChange = (options: ReviewOptions): FoundChange => ({
  options,
  base: undefined,
  read: async ({ cwd }) => ({
    change: {
      description: 'nothing',
      root: cwd,
      version: { kind: 'diff' },
      files: [],
      skipped: [],
      unreviewable: [],
      garbled: [],
    },
    continues: false,
  }),
});

export function foundInTrees(trees: Trees, options: ReviewOptions): FoundChange {
  const { git, base } = trees;
  const range = rangeOf(trees);
  const read: FoundChange['read'] = async (context) => {
    const { redactor, warn, parent } = context;
    const { scope, ...fileRules } = scopeOf(options, git.directory, context);
    const change = await changeFromGit(git, range, fileRules);
    const paths = change.files.map(({ path }) => path);
    const [rules, messages] = await Promise.all([
      base && !options.noRules ? readRules(git, redactor, base, paths, { warn }) : [],
      readMessages(git, redactor, range, null),
    ]);
    return { change, scope, rules, messages, continues: Boolean(parent) };
  };
  return { options, base: base ? baseAt(git, base) : undefined, read };
}
