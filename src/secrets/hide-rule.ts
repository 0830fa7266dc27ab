// What the globs of `--hide` and `--reveal` name.
import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { Refusal, usageError } from '../core/errors';
import { foldersUp, isAtOrInside, isInside, realPathIfThere, repositoryTop } from '../files/folders';
import { compileGlob, splitGlob } from '../files/glob';
import { resolvePath } from '../files/paths';
import { searchTree } from '../files/search';

const slashed = (path: string): string => path.replaceAll(sep, '/');
const isBareName = (glob: string): boolean => !glob.replace(/\/$/, '').includes('/');
const literal = (path: string): string => slashed(path).replace(/[*?[\]{}]/g, '\\$&');

/** Adds what each glob means from the top of the project, so that it means the same in a copy and in a follow-up. */
export function resolveHidden(globs: string[], cwd: string, option = '--hide'): string[] {
  const top = repositoryTop(cwd) ?? cwd;
  return globs.flatMap((glob) => {
    compileGlob(option, glob);
    if (isBareName(glob)) return glob;
    const { base, rest } = splitGlob(glob);
    const real = isAbsolute(glob) ? realPathIfThere(base) : undefined;
    const whole = real ? join(real, rest) : glob;
    if (isAbsolute(whole) && isInside(top, whole)) return [glob, `./${slashed(relative(top, whole))}`];
    return cwd === top ? glob : [glob, `./${literal(relative(top, cwd))}/${glob.replace(/^\.?\//, '')}`];
  });
}

function search(root: string, glob: string): string[] {
  if (isBareName(glob)) return searchTree({ root, key: glob, matches: compileGlob('--hide', glob) });
  const { base, rest } = splitGlob(glob);
  const maxDepth = rest.includes('**') ? Infinity : rest.split('/').length;
  const folder = join(root, base.replace(/\\(.)/g, '$1'));
  const found = rest
    ? searchTree({ root: folder, key: rest, matches: compileGlob('--hide', `/${rest}`), maxDepth })
    : [];
  // A name may have brackets in it.
  return [join(root, glob.replace(/\\(.)/g, '$1')), ...found];
}

/** A job keeps both options in its `hide`, where a revealed glob has a `!` before it, as in .gitignore. */
export const asRevealed = (glob: string): string => `!${glob}`;
export const hiddenAmong = (globs: string[] = []): string[] => globs.filter((glob) => !glob.startsWith('!'));
export const revealedAmong = (globs: string[] = []): string[] =>
  globs.flatMap((glob) => (glob.startsWith('!') ? glob.slice(1) : []));

export class HideRule {
  private readonly tests: { root: string; glob: string; matches(path: string): boolean }[];
  private targets: Set<string> | undefined;

  /** A glob is read from each folder and from the top of its project. An absolute path is also taken as it stands. */
  constructor(globs: string[], folders: string[]) {
    const roots = [...new Set(folders.flatMap((folder) => [repositoryTop(folder) ?? folder, folder]))];
    this.tests = hiddenAmong(globs).flatMap((glob) => {
      const matches = compileGlob('--hide', glob);
      return [...(isAbsolute(glob) ? ['/'] : []), ...roots].map((root) => ({ root, glob, matches }));
    });
  }

  /** What is hidden now, and where it leads. It throws a usage error for a tree that is too large to search. */
  existing(): string[] {
    const found = this.tests.flatMap(({ root, glob }) => search(root, glob));
    return [
      ...new Set(
        found.filter((path) => existsSync(path)).flatMap((path) => [resolve(path), realpathSync.native(path)]),
      ),
    ];
  }

  /** The file need not exist, since it may be one of another version. A link is hidden with what it leads to. */
  has(path: string): boolean {
    if (this.tests.length === 0) return false;
    const real = realPathIfThere(path) ?? resolve(path);
    const isNamed = (name: string): boolean =>
      this.tests.some(({ root, matches }) => isAtOrInside(root, name) && matches(slashed(relative(root, name)) || '.'));
    return isNamed(path) || isNamed(real) || foldersUp(real).some((each) => this.linkTargets().has(each));
  }

  /** For a file that the user names by itself. */
  refuse(name: string): void {
    if (this.has(resolvePath(name)))
      throw usageError(
        `${name} is hidden from the agents.`,
        'Leave it out, or take it out of --hide and defaults.hide.',
      );
  }

  private linkTargets(): Set<string> {
    try {
      this.targets ??= new Set(this.existing());
    } catch (error) {
      // The sandbox refuses such a tree. For a call without one, the names decide.
      if (!(error instanceof Refusal)) throw error;
      this.targets = new Set();
    }
    return this.targets;
  }
}
