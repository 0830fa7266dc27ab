// A working tree at one moment, as a git tree. Nothing is written to the repository.
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { statEntry } from '../files/tree-entries';
import type { IsSecret } from './copy';
import { openRepository } from './git';
import { emptyTree } from './history';
import { LIST_INDEX, parseIndexEntry, pathOfEntry, SUBMODULE_MODE } from './layout';
import { type Position, readPosition } from './others-work';
import { type Git, gitFields, gitOutput } from './run';
import { type IsCode, storeStandIns } from './stand-ins';
import { checkSize } from './working-tree';

export interface TreeSnapshot extends Position {
  /** All the files that git does not ignore. */
  tree: string;
  /** In seconds. */
  time: number;
}

const OWN_INDEX = ['-c', 'core.splitIndex=false', '-c', 'core.safecrlf=false', '-c', 'core.ignoreStat=false'];
const UNTRACKED = ['ls-files', '-z', '--others', '--exclude-standard'];

const line = async (git: Git, args: string[]): Promise<string> =>
  (await gitOutput(git, args)).toString().replace(/\n$/, '');

/** In Latin-1, which keeps the bytes of any name. */
const rawFields = async (git: Git, args: string[]): Promise<string[]> =>
  (await gitOutput(git, args)).toString('latin1').split('\0').slice(0, -1);

const decoded = (path: string): string => Buffer.from(path, 'latin1').toString();
const encoded = (path: string): string => Buffer.from(path).toString('latin1');
const isNested = (path: string): boolean => path.endsWith('/');

async function updateIndex(git: Git, options: string[], fields: string[]): Promise<void> {
  if (fields.length === 0) return;
  const input = Buffer.from(`${fields.join('\0')}\0`, 'latin1');
  await gitOutput(git, [...OWN_INDEX, 'update-index', '-z', ...options], { input });
}

function store(git: Git, paths: string[]): Promise<void> {
  checkSize(git.directory, paths.map(decoded));
  return updateIndex(git, ['--add', '--remove', '--replace', '--stdin'], paths);
}

/** Keeps the snapshots' objects in `folder`, and borrows the rest from the repository. */
export class TreeSnapshots {
  /** It can read the snapshots. */
  readonly git: Git;
  private readonly objects: string;

  constructor(
    private readonly repository: Git,
    private readonly folder: string,
  ) {
    this.objects = join(folder, 'objects');
    this.git = { ...repository, env: { GIT_OBJECT_DIRECTORY: this.objects } };
  }

  private withIndex(name: string): Git {
    const index = join(this.folder, name);
    // A snapshot that was killed leaves its lock.
    rmSync(`${index}.lock`, { force: true });
    return { ...this.git, env: { ...this.git.env, GIT_INDEX_FILE: index } };
  }

  private async pathOf(name: string): Promise<string> {
    return resolve(this.repository.directory, await line(this.repository, ['rev-parse', '--git-path', name]));
  }

  /** An index of these files alone lasts from one snapshot to the next, so only those that changed are read again. */
  private async entriesOfUntracked(paths: string[]): Promise<string[]> {
    const cache = this.withIndex('untracked');
    const list = (): Promise<string[]> => rawFields(cache, ['ls-files', '-z', '--stage']);
    const [entries, touched] = await Promise.all([
      list(),
      rawFields(cache, ['-c', 'core.preloadIndex=false', 'diff-files', '-z', '--name-only']),
    ]);
    const left = new Set(entries.map(pathOfEntry));
    const stale = new Set(touched);
    const unread = paths.filter((path) => !left.delete(path) || stale.has(path));
    if (left.size + unread.length === 0) return entries;
    await updateIndex(cache, ['--force-remove', '--stdin'], [...left]);
    await store(cache, unread);
    return list();
  }

  async without(tree: string, paths: string[]): Promise<string> {
    const git = this.withIndex('pruned');
    await gitOutput(git, [...OWN_INDEX, 'read-tree', tree]);
    await updateIndex(git, ['--force-remove', '--stdin'], paths.map(encoded));
    return line(git, [...OWN_INDEX, 'write-tree', '--missing-ok']);
  }

  /** Of a secret file it keeps only whether it has changed, and whether it has gained code. */
  async take(isSecret?: IsSecret, isCode: IsCode = () => false): Promise<TreeSnapshot> {
    const { repository } = this;
    const time = Date.now() / 1000;
    const [objects, index, position, modified, untracked] = await Promise.all([
      this.pathOf('objects'),
      this.pathOf('index'),
      readPosition(repository),
      rawFields(repository, ['ls-files', '-z', '--modified']),
      rawFields(repository, UNTRACKED),
    ]);
    mkdirSync(join(this.objects, 'info'), { recursive: true });
    writeFileSync(join(this.objects, 'info', 'alternates'), `${objects}\n`);
    const secrets = new Set(
      [...modified, ...untracked].filter(
        (path) => isSecret?.(decoded(path)) && statEntry(repository.directory, decoded(path))?.isFile(),
      ),
    );
    const entries = [
      ...(await this.entriesOfUntracked(untracked.filter((path) => !isNested(path) && !secrets.has(path)))),
      ...(await storeStandIns(this.git, repository.directory, [...secrets].map(decoded), isCode)).map(encoded),
    ];
    // Of a nested repository, a review shows only that it is new.
    for (const path of untracked.filter(isNested))
      entries.push(`${SUBMODULE_MODE} ${await emptyTree(repository)}\t${path.slice(0, -1)}`);
    const [git, copy] = [this.withIndex('index'), join(this.folder, 'index')];
    try {
      // By the index's own time git tells which of its entries may be stale.
      if (existsSync(index)) cpSync(index, copy, { preserveTimestamps: true });
      await store(
        git,
        modified.filter((path) => !secrets.has(path)),
      );
      await updateIndex(git, ['--index-info'], entries);
      return { ...position, tree: await line(git, [...OWN_INDEX, 'write-tree', '--missing-ok']), time };
    } finally {
      rmSync(copy, { force: true });
    }
  }
}

/** The submodules and nested repositories that have files edited since then. No snapshot holds those. */
export async function nestedEditedSince(git: Git, { time }: TreeSnapshot, signal: AbortSignal): Promise<string[]> {
  const [tracked, untracked] = await Promise.all([gitFields(git, LIST_INDEX), gitFields(git, UNTRACKED)]);
  const folders = [
    ...tracked.map(parseIndexEntry).flatMap(({ mode, path }) => (mode === SUBMODULE_MODE ? `${path}/` : [])),
    ...untracked.filter(isNested),
  ];
  const edited: string[] = [];
  for (const folder of folders.filter((each) => existsSync(join(git.directory, each, '.git')))) {
    // A broken one must not cost the review of the rest.
    const paths = await openRepository(join(git.directory, folder), signal)
      .then((nested) => gitFields(nested, [...UNTRACKED, '--modified']))
      .catch(() => []);
    if (paths.some((path) => (statEntry(git.directory, folder + path)?.ctimeMs ?? 0) > time * 1000))
      edited.push(folder);
  }
  return edited;
}
