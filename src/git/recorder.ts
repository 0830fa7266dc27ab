import { appendFileSync, cpSync, existsSync, lstatSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CopyPlace } from '../core/job';
import { filesUnder, statEntry } from '../files/tree-entries';
import { applyInCopy } from './apply';
import { isSkipped, LIST_INDEX, parseIndexEntry, SUBMODULE_MODE } from './layout';
import { NO_CONVERSION } from './objects';
import { WITHOUT_REPOSITORY } from './policy';
import type { Git } from './run';
import { gitFields, gitOutput } from './run';
import type { Changes } from './shapes';
import { diffTrees, oversized, patchTooLarge } from './tree-diff';

/** A new file of this size is not even read. */
const MAX_FILE_BYTES = 256 * 2 ** 20;
const MAX_NAMED = 1000;
const UNRECORDED = ['ls-files', '-z', '--others', '--directory'];

const ignoreRule = (path: string): string => `/${path.replace(/[\\*?[ ]/g, '\\$&').replace(/[\r\n]/g, '?')}\n`;

/**
 * Records the bytes that change in a private copy. Its git folder lies beside the copy, so that whatever works there can commit,
 * stash or configure without touching the record.
 */
export class ChangeRecorder {
  private start = '';
  private latest = '';
  /** Who may read and write each known file, which no patch records. */
  private permissions = new Map<string, number | undefined>();
  private readonly large = new Set<string>();
  /** What lay outside the record when the seat took over, and the file system's time then. */
  private outside = { paths: new Set<string>(), since: 0 };

  private constructor(
    private readonly git: Git,
    private readonly folder: string,
    private readonly keptBack: Set<string>,
  ) {}

  /**
   * @param known Paths that count even where git would ignore them.
   * @param keptBack The user's files that the copy lacks. Whatever is written in their place does not count.
   */
  static async open({ top, marker }: CopyPlace, known: string[], keptBack: string[] = []): Promise<ChangeRecorder> {
    const folder = `${top}.recorder`;
    cpSync(join(top, '.git'), folder, { recursive: true, preserveTimestamps: true });
    // An attribute must not make text look binary to whoever reads the patch.
    appendFileSync(join(folder, 'info/attributes'), `${NO_CONVERSION}* !diff\n`);
    // Where names differ by case, git would pass over a file whatever the user's setting says.
    if (!existsSync(join(top, '.GIT'))) appendFileSync(join(folder, 'config'), '[core]\nignorecase = false\n');
    const env = { ...WITHOUT_REPOSITORY, GIT_DIR: folder, GIT_WORK_TREE: top };
    // No signal: a run that is stopped still keeps the work so far.
    const recorder = new ChangeRecorder({ directory: top, env, within: marker }, folder, new Set(keptBack));
    recorder.exclude(keptBack);
    const entries = (await gitFields(recorder.git, LIST_INDEX)).map(parseIndexEntry);
    recorder.permissions = new Map([...entries.map(({ path }) => path), ...known].map((path) => [path, undefined]));
    // Git would not look at what is written in a submodule, or outside a sparse checkout.
    const unwatched = entries.filter((entry) => isSkipped(entry) || entry.mode === SUBMODULE_MODE);
    if (unwatched.length > 0)
      await recorder.run(
        ['update-index', '--force-remove', '-z', '--stdin'],
        unwatched.map(({ path }) => `${path}\0`).join(''),
      );
    const present = known.filter((path) => statEntry(top, path));
    if (present.length > 0)
      await recorder.run(['update-index', '--add', '--replace', '-z', '--stdin'], `${present.join('\0')}\0`);
    return recorder;
  }

  /** Keeps what has been made beside the known files out of every patch. Returns the known files that have changed. */
  async setAside(): Promise<string[]> {
    const [changed, made] = await Promise.all([
      gitFields(this.git, ['ls-files', '-z', '--modified']),
      gitFields(this.git, ['ls-files', '-z', '--others', '--directory', '--no-empty-directory']),
    ]);
    this.exclude(made);
    return changed;
  }

  /** Changes count from now. */
  async begin(): Promise<void> {
    this.start = await this.record();
    this.latest = this.start;
    for (const path of this.permissions.keys()) this.permissions.set(path, this.permissionsOf(path));
    await this.markOutside();
  }

  async changes(): Promise<Changes> {
    this.latest = await this.snapshot();
    const [whole, unrecorded] = await Promise.all([
      diffTrees(this.git, [this.start, this.latest]),
      gitFields(this.git, UNRECORDED),
    ]);
    const changes = whole ?? (await this.withoutLargest());
    return { ...changes, leftOut: this.leftOut(unrecorded) };
  }

