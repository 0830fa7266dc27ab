import { parsePatch, type StructuredPatch } from 'diff';
import { quotedPath } from '../../../core/text';
import type { FileChange } from './change';

export interface ParsedDiff {
  files: FileChange[];
  binaries: string[];
}

export const NEW_FILE = 'new file';
export const DELETED = 'deleted';
export const SYMBOLIC_LINK = 'symbolic link';

const NO_FILE = '/dev/null';
const MODE_NAMES: Record<string, string> = { 100755: 'executable', 120000: SYMBOLIC_LINK, 160000: 'submodule' };
/** The letters of `diff.mnemonicPrefix` as well as git's usual two. */
const GIT_PREFIX = /^[abciow]\//;

// No pattern here uses the `m` flag, which would also see a line start after a CR or U+2028 inside a file's text.
const OTHER_PREFIXES = /(?<=^|\n)diff --git (?:("?)([^\n]+) \1\2|("?)[ciow]\/([^\n]+) \3[ciow]\/\4)(?=\n)/g;
const REPEATED_NAMES = /(?<=^|\n)(diff --git "?a\/[^\n]*\n(?:(?!diff )[a-z][^\n]*\n)*)--- [^\n]*\n\+\+\+ [^\n]*\n/g;

const GIT_HEADER = /(?<=^|\n)diff --git [^\n]*\n(?:(?!diff )[a-z][^\n]*\n)*/g;

/** Leaves `diff --git a/… b/…` as the one source of a name: the parser trims those on the `---` and `+++` lines. */
function withPlainHeaders(text: string): string {
  return text
    .replace(OTHER_PREFIXES, (_line, ...groups: (string | undefined)[]) => {
      const [quote, name] = groups[1] === undefined ? groups.slice(2) : groups;
      return `diff --git ${quote}a/${name} ${quote}b/${name}`;
    })
    .replace(REPEATED_NAMES, '$1\n\n')
    .replaceAll('\nGIT binary patch\n', '\nBinary files differ\n');
}

const withoutTopFolder = (name: string): string => name.slice(name.indexOf('/') + 1);

/** Drops the `a/` and `b/`, or the two folders that `diff -r` compared. */
export function stripPrefixes(oldName: string, newName: string): [oldPath: string, path: string] {
  const [from, to] = [oldName === NO_FILE ? newName : oldName, newName === NO_FILE ? oldName : newName];
  const lettered = GIT_PREFIX.test(from) && GIT_PREFIX.test(to);
  const twoFolders = from.includes('/') && to.includes('/') && withoutTopFolder(from) === withoutTopFolder(to);
  const prefixed = oldName !== newName && (lettered || (from !== to && twoFolders));
  const clean = (name: string): string => (prefixed ? withoutTopFolder(name) : name).replace(/^\.\//, '');
  return [clean(from), clean(to)];
}

function lineEndNote({ hunks }: StructuredPatch): string | false {
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const [before, after] = ['-', '+'].map((sign) => {
    const side = lines.filter((line) => line.startsWith(sign));
    return side.length ? (side.some((line) => line.endsWith('\r')) ? 'CRLF' : 'LF') : null;
  });
  return Boolean(before && after) && before !== after && `line ends go from ${before} to ${after}`;
}

function toFileChange(patch: StructuredPatch, oldPath: string, path: string): FileChange {
  const { oldMode, newMode } = patch;
  const deleted = patch.isDelete || patch.newFileName === NO_FILE;
  const notes = [
    (patch.isCreate || patch.oldFileName === NO_FILE) && NEW_FILE,
    deleted && DELETED,
    patch.isRename && `renamed from ${quotedPath(oldPath)}`,
    patch.isCopy && `copied from ${quotedPath(oldPath)}`,
    oldMode && newMode ? `mode goes from ${oldMode} to ${newMode}` : MODE_NAMES[newMode ?? oldMode ?? ''],
    lineEndNote(patch),
  ].flatMap((note) => note || []);
  // An editor may have trimmed the space that marks a blank line as unchanged.
  const hunks = patch.hunks.map(({ newStart, lines }) => ({
    start: newStart,
    lines: lines.map((line) => line || ' '),
  }));
  if (hunks.some(({ start }) => Number.isNaN(start))) throw new Error(`a hunk of ${path} has no line numbers`);
  if (!hunks.length && !notes.length) throw new Error(`${path} has a header and no change`);
  return {
    path,
    notes,
    hunks,
    content: deleted ? '' : null,
    ...((patch.isRename || patch.isCopy) && { renamedFrom: oldPath }),
  };
}

/** Reads a unified diff, git's or another tool's. Throws if it is damaged. */
export function parseDiff(text: string): ParsedDiff {
  const parsed: ParsedDiff = { files: [], binaries: [] };
  const headers = text.matchAll(GIT_HEADER);
  for (const patch of parsePatch(withPlainHeaders(text))) {
    const header: string = (patch.isGit && headers.next().value?.[0]) || '';
    const [, from, to] = /\nindex (\w+)\.\.(\w+)/.exec(header) ?? [];
    if (patch.oldFileName === undefined || patch.newFileName === undefined) {
      if (patch.isGit || patch.hunks.length) throw new Error('a change does not name its file');
      continue;
    }
    const [oldPath, path] = stripPrefixes(patch.oldFileName, patch.newFileName);
    if (patch.isBinary) parsed.binaries.push(path);
    else parsed.files.push({ ...toFileChange(patch, oldPath, path), ...(from && to && { blobs: [from, to] }) });
  }
  return parsed;
}
