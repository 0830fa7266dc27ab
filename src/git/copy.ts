import { copyFileSync, existsSync, mkdirSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import type { CopyPlace } from '../core/job';
import { isInside, realPathIfThere } from '../files/folders';
import { statEntry } from '../files/tree-entries';
import { Scope } from '../process/scope';
import { LIST_INDEX, parseIndexEntry, pathOfEntry, restoreLayout, SUBMODULE_MODE, stepsTo } from './layout';
import { blobSizes, NO_CONVERSION } from './objects';
import { WITHOUT_REPOSITORY } from './policy';
import type { Git } from './run';
import { gitFields, gitOutput, tryGit } from './run';
import type { Layout } from './shapes';

const NO_FILTER = '* -filter\n';
const COPIED_SETTINGS = '^(extensions\\.objectformat|core\\.(autocrlf|eol|ignorecase|precomposeunicode))$';

/** For a path from the top of the repository. */
export type IsSecret = (path: string) => boolean;

export interface CopiedVersion {
  /** Null on a branch that has no commit yet. */
  commit: string | null;
  /** What the index has beyond the commit, as `update-index --index-info` reads it. */
  staged?: string[];
  layout?: Layout;
  /** It stands for the working tree, so it has every folder in which the user can stand. */
  isWorkingTree?: boolean;
  /** It has the commit and its parents, and no other can be read there, even by id. */
  isSealed?: boolean;
  /** Files that the user's clone never fetched are left out, as in a sparse checkout. */
  mayLackFiles?: boolean;
  /** Such a file is left out, and git does not miss it. What is staged of it stays out of the index too. */
  isSecret?: IsSecret;
}

async function gitPath(git: Git, name: string): Promise<string> {
  const path = (await gitOutput(git, ['rev-parse', '--git-path', name])).toString().replace(/\n$/, '');
  return resolve(git.directory, path);
}

/** What a copy takes from the user's repository. The first four are paths. */
export interface Original {
  directory: string;
  objects: string;
  shallow: string;
  exclude: string;
  settings: string;
  refs: Buffer;
}

export async function readOriginal(git: Git): Promise<Original> {
  const [objects, shallow, exclude, settings, refs] = await Promise.all([
    gitPath(git, 'objects'),
    gitPath(git, 'shallow'),
    gitPath(git, 'info/exclude'),
    tryGit(git, ['config', '--local', '--includes', '--get-regexp', COPIED_SETTINGS]),
    gitOutput(git, ['for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads', 'refs/remotes', 'refs/tags']),
  ]);
  return { directory: git.directory, objects, shallow, exclude, settings: settings.stdout.toString(), refs };
}

/**
 * A repository of its own in the temporary folder, which borrows the objects of the user's and writes nothing there.
 * It goes when it is closed, or when we are killed.
 */
export class PrivateCopy {
  /** The secret files of that version, which it lacks. */
  keptBack: string[] = [];

  private constructor(
    private readonly scope: Scope,
    private readonly origin: Original,
    readonly git: Git,
    private readonly isWorkingTree: boolean,
  ) {}

  static async create(origin: Original, version: CopiedVersion, signal: AbortSignal): Promise<PrivateCopy> {
    const scope = new Scope();
    try {
      const folder = realpathSync.native(dirname(scope.write('copy/.keep', '')));
      const top = join(folder, basename(origin.directory) || 'project');
      mkdirSync(top);
      const git = { directory: top, signal, env: WITHOUT_REPOSITORY, within: scope.marker };
      const copy = new PrivateCopy(scope, origin, git, version.isWorkingTree ?? false);
      copy.borrowHistory(version.commit);
      if (version.isSealed) await copy.seal();
      await copy.checkOut(version);
      return copy;
    } catch (error) {
      scope.close();
      throw error;
    }
  }

  /** Where a call works that would have worked in the user's `cwd`. */
  placeFor(cwd: string): CopyPlace {
    const [top, origin] = [this.git.directory, this.origin.directory];
    const same = join(top, relative(origin, cwd));
    const steps = stepsTo(relative(top, same).replaceAll(sep, '/'));
    if (this.isWorkingTree && isInside(top, same) && !steps.some((step) => statEntry(top, step)))
      mkdirSync(same, { recursive: true });
    // That version may lack the folder, or have a link in its place.
    const isThere = isInside(top, same) && realPathIfThere(same) === same && statSync(same).isDirectory();
    return { cwd: isThere ? same : top, top, origin, marker: this.scope.marker };
  }

  /** Takes entries as `update-index --index-info` reads them. No file changes. */
  async stage(entries: string[]): Promise<void> {
    if (entries.length > 0) await this.run(['update-index', '-z', '--index-info'], `${entries.join('\0')}\0`);
  }

  close(): void {
    this.scope.close();
  }

  private own(name: string): string {
    return join(this.git.directory, '.git', name);
  }

  /** The objects are packed from in here, since git would write its temporary files among the user's. */
  private async seal(): Promise<void> {
    rmSync(this.own('packed-refs'));
    const parents = await this.run(['rev-parse', 'HEAD^@']);
    if (parents.length > 0) writeFileSync(this.own('shallow'), parents);
    else rmSync(this.own('shallow'), { force: true });
    mkdirSync(this.own('objects/pack'));
    await this.run(['pack-objects', '--quiet', '--revs', '--window=0', this.own('objects/pack/pack')], 'HEAD\n');
    rmSync(this.own('objects/info/alternates'));
  }

  private borrowHistory(commit: string | null): void {
    const { objects, shallow, exclude, settings, refs } = this.origin;
    for (const folder of ['objects/info', 'refs', 'info']) mkdirSync(this.own(folder), { recursive: true });
    // Line endings must be as in the user's files, or a patch made here would change them.
    const copied = [...settings.matchAll(/^(\w+)\.(\w+) (\w+)$/gm)]
      .map(([, section, key, value]) => `[${section}]\n${key} = ${value}\n`)
      .join('');
    // Written here, since `git init` would obey the user's template and their choice of ref storage.
    const format = copied.includes('[extensions]') ? 'repositoryformatversion = 1\n' : '';
    const windows = process.platform === 'win32' ? 'filemode = false\nsymlinks = false\n' : '';
    writeFileSync(this.own('config'), `[core]\nbare = false\nsparseCheckout = false\n${windows}${format}${copied}`);
    writeFileSync(this.own('HEAD'), `${commit ?? 'ref: refs/heads/unborn'}\n`);
    writeFileSync(this.own('objects/info/alternates'), `${objects}\n`);
    writeFileSync(this.own('packed-refs'), refs);
    if (existsSync(shallow)) copyFileSync(shallow, this.own('shallow'));
    if (existsSync(exclude)) copyFileSync(exclude, this.own('info/exclude'));
  }

  private async checkOut(version: CopiedVersion): Promise<void> {
    const { commit, staged = [], layout, isWorkingTree, mayLackFiles, isSecret } = version;
    await this.run(['read-tree', commit ?? '--empty']);
    await this.stage(staged.filter((entry) => !isSecret?.(pathOfEntry(entry))));
    if (isSecret) this.keptBack = (await gitFields(this.git, ['ls-files', '-z'])).filter(isSecret);
    const absent = new Set([...(layout?.absent ?? []), ...this.keptBack]);
    if (absent.size > 0) await this.skip(absent);
    if (mayLackFiles) await this.skipUnfetched();
    const attributes = this.own('info/attributes');
    writeFileSync(attributes, layout ? NO_CONVERSION : NO_FILTER);
    // The index must not vouch for a file that differs from its blob, or a recorder would not read it.
    const isAsStored = !isWorkingTree || layout?.crlf.length === 0;
    await this.run(['-c', 'checkout.workers=0', 'checkout-index', '--all', ...(isAsStored ? ['--index'] : [])]);
    writeFileSync(attributes, NO_FILTER);
    // Before 2.36, git writes skipped files too.
    for (const path of this.keptBack) rmSync(join(this.git.directory, path), { recursive: true, force: true });
    if (layout) restoreLayout(this.git.directory, layout, absent);
  }

  private async skipUnfetched(): Promise<void> {
    const entries = (await gitFields(this.git, LIST_INDEX))
      .map(parseIndexEntry)
      .filter(({ mode }) => mode !== SUBMODULE_MODE);
    const sizes = await blobSizes(
      this.git,
      entries.map(({ id }) => id),
    );
    const unfetched = entries.filter((_, at) => sizes[at] === undefined);
    if (unfetched.length > 0) await this.skip(new Set(unfetched.map(({ path }) => path)));
  }

  private async skip(absent: Set<string>): Promise<void> {
    const paths = (await gitFields(this.git, LIST_INDEX)).map((line) => parseIndexEntry(line).path);
    const skipped = paths.filter((path) => stepsTo(path).some((step) => absent.has(step)));
    await this.run(['update-index', '--skip-worktree', '-z', '--stdin'], skipped.map((path) => `${path}\0`).join(''));
  }

  private run(args: string[], input?: string | Buffer): Promise<Buffer> {
    return gitOutput(this.git, args, { input });
  }
}
