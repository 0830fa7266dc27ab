// The one definition of a secret file, for prompts, agents' tools, the sandbox and pages.
import { existsSync, lstatSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { Refusal } from '../core/errors';
import { oncePer } from '../core/once';
import { oneLine, quotedPath } from '../core/text';
import { homeFolder, isAtOrInside, isFolder, listFolder, realPathIfThere, repositoryTop } from '../files/folders';
import { readOpening } from '../files/opening';
import { isUnsearched, searchTree } from '../files/search';
import { mayNamePrograms } from '../git/config-files';
import { filesUnderFilters, listGitConfig } from '../git/sync';
import { normalEnv } from '../process/environment';
import { hidingFilters } from './filters';
import { HideRule, revealedAmong } from './hide-rule';
import { holdsKey, isNoSecret, secrecyOfName } from './names';
import { recently } from './recent';
import { credentialStores } from './stores';

export const HIDDEN = 'hidden';
export const SECRET_FILE = 'secret file';
const FILTERED = 'under a git filter';

const KEY_BYTES = 64 * 1024;

const slashed = (path: string): string => path.replaceAll(sep, '/');

const entriesOf = (folder: string): string[] => listFolder(folder).map(({ name }) => join(folder, name));

function isLinkOnDisk(path: string): boolean {
  try {
    return Boolean(lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink());
  } catch {
    return false;
  }
}

function hasSecretName(path: string): boolean {
  const secrecy = secrecyOfName(slashed(path));
  // A folder called `.env` is Python's environment.
  if (secrecy === null || isFolder(path)) return false;
  return secrecy === 'secret' || holdsKey(slashed(path), readOpening(path, KEY_BYTES));
}

/** What a search of one project finds by name, with every link and nested repository in it. It may throw a usage error. */
const candidatesIn = (root: string): string[] =>
  searchTree({
    root,
    key: 'secrets 1',
    withLinks: true,
    matches: (path, isAFolder) => path.endsWith('/.git') || (!isAFolder && secrecyOfName(path) !== null),
  });

/** Undefined for a tree that is too large, as a home folder is taken to be. */
const searched = recently((root: string): string[] | undefined => {
  if (isAtOrInside(root, homeFolder(process.env)) && !existsSync(join(root, '.git'))) return undefined;
  try {
    return candidatesIn(root);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
});

const repositoriesAmong = (paths: string[]): string[] =>
  paths.flatMap((path) => (path.endsWith(`${sep}.git`) ? dirname(path) : []));

/** The submodules and other repositories inside a project. They come from the search for secrets, at no further cost. */
export const nestedRepositories = (root: string): string[] =>
  repositoriesAmong(searched(root) ?? []).filter((top) => top !== root);

function filteredIn(top: string): string[] {
  const place = { cwd: top, env: normalEnv() };
  const filters = existsSync(join(top, '.git')) && mayNamePrograms(place) ? hidingFilters(listGitConfig(place)) : [];
  if (filters.length === 0) return [];
  const keys = join(top, '.git', 'git-crypt', 'keys');
  return [...filesUnderFilters(filters, place).map((path) => join(top, path)), ...entriesOf(keys)];
}

export const keptBackLine = (names: string[]): string =>
  `Kept back as secret: ${oneLine(names.map(quotedPath).join(', '), 300)}. For a test fixture, add --reveal GLOB.`;

export interface FoundSecrets {
  /** Real paths that exist. One that `--hide` names may be a folder. */
  paths: string[];
  /** The projects that were too large to search. Of those, only the top folder's own secrets are among the paths. */
  unsearched: string[];
  /** The folders that links in the projects lead to. */
  linked: string[];
}

export class SecretFiles {
  private readonly roots: string[];
  private readonly hidden: HideRule;
  private readonly revealed: HideRule;
  private readonly filtered = new Map<string, Set<string>>();
  private readonly topOf = oncePer(repositoryTop);
  private readonly realFolder = oncePer((folder: string) => realPathIfThere(folder) ?? resolve(folder));
  private readonly candidates = oncePer((root: string) => {
    const found = searched(root);
    return found && new Set(found);
  });
  private linkTargets: Set<string> | undefined;
  private stores: string[] | undefined;
  private found: FoundSecrets | undefined;

  /** `globs` are a job's `hide`. Each folder stands for the whole of its repository. */
  constructor(globs: string[] | undefined, folders: string[]) {
    this.roots = [...new Set(folders.map((folder) => repositoryTop(folder) ?? folder))];
    this.hidden = new HideRule(globs ?? [], folders);
    this.revealed = new HideRule(revealedAmong(globs), folders);
  }

  /** Why the file on disk is kept back, or null. A link is judged with what it leads to. */
  why(path: string): string | null {
    const named = this.whyByName(path);
    if (named || path.includes('\0') || this.isRevealed(path)) return named;
    const real = this.realPath(path);
    if ((real !== path && hasSecretName(real)) || this.isInStore(real)) return SECRET_FILE;
    if (this.isFiltered(real)) return FILTERED;
    return null;
  }

  /** For a file that need not exist, since it may be one of another version. */
  whyByName(path: string): string | null {
    if (path.includes('\0')) return null;
    if (this.hidden.has(path)) return HIDDEN;
    if (this.isRevealed(path)) return null;
    return hasSecretName(path) || this.isLinkedTo(path) ? SECRET_FILE : null;
  }

  has(path: string): boolean {
    return this.why(path) !== null;
  }

  /** By `--hide`. */
  isHidden(path: string): boolean {
    return !path.includes('\0') && this.hidden.has(path);
  }

  isRevealed(path: string): boolean {
    return this.revealed.has(path);
  }

  /** For a file that the user names by itself, which only `--hide` keeps back. */
  refuseIfHidden(name: string): void {
    this.hidden.refuse(name);
  }

  /** All that lies in the projects now, or that a link in them leads to. */
  existing(): FoundSecrets {
    if (this.found) return this.found;
    const unsearched: string[] = [];
    const candidates = this.roots.flatMap((root) => {
      const found = searched(root);
      if (!found) unsearched.push(root);
      return found ?? entriesOf(root);
    });
    const nested = repositoriesAmong(candidates);
    const own = [
      ...candidates.filter((path) => {
        const real = realPathIfThere(path);
        if (real === undefined || real === path) return real && hasSecretName(path);
        return hasSecretName(real) || this.isInStore(real) || (hasSecretName(path) && !isNoSecret(slashed(real)));
      }),
      ...[...new Set([...this.roots, ...nested])].flatMap((top) => [...this.filteredUnder(top)]),
    ].filter((path) => !this.isRevealed(path));
    const paths = [...own, ...this.hidden.existing()].flatMap((path) => realPathIfThere(path) ?? []);
    const linked = candidates.filter(isFolder).flatMap((path) => realPathIfThere(path) ?? []);
    this.found = { paths: [...new Set(paths)], unsearched, linked };
    return this.found;
  }

  /** The files and links that have a secret's name, by that name. */
  withSecretNames(): string[] {
    return this.roots
      .flatMap((root) => searched(root) ?? entriesOf(root))
      .filter((path) => hasSecretName(path) && !this.isRevealed(path));
  }

  /** `.env` may be a link to a file with any name. */
  private isLinkedTo(path: string): boolean {
    if (this.linkTargets === undefined) {
      const links = this.withSecretNames().filter((name) => realPathIfThere(name) !== name);
      const targets = links.flatMap((name) => realPathIfThere(name) ?? []);
      this.linkTargets = new Set(targets.filter((target) => !isNoSecret(slashed(target))));
    }
    return this.linkTargets.has(path);
  }

  /** The search has seen every link where it went, which spares a look at each of a repository's files. */
  isLink(path: string): boolean {
    const root = this.roots.find((each) => path.startsWith(each + sep));
    const found = root === undefined ? undefined : this.candidates(root);
    return (!found || found.has(path) || isUnsearched(path)) && isLinkOnDisk(path);
  }

  /** A repository has many files to a folder, and few links. */
  private realPath(path: string): string {
    const folder = dirname(path);
    const real = this.realFolder(folder);
    const inFolder = real === folder ? path : join(real, basename(path));
    return (this.isLink(inFolder) && realPathIfThere(inFolder)) || inFolder;
  }

  private isInStore(real: string): boolean {
    this.stores ??= credentialStores({ cwd: this.roots[0] ?? '/', env: normalEnv() }, {});
    return this.stores.some((store) => real.startsWith(store) && isAtOrInside(store, real));
  }

  private isFiltered(real: string): boolean {
    const top = this.topOf(dirname(real));
    return top !== undefined && this.filteredUnder(top).has(real);
  }

  private filteredUnder(top: string): Set<string> {
    const files = this.filtered.get(top) ?? new Set(filteredIn(top));
    this.filtered.set(top, files);
    return files;
  }
}
