import { constants, cpSync, existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { errorMessage, Refusal, usageError } from '../core/errors';
import { readEntry, statEntry, writeEntries } from '../files/tree-entries';
import { type IsSecret, type Original, PrivateCopy, readOriginal } from './copy';
import { type Git, openRepository } from './git';
import { LIST_INDEX, parseIndexEntry, readLayout, SUBMODULE_MODE } from './layout';
import { filtersOf, listFiles } from './listing';
import { gitFields, gitLine } from './run';
import type { WorkingTree } from './shapes';
import { configureSubmodules } from './submodules';

export type { WorkingTree };

const MAX_UNCOMMITTED_BYTES = 64 * 2 ** 20;

async function filesOfNested(root: string, folder: string, signal: AbortSignal): Promise<string[]> {
  if (!existsSync(join(root, folder, '.git'))) return [];
  const git = await openRepository(join(root, folder), signal);
  const paths = (await listFiles(git)).map((path) => posix.join(folder, path));
  const files: string[] = [];
  for (const path of paths) files.push(...(statEntry(root, path) ? [path] : await filesOfNested(root, path, signal)));
  return files;
}

export function checkSize(root: string, paths: string[]): void {
  const sizes = paths.map((path) => ({ path, size: statEntry(root, path)?.size ?? 0 })).sort((a, b) => b.size - a.size);
  if (sizes.reduce((sum, { size }) => sum + size, 0) <= MAX_UNCOMMITTED_BYTES) return;
  throw usageError(
    `The uncommitted and untracked files hold over 64 MiB. The largest is ${sizes[0]?.path}.`,
    'Commit them, or have git ignore them.',
  );
}

/** Reads only: the index is not refreshed, and no object is written. */
export async function readWorkingTree(
  git: Git,
  signal: AbortSignal,
  isSecret: IsSecret = () => false,
): Promise<WorkingTree> {
  const root = git.directory;
  const commit = await gitLine(git, ['rev-parse', '--verify', '--quiet', 'HEAD^{commit}']);
  const [listed, loose, staged] = await Promise.all([
    gitFields(git, LIST_INDEX),
    gitFields(git, ['ls-files', '-z', '--modified', '--others', '--exclude-standard']),
    gitFields(
      git,
      commit ? ['diff-index', '-z', '--cached', '--no-renames', '--name-only', commit, '--'] : ['ls-files', '-z'],
    ),
  ]);
  const tracked = listed.map(parseIndexEntry);
  const nested = [
    ...tracked.flatMap(({ mode, path }) => (mode === SUBMODULE_MODE ? path : [])),
    ...loose.filter((path) => path.endsWith('/')),
  ];
  const borrowed = new Set(
    git.filterKeys?.length
      ? (
          await filtersOf(
            git,
            tracked.map(({ path }) => path),
          )
        ).keys()
      : [],
  );
  for (const folder of nested) for (const path of await filesOfNested(root, folder, signal)) borrowed.add(path);
  const known = new Set([...tracked.map(({ path }) => path), ...loose, ...staged, ...borrowed]);
  const keptBack = new Set([...known].filter(isSecret));
  for (const path of keptBack) borrowed.delete(path);
  const reported = new Set([...loose, ...staged].filter((path) => !keptBack.has(path)));
  try {
    const { layout, different } = readLayout(
      root,
      tracked.filter(
        ({ path }) => !reported.has(path) && !keptBack.has(path) && !(borrowed.has(path) && statEntry(root, path)),
      ),
    );
    const changed = [...reported, ...different].filter((path) => !borrowed.has(path));
    const unnameable = changed.find((path) => path.includes('\ufffd') && !statEntry(root, path));
    if (unnameable) throw usageError(`The name of ${unnameable} is not UTF-8.`, 'Rename, commit or ignore that file.');
    checkSize(root, changed);
    const uncommitted = changed.map((path) => readEntry(root, path));
    return { root, commit, uncommitted, borrowed: [...borrowed], keptBack: [...keptBack], layout };
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw usageError(
      `The working tree cannot be copied: ${errorMessage(error)}`,
      'Make that file readable, or have git ignore it.',
    );
  }
}

const originals = new WeakMap<WorkingTree, Promise<Original>>();

/** All the copies of one run ask the user's repository once. */
function originalOf(tree: WorkingTree, signal: AbortSignal): Promise<Original> {
  const original = originals.get(tree) ?? openRepository(tree.root, signal).then(readOriginal);
  originals.set(tree, original);
  original.catch(() => originals.delete(tree));
  return original;
}

/** A private copy of it. The borrowed files are taken as they are now. */
export async function copyWorkingTree(
  tree: WorkingTree,
  signal: AbortSignal,
  isSecret?: IsSecret,
): Promise<PrivateCopy> {
  const borrowed = tree.borrowed.filter((path) => !isSecret?.(path));
  const origin = await originalOf(tree, signal);
  const copy = await PrivateCopy.create(
    origin,
    { commit: tree.commit, layout: tree.layout, isWorkingTree: true, isSecret },
    signal,
  );
  try {
    const top = copy.git.directory;
    writeEntries(
      top,
      tree.uncommitted.filter(({ path }) => !isSecret?.(path)),
    );
    writeEntries(
      top,
      borrowed.map((path) => ({ path })),
    );
    for (const path of borrowed.filter((each) => statEntry(tree.root, each)))
      cpSync(join(tree.root, path), join(top, path), { verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE });
    await configureSubmodules(copy.git, { directory: origin.directory, signal });
    return copy;
  } catch (error) {
    copy.close();
    throw error;
  }
}