  /** Undoes what has happened since the changes were last read. */
  async rewind(): Promise<void> {
    await this.snapshot();
    await this.run(['read-tree', '--reset', '-u', this.latest]);
    await this.markOutside();
  }

  async replay(changes: Changes): Promise<void> {
    await applyInCopy(this.git, changes);
    this.latest = await this.snapshot();
    await this.markOutside();
  }

  private async withoutLargest(): Promise<Changes> {
    const dropped = await oversized(this.git, [this.start, this.latest]);
    for (const { path } of dropped) this.large.add(path);
    const entries = dropped.map(({ oldMode, oldId, path }) => `${oldMode} ${oldId}\t${path}\0`);
    await this.run(['update-index', '-z', '--index-info'], entries.join(''));
    this.latest = (await this.run(['write-tree'])).toString().trim();
    const changes = await diffTrees(this.git, [this.start, this.latest]);
    if (!changes) throw patchTooLarge();
    return changes;
  }

  private async markOutside(): Promise<void> {
    const paths = new Set(await gitFields(this.git, UNRECORDED));
    const clock = join(this.folder, 'clock');
    writeFileSync(clock, 'now');
    this.outside = { paths, since: lstatSync(clock).ctimeMs };
  }

  private leftOut(unrecorded: string[]): Changes['leftOut'] {
    const top = this.git.directory;
    const { paths, since } = this.outside;
    const isWritten = (path: string): boolean =>
      (lstatSync(join(top, path), { throwIfNoEntry: false })?.ctimeMs ?? 0) >= since;
    const [ignored, emptyFolders]: [string[][], string[]] = [[], []];
    for (const path of unrecorded) {
      const files = path.endsWith('/') ? filesUnder(top, path.slice(0, -1)) : [path];
      if (paths.has(path)) ignored.push(files.filter((file) => isWritten(file) && !this.large.has(file)));
      else if (files.length === 0) emptyFolders.push(path);
      else if (files.some((file) => !this.large.has(file))) ignored.push([path]);
    }
    const secret = [...this.keptBack].filter((path) => statEntry(top, path) && isWritten(path));
    return {
      large: [...this.large],
      permissions: [...this.permissions]
        .flatMap(([path, was]) => (was === undefined || (this.permissionsOf(path) ?? was) === was ? [] : path))
        .slice(0, MAX_NAMED),
      ignored: ignored
        .flat()
        .filter((path) => !this.keptBack.has(path))
        .slice(0, MAX_NAMED),
      ...(secret.length > 0 && { secret: secret.slice(0, MAX_NAMED) }),
      emptyFolders: emptyFolders.slice(0, MAX_NAMED),
    };
  }

  private permissionsOf(path: string): number | undefined {
    try {
      const stats = lstatSync(join(this.git.directory, path));
      return stats.isFile() ? stats.mode & 0o666 : undefined;
    } catch {
      return undefined;
    }
  }

  private exclude(paths: string[]): void {
    appendFileSync(join(this.folder, 'info/exclude'), `\n${paths.map(ignoreRule).join('')}`);
  }

  private async snapshot(): Promise<string> {
    const made = await this.dissolveRepositories();
    const huge = made.filter((path) => (statEntry(this.git.directory, path)?.size ?? 0) > MAX_FILE_BYTES);
    for (const path of huge) this.large.add(path);
    this.exclude(huge);
    return this.record();
  }

  private async record(): Promise<string> {
    await this.run(['add', '--all']);
    // A `!` in .gitignore outranks our own rule.
    const written = [...this.keptBack].filter((path) => statEntry(this.git.directory, path));
    if (written.length > 0)
      await this.run(['update-index', '--force-remove', '-z', '--stdin'], `${written.join('\0')}\0`);
    return (await this.run(['write-tree'])).toString().trim();
  }

  /** Git would pass over the files of a repository that was made in the copy, as project generators do. Returns the new files. */
  private async dissolveRepositories(): Promise<string[]> {
    const made = await gitFields(this.git, ['ls-files', '-z', '--others', '--exclude-standard']);
    const nested = made
      .filter((path) => path.endsWith('/'))
      .map((path) => join(this.git.directory, path, '.git'))
      .filter((path) => existsSync(path));
    for (const path of nested) rmSync(path, { recursive: true, force: true });
    return nested.length > 0 ? this.dissolveRepositories() : made;
  }

  private run(args: string[], input?: string | Buffer): Promise<Buffer> {
    return gitOutput(this.git, ['-c', 'core.safecrlf=false', ...args], { input });
  }
}
