// The files that a citation may lead to: those of the project, of `--add-dir`, and those that came with the prompt.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, posix, relative, resolve, sep } from 'node:path';
import type { Job } from '../../../core/job';
import { oncePer } from '../../../core/once';
import type { Redactor } from '../../../core/redactor';
import { decodeText } from '../../../files/decode-text';
import { foldersUp, isAtOrInside, realPathIfThere, repositoryTop, walkTree } from '../../../files/folders';
import { MAX_PROMPT_BYTES } from '../../../files/read';
import { SecretFiles } from '../../../secrets/files';
import { attachedFiles } from '../material';

const MAX_ENTRIES = 200_000;
const NOT_SEARCHED = new Set(['.git', 'node_modules', 'site-packages', '__pycache__']);

export interface Source {
  /** From the top of the project, where it lies in that. */
  path: string;
  /** Masked. Null for a file that is secret, outside the project, too large or not text. */
  lines: string[] | null;
}

const slashed = (path: string): string => path.replaceAll(sep, '/');
const real = (path: string): string => realPathIfThere(path) ?? path;

export class Project {
  readonly top: string;
  private readonly roots: string[];
  private readonly bases: string[];
  private readonly secrets: SecretFiles;
  private readonly attached: Map<string, { path: string; text: string }[]>;
  private index: Map<string, string[]> | undefined;
  /** False once a search has met a tree too large to finish. */
  private isWhole = true;

  constructor(
    { cwd, addDirs = [], hide }: Pick<Job, 'cwd' | 'addDirs' | 'hide'>,
    asked: string[],
    private readonly redactor: Redactor,
  ) {
    this.top = real(repositoryTop(cwd) ?? cwd);
    this.roots = [...new Set([this.top, ...addDirs.map(real)])];
    this.bases = [...new Set([real(cwd), ...this.roots])];
    this.secrets = new SecretFiles(hide, [cwd, ...addDirs]);
    this.attached = new Map();
    for (const file of asked.flatMap(attachedFiles))
      this.attached.set(basename(file.path), [...(this.attached.get(basename(file.path)) ?? []), file]);
  }

  /** The files that have just this path, from the working directory or a top. */
  at(path: string): Source[] {
    const places = this.bases.map((base) => resolve(base, path));
    const files = new Set(places.filter((place) => existsSync(place) && !statSync(place).isDirectory()));
    const sent = this.sentAs(path).filter((file) => slashed(file.path) === path);
    return [...[...files].map(this.onDisk), ...sent.map(this.asSent)];
  }

  /** The files whose path ends so. They are read only when asked for. */
  endingIn(path: string): (() => Source)[] {
    const fits = (whole: string): boolean => `/${slashed(whole)}`.toLowerCase().endsWith(`/${path.toLowerCase()}`);
    const sent = this.sentAs(path).filter((file) => fits(file.path));
    if (sent.length > 0) return sent.map((file) => () => this.asSent(file));
    this.index ??= this.search();
    const files = this.index.get(posix.basename(path).toLowerCase()) ?? [];
    return files.filter(fits).map((file) => () => this.onDisk(file));
  }

  /** Whether its first folder is one of the project's. */
  startsHere(path: string): boolean {
    const [first = '', ...rest] = path.split('/');
    return isAbsolute(path) || (rest.length > 0 && this.bases.some((base) => existsSync(join(base, first))));
  }

  /** For a path that fits no file: whether we looked wherever it could be, and may say so. */
  surelyLacks(path: string): boolean {
    const place = resolve(this.bases[0] ?? this.top, path);
    const nearest = foldersUp(place).find((folder) => existsSync(folder)) ?? place;
    if (!this.holds(real(nearest)) || this.secrets.whyByName(place)) return false;
    return this.isWhole || (path.includes('/') && nearest === dirname(place));
  }

  nameOf(place: string): string {
    return slashed(isAbsolute(place) && isAtOrInside(this.top, place) ? relative(this.top, place) : place);
  }

  private holds(place: string): boolean {
    return this.roots.some((root) => isAtOrInside(root, place) && !relative(root, place).split(sep).includes('.git'));
  }

  private sentAs(path: string): { path: string; text: string }[] {
    return this.attached.get(posix.basename(path)) ?? [];
  }

  private search(): Map<string, string[]> {
    const index = new Map<string, string[]>();
    let entries = 0;
    for (const root of this.roots)
      for (const { path, entry } of walkTree(root, (folder) => !NOT_SEARCHED.has(folder.entry.name))) {
        this.isWhole = ++entries <= MAX_ENTRIES;
        if (!this.isWhole) return index;
        if (entry.isDirectory()) continue;
        const name = entry.name.toLowerCase();
        if (!index.get(name)?.push(`${root}/${path}`)) index.set(name, [`${root}/${path}`]);
      }
    return index;
  }

  private linesOf(text: string): string[] {
    const lines = text.split(text.includes('\n') ? /\r?\n/ : '\r');
    // The whole file is masked, since a key can begin above the cited line.
    return this.redactor.lines(lines.at(-1) === '' ? lines.slice(0, -1) : lines);
  }

  private readonly asSent = oncePer(({ path, text }: { path: string; text: string }): Source => {
    const isSecret = [...this.bases, process.cwd()].some((base) => this.secrets.has(resolve(base, path)));
    return { path: this.nameOf(path), lines: isSecret ? null : this.linesOf(text) };
  });

  private readonly onDisk = oncePer((place: string): Source => {
    const unread = { path: this.nameOf(place), lines: null };
    const file = real(place);
    if (!this.holds(file) || this.secrets.has(place) || this.secrets.has(file)) return unread;
    try {
      const stats = statSync(file);
      if (!stats.isFile() || stats.size > MAX_PROMPT_BYTES) return unread;
      return { path: this.nameOf(file), lines: this.linesOf(decodeText(readFileSync(file), file, () => {})) };
    } catch {
      return unread;
    }
  });
}
