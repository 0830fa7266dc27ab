// What many commits said and did, and which of them wrote a line.
import { parsePatch, type StructuredPatchHunk } from 'diff';
import { type Git, gitFields, gitOutput, tryGit } from './run';

export interface Dated {
  id: string;
  /** When it was committed, in seconds. */
  time: number;
}

export interface Commit extends Dated {
  /** None for the first commit, and at the edge of a shallow clone. */
  parents: string[];
  message: string;
}

export interface TouchedFile {
  path: string;
  /** Differs from `path` after a rename. */
  oldPath: string;
  added: number;
  removed: number;
}

export interface NumberedLine {
  number: number;
  text: string;
}

/** Some lines, and those that took their place. */
export interface Edit {
  removed: string[];
  added: string[];
}

const COMPARISON = ['-r', '--find-renames', '-l1000', '--ignore-submodules', '--no-ext-diff', '--no-textconv'];
const CHANGED_LINES = [...COMPARISON, '--patch', '--unified=0', '--no-color', '-w'];

const lines = (words: string[]): string => words.map((word) => `${word}\n`).join('');
const seconds = (time: number): number => Math.max(0, Math.floor(time));
const hunksIn = (patch: Buffer): StructuredPatchHunk[] => parsePatch(patch.toString()).flatMap(({ hunks }) => hunks);

/** The ids of those that lead to `head`, newest first and without merges. */
export async function commitsSince(git: Git, head: string, time: number): Promise<string[]> {
  const args = ['rev-list', '--no-merges', `--max-age=${seconds(time)}`, head, '--'];
  return (await gitOutput(git, args, { maxBytes: 2 ** 28 })).toString().split('\n').slice(0, -1);
}

/** `head` and its first parents, newest first. */
export async function mainLineSince(git: Git, head: string, time: number): Promise<Dated[]> {
  const args = ['rev-list', '--first-parent', '--timestamp', `--max-age=${seconds(time)}`, head, '--'];
  const listing = (await gitOutput(git, args, { maxBytes: 2 ** 28 })).toString();
  return [...listing.matchAll(/^(\d+) (\w+)$/gm)].map(([, time, id = '']) => ({ id, time: Number(time) }));
}

/** In the order given, each once. */
export async function readCommits(git: Git, ids: string[]): Promise<Commit[]> {
  if (ids.length === 0) return [];
  const args = ['rev-list', '--no-walk=unsorted', '--encoding=UTF-8', '--format=%x00%H %ct %P%n%B%x00', '--stdin'];
  const records = (await gitFields(git, args, { input: lines(ids) })).filter((_, index) => index % 2 === 1);
  return records.map((record) => {
    const end = record.indexOf('\n');
    const [id = '', time, ...parents] = record.slice(0, end).trim().split(' ');
    return { id, time: Number(time), parents, message: record.slice(end + 1).trim() };
  });
}

/** The commit that each start of an id stands for. Undefined where the clone has none, or several. */
export async function expandIds(git: Git, starts: string[]): Promise<(string | undefined)[]> {
  if (starts.length === 0) return [];
  const input = lines(starts.map((start) => `${start}^{commit}`));
  const answers = (await gitOutput(git, ['cat-file', '--batch-check=%(objectname)'], { input })).toString();
  return answers.split('\n', starts.length).map((answer) => /^[0-9a-f]+$/.exec(answer)?.[0]);
}

/** By commit. A binary file has no lines, and a merge no files. */
export async function touchedFiles(git: Git, ids: string[]): Promise<Map<string, TouchedFile[]>> {
  const touched = new Map(ids.map((id): [string, TouchedFile[]] => [id, []]));
  if (ids.length === 0) return touched;
  const args = ['diff-tree', ...COMPARISON, '--root', '--numstat', '-z', '--stdin'];
  const fields = await gitFields(git, args, { input: lines([...touched.keys()]), maxBytes: 2 ** 28 });
  let files: TouchedFile[] | undefined;
  for (let at = 0; at < fields.length; at++) {
    const [whole, added, removed, name] = /^([\d-]+)\t([\d-]+)\t(.*)$/s.exec(fields[at] ?? '') ?? [];
    if (whole === undefined) {
      files = touched.get(fields[at] ?? '');
      continue;
    }
    const oldPath = name || (fields[++at] ?? '');
    const path = name || (fields[++at] ?? '');
    files?.push({ path, oldPath, added: Number(added) || 0, removed: Number(removed) || 0 });
  }
  return touched;
}

