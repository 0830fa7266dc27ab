// A vendor's rules see the paths that a command names, and not the files that it comes upon. So where there is something
// to hide, a command runs only if its words show what it will read.
import { readFileSync } from 'node:fs';
import { basename, isAbsolute, relative, sep } from 'node:path';
import { asArray, asObject, asString, parseJson } from '../../core/json';
import { shellQuoted } from '../../core/text';
import { isAtOrInside, isFolder, isInside, realPathIfThere, repositoryTop } from '../../files/folders';
import { secrecyOfName } from '../../secrets/names';
import { SECRET_GLOBS } from './secret-globs';
import { type SimpleCommand, simpleCommands, type Word } from './shell-words';

export interface Hidden {
  /** Real paths in the agent's reach. Some are folders. */
  paths: string[];
  /** In these folders, a file's name decides. */
  unsearched: string[];
  /** Also those that are out of reach. */
  stores: string[];
}

export interface Screen extends Hidden {
  allowCommands: string[];
  /** Those of the agent's workspace. */
  folders: string[];
  /** The names of those that it loads by itself. */
  instructionFiles: string[];
}

export type Screened = { command: string } | { refusal: string };

/** The file of a call's plan that holds its `Screen`. */
export const SCREEN_FILE = 'screen.json';

const names = (text: string): Set<string> => new Set(text.split(' '));

/** They print no file's text. */
const BLIND = names(
  'ls pwd cd echo printf true false test which wc stat du basename dirname mkdir rmdir touch rm find',
);
/** They read the files that they name. */
const NAMING = names('cat head tail nl tac sort uniq cut tr cmp diff sed jq grep egrep fgrep cp mv');
const SEARCHING = names('rg ag ack ugrep');
/** Git commands that read all of the working tree, and take a pathspec. */
const SWEEPING = names('diff diff-files diff-index grep');

const READS_UNNAMED = /^--(?:no-i|unt|rec|der|dir(?!stat)|files0|submodule=d)|^-(?:exec|ok|files0)/;
const RECURSIVE_GREP = /^-\w*[rRd]/;
const VERBOSE = /^-\w*v|^--v/;

export function readScreen(path: string): Screen {
  const saved = asObject(parseJson(readFileSync(path, 'utf8')));
  const list = (key: keyof Screen): string[] => asArray(saved[key]).flatMap((each) => asString(each) ?? []);
  return {
    paths: list('paths'),
    unsearched: list('unsearched'),
    stores: list('stores'),
    allowCommands: list('allowCommands'),
    folders: list('folders'),
    instructionFiles: list('instructionFiles'),
  };
}

export function readsFiles(command: string): boolean {
  const program = basename(command.trim().split(/\s/)[0] ?? '');
  return NAMING.has(program) || SEARCHING.has(program);
}

const slashed = (path: string): string => path.replaceAll(sep, '/');

/** Not `resolve`, which would take `link/..` for the folder that holds the link. */
const from = (folder: string, path: string): string => (isAbsolute(path) ? path : folder + sep + path);

export function isHidden({ paths, stores, unsearched }: Hidden, path: string): boolean {
  const real = realPathIfThere(path);
  if (real === undefined) return false;
  if ([...paths, ...stores].some((each) => isAtOrInside(each, real))) return true;
  const isUnsearched = unsearched.some((folder) => isInside(folder, real));
  return isUnsearched && !isFolder(real) && [path, real].some((name) => secrecyOfName(slashed(name)) !== null);
}

const holdsHidden = ({ paths, unsearched }: Hidden, folder: string): boolean =>
  paths.some((path) => isInside(folder, path)) || unsearched.some((root) => isAtOrInside(root, folder));

/** A path may also follow an option's `=` or a revision's colon. */
function namedSecret(hidden: Hidden, words: Word[], folders: string[]): string | undefined {
  const word = words.find(({ text }) =>
    [text, text.replace(/^-[^=]*=|^[^:]*:(?:\d:)?/, '')].some((path) =>
      folders.some((folder) => isHidden(hidden, from(folder, path))),
    ),
  );
  return word && `${word.text} is secret`;
}

function unexpanded(words: Word[]): string | undefined {
  const word = words.find(({ isPattern }) => isPattern);
  return word && `name the files in place of ${word.text}`;
}

function widening(name: string, words: Word[]): string | undefined {
  const word = words.find(({ text }) => READS_UNNAMED.test(text) || (name === 'grep' && RECURSIVE_GREP.test(text)));
  return word && `${word.text} could read them`;
}

