// What happened to a working tree between two moments. Nothing is written to the repository.
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { commitNamed, emptyTree } from './history';
import { type Git, gitFields, gitOutput } from './run';
import { checkSize } from './working-tree';

export interface TreeSnapshot {
  /** All the files that git does not ignore. */
  tree: string;
  commit: string | null;
  /** In seconds, as git dates a commit. */
  time: number;
}

const line = async (git: Git, args: string[]): Promise<string> =>
  (await gitOutput(git, args)).toString().replace(/\n$/, '');

/** Keeps the snapshots' objects in `folder`, and borrows the rest from the repository. */
export class TreeSnapshots {
  /** It can read the snapshots. */
  readonly git: Git;
  private readonly objects: string;
  private readonly index: string;

  constructor(
    private readonly repository: Git,
    folder: string,
  ) {
    this.objects = join(folder, 'objects');
    this.index = join(folder, 'index');
    this.git = { ...repository, env: { GIT_OBJECT_DIRECTORY: this.objects, GIT_INDEX_FILE: this.index } };
  }

  private async pathOf(name: string): Promise<string> {
    return resolve(this.repository.directory, await line(this.repository, ['rev-parse', '--git-path', name]));
  }

  async take(): Promise<TreeSnapshot> {
    const { git, repository } = this;
    const time = Math.floor(Date.now() / 1000);
    const [objects, index, commit, listed] = await Promise.all([
      this.pathOf('objects'),
      this.pathOf('index'),
      commitNamed(repository, 'HEAD'),
      gitFields(repository, ['ls-files', '-z', '--modified', '--others', '--exclude-standard']),
    ]);
    // A nested repository is listed as a folder.
    const paths = listed.filter((path) => !path.endsWith('/'));
    checkSize(repository.directory, paths);
    mkdirSync(join(this.objects, 'info'), { recursive: true });
    writeFileSync(join(this.objects, 'info', 'alternates'), `${objects}\n`);
    // By the index's own time git tells which of its entries may be stale.
    if (existsSync(index)) cpSync(index, this.index, { preserveTimestamps: true });
    try {
      const settings = ['-c', 'core.splitIndex=false', '-c', 'core.safecrlf=false'];
      const update = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'];
      // Removals first, since a file may have become a folder.
      const input = paths
        .sort()
        .map((path) => `${path}\0`)
        .join('');
      await gitOutput(git, [...settings, ...update], { input });
      return { tree: await line(git, [...settings, 'write-tree', '--missing-ok']), commit, time };
    } finally {
      for (const path of [this.index, `${this.index}.lock`]) rmSync(path, { force: true });
    }
  }

  private async pathsBetween(from: string | null, to: string): Promise<string[]> {
    return gitFields(this.git, ['diff-tree', '-r', '-z', '--name-only', from ?? (await emptyTree(this.git)), to]);
  }

  /** The files that were edited or committed here, as against those that only a pull or a switch of branch changed. */
  private async workedOn(before: TreeSnapshot, after: TreeSnapshot): Promise<Set<string>> {
    const range = [...(after.commit ? [after.commit] : []), ...(before.commit ? [`^${before.commit}`] : [])];
    const input = await gitOutput(this.git, ['rev-list', `--max-age=${before.time}`, ...range, '--']);
    const listing = ['diff-tree', '--stdin', '-r', '-c', '--root', '--no-commit-id', '--name-only', '-z'];
    const lists = await Promise.all([
      gitFields(this.git, listing, { input }),
      ...[before, after].map(({ commit, tree }) => this.pathsBetween(commit, tree)),
    ]);
    return new Set(lists.flat());
  }

  /** The work done between two snapshots, committed or not. Empty if there was none. */
  async patch(before: TreeSnapshot, after: TreeSnapshot, maxBytes: number): Promise<Buffer> {
    const changed = await this.pathsBetween(before.tree, after.tree);
    const workedOn = before.commit === after.commit ? undefined : await this.workedOn(before, after);
    const own = changed.filter((path) => workedOn?.has(path) ?? true);
    if (own.length === 0) return Buffer.alloc(0);
    const diff = ['diff-tree', '-r', '-M', '--patch', '--unified=5', '--ignore-submodules', before.tree, after.tree];
    return gitOutput(this.git, [...diff, '--', ...(own.length < changed.length ? own : [])], { maxBytes });
  }
}
