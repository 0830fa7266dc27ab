import { posix, relative, resolve, sep } from 'node:path';
import { compileGlob } from '../../../files/glob';
import type { SecretFiles } from '../../../secrets/files';
import type { ReviewSpec } from '../saved';

/** Why a path is left out by its name alone, or null. */
export type SkipRule = (path: string) => string | null;

export interface FileRules {
  skipRule: SkipRule;
  secrets: SecretFiles;
}

export const BINARY = 'binary';

// Exact names, so that calling a script `x.lock` does not hide it.
const LOCKFILES = new Set(
  `.terraform.lock.hcl bun.lock Cargo.lock Cartfile.resolved composer.lock conan.lock deno.lock flake.lock Gemfile.lock
  go.sum go.work.sum Gopkg.lock gradle.lockfile mix.lock npm-shrinkwrap.json package-lock.json Package.resolved
  packages.lock.json pdm.lock Pipfile.lock pixi.lock pnpm-lock.yaml Podfile.lock poetry.lock pubspec.lock renv.lock
  uv.lock yarn.lock`.split(/\s+/),
);

type Scope = NonNullable<ReviewSpec['scope']>;

export const OUTSIDE_PATHS = 'outside --path';

/** Why the user has left a path out, or null. */
export function createScopeRule({ paths, excludes }: Scope): SkipRule {
  const wanted = paths.map((glob) => compileGlob('--path', glob));
  const unwanted = excludes.map((glob) => ({ glob, matches: compileGlob('--exclude', glob) }));
  return (path) => {
    if (wanted.length > 0 && !wanted.some((matches) => matches(path))) return OUTSIDE_PATHS;
    const glob = unwanted.find(({ matches }) => matches(path))?.glob;
    return glob === undefined ? null : `excluded by ${glob}`;
  };
}

export function createSkipRule(scope: Scope): SkipRule {
  const scopeRule = createScopeRule(scope);
  return (path) => scopeRule(path) ?? (LOCKFILES.has(posix.basename(path)) ? 'lockfile' : null);
}

/** A glob is read from the top and, as people type paths, from the working directory. `./` means only the latter. */
export function globsFromRoot(glob: string, root: string, cwd: string): string[] {
  const here = relative(root, resolve(cwd, glob.trim())).split(sep).join('/');
  const fromHere = here === '' ? '**' : `/${here}`;
  if (!glob.trim() || glob.startsWith('!')) return [glob];
  return /^\.\.?(?:[\\/]|$)/.test(glob) ? [fromHere] : [...new Set([glob, fromHere])];
}