/** Numbered as in the parent. A line that only changed its spacing does not count. */
export async function removedLines(git: Git, id: string, { path, oldPath }: TouchedFile): Promise<NumberedLine[]> {
  const args = ['diff-tree', ...CHANGED_LINES, id, '--', oldPath, path];
  return hunksIn(await gitOutput(git, args)).flatMap(({ oldStart, oldLines, lines }) =>
    lines.slice(0, oldLines).map((line, index) => ({ number: oldStart + index, text: line.slice(1) })),
  );
}

const editOf = ({ lines }: StructuredPatchHunk, context = ''): Edit => {
  const marked = (marks: string): string[] =>
    lines.flatMap((line) => (marks.includes(line[0] ?? '?') ? line.slice(1) : []));
  return { removed: marked(`-${context}`), added: marked(`+${context}`) };
};

/** In all of those files. */
export async function editsIn(git: Git, id: string, files: TouchedFile[]): Promise<Edit[]> {
  const args = ['diff-tree', ...CHANGED_LINES, id, '--', ...files.flatMap(({ oldPath, path }) => [oldPath, path])];
  return hunksIn(await gitOutput(git, args, { maxBytes: 2 ** 28 })).map((hunk) => editOf(hunk));
}

/** The whole file, before the commit and after it. Both are empty if no line changed. */
export async function bothVersions(git: Git, id: string, { path, oldPath }: TouchedFile): Promise<[string, string]> {
  const args = ['diff-tree', ...COMPARISON, '--patch', '--unified=100000000', '--no-color', id, '--', oldPath, path];
  const edits = hunksIn(await gitOutput(git, args, { maxBytes: 2 ** 28 })).map((hunk) => editOf(hunk, ' '));
  return [lines(edits.flatMap(({ removed }) => removed)), lines(edits.flatMap(({ added }) => added))];
}

interface Lines {
  commit: string;
  path: string;
  numbers: number[];
}

/** Whether `older` has one of those lines already, whatever its spacing. False if git cannot tell. */
export async function hasAnyLine(git: Git, older: string, { commit, path, numbers }: Lines): Promise<boolean> {
  const args = ['diff-tree', ...CHANGED_LINES, older, commit, '--', path];
  const { exitCode, overflowed, stdout } = await tryGit(git, args);
  if (exitCode !== 0 || overflowed) return false;
  const written = hunksIn(stdout);
  const isWritten = (number: number): boolean =>
    written.some(({ newStart, newLines }) => number >= newStart && number < newStart + newLines);
  return !numbers.every(isWritten);
}

/**
 * The commits that last wrote those lines of a file at `commit`, whatever their spacing. Null if one is older than `time`,
 * where the search ends.
 */
export async function authorsOfLines(
  git: Git,
  { commit, path, numbers }: Lines,
  time: number,
): Promise<string[] | null> {
  const options = ['--incremental', '-w', '--root', '--no-textconv', '--no-ignore-revs-file'];
  const ranges = numbers.flatMap((number) => ['-L', `${number},${number}`]);
  const args = ['blame', ...options, ...ranges, `--max-age=${seconds(time)}`, commit, '--', path];
  const answer = (await gitOutput(git, args)).toString();
  if (answer.includes('\nboundary\n')) return null;
  return [...new Set(answer.match(/(?<=^|\n)[0-9a-f]{40,64}(?= \d+ \d+ \d+\n)/g))];
}