function wholeFolder(hidden: Hidden, program: string, words: Word[], folders: string[]): string | undefined {
  const sources = program === 'cp' || program === 'mv' ? words.slice(0, -1) : words;
  const isRisky = (path: string): boolean =>
    isFolder(path) && (program !== 'mv' || holdsHidden(hidden, realPathIfThere(path) ?? path));
  const word = sources.find(({ text }) => text !== '' && folders.some((folder) => isRisky(from(folder, text))));
  return word && `${word.text} is a folder`;
}

function exclusions({ paths, unsearched }: Hidden, top: string): string[] {
  const isUnsearched = unsearched.some((root) => isAtOrInside(root, top));
  const pathspecs = [
    ...paths
      .filter((path) => isInside(top, path))
      .map((path) => `:(top,exclude,literal)${slashed(relative(top, path))}`),
    ...(isUnsearched ? SECRET_GLOBS.map((glob) => `:(top,exclude,glob,icase)**/${glob}`) : []),
  ];
  // An option that lacks its value would take the first.
  return [...pathspecs.slice(0, 1), ...pathspecs];
}

/** Why the command is refused, or else the arguments to add to it. */
type Ruling = string | string[];

function ruleOnGit(hidden: Hidden, words: Word[], folders: string[]): Ruling {
  const [first, ...rest] = words;
  if (first?.text === '--no-pager') return ruleOnGit(hidden, rest, folders);
  if (first?.text === '-C') {
    const moved = folders.flatMap((folder) => realPathIfThere(from(folder, rest[0]?.text ?? '')) ?? []);
    return unexpanded(rest) ?? ruleOnGit(hidden, rest.slice(1), moved);
  }
  if (!first || first.text === '--version') return [];
  if (first.text.startsWith('-')) return `leave out ${first.text}`;
  const tops = [...new Set(folders.flatMap((folder) => repositoryTop(folder) ?? []))];
  const isSweeping = SWEEPING.has(first.text);
  const refusal =
    unexpanded(words) ??
    namedSecret(hidden, rest, [...folders, ...tops]) ??
    (isSweeping ? widening('git', rest) : undefined);
  if (refusal) return refusal;
  if (first.text === 'status' && rest.some(({ text }) => VERBOSE.test(text))) return 'use git diff';
  if (!isSweeping) return [];
  if (folders.some((folder) => !repositoryTop(folder))) return 'this is no repository';
  return tops.flatMap((top) => exclusions(hidden, top));
}

function ruleOn(screen: Screen, { words, inputs }: SimpleCommand, folders: string[]): Ruling {
  const [first, ...rest] = words;
  const refusal = unexpanded(inputs) ?? namedSecret(screen, inputs, folders);
  if (refusal || !first) return refusal ?? 'it has no program';
  const program = basename(first.text).replace(/^[ef]grep$/, 'grep');
  if (program === 'git') return ruleOnGit(screen, rest, folders);
  if (program === 'cd')
    return unexpanded(rest) ?? (rest.length === 1 && rest[0]?.text !== '-' ? [] : 'name one folder');
  if (BLIND.has(program)) return widening(program, rest) ?? [];
  if (NAMING.has(program))
    return (
      widening(program, rest) ??
      unexpanded(rest) ??
      namedSecret(screen, rest, folders) ??
      wholeFolder(screen, program, rest, folders) ??
      []
    );
  const said = `${words.map(({ text }) => text).join(' ')} `;
  const isAllowed = screen.allowCommands.some((allowed) => {
    const own = simpleCommands(allowed)?.[0]?.words.map(({ text }) => text) ?? [allowed];
    return said.startsWith(`${own.join(' ')} `);
  });
  return isAllowed && !SEARCHING.has(program) ? [] : `${program} could read them`;
}

const refused = (cause: string): Screened => ({
  refusal: `Not run, because secret files are kept from you: ${cause}. Read and search with your own tools.`,
});

/** The command as it may run: `git diff` and `git grep` leave the secrets out. */
export function screenCommand(screen: Screen, line: string, cwd: string): Screened {
  const commands = simpleCommands(line);
  if (!commands) return refused('use plain words, without variables, substitutions or parentheses');
  // A `cd` may fail or be skipped, so each folder stays possible.
  const folders = [cwd];
  let [command, copied] = ['', 0];
  for (const each of commands) {
    const ruling = ruleOn(screen, each, folders);
    if (typeof ruling === 'string') return refused(ruling);
    const [program, target] = each.words;
    if (program?.text === 'cd' && target) {
      const entered = folders.flatMap((folder) => realPathIfThere(from(folder, target.text)) ?? []);
      folders.push(...entered.filter((folder) => !folders.includes(folder)));
    }
    const end = each.words.at(-1)?.end ?? copied;
    command += [line.slice(copied, end), ...ruling.map(shellQuoted)].join(' ');
    copied = end;
  }
  return { command: command + line.slice(copied) };
}
