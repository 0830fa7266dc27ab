// What differs between a commit and a later commit, the index or the working tree.
import { SUBMODULE_MODE } from './layout';
import { listModified } from './listing';
import { type Git, gitFailure, gitFields, tryGit } from './run';

interface Range {
  from: string;
  to: { kind: 'commit' | 'tree'; id: string } | { kind: 'index' | 'working-tree' | 'diff' };
}

export interface ChangedFile {
  path: string;
  /** Differs from `path` after a rename. */
  oldPath: string;
  status: 'added' | 'changed' | 'deleted' | 'conflicted' | 'submodule' | 'untracked';
  /** Holds the new version, or the last one of a deleted file. Null if only the working tree has it. */
  blob: string | null;
}

// `dirty` overrides a .gitmodules that hides a submodule, and keeps git from starting another git inside it.
const COMPARISON = ['--find-renames', '-l1000', '--ignore-submodules=dirty', '--no-ext-diff', '--no-textconv'];
// `--text`, because the binaries are already out, and a .gitattributes must not add to them.
const PATCH = ['--patch', '--text', '--unified=5', '--indent-heuristic', '--no-color'];
const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', U: 'conflicted' };

/** The command that compares the two ends of a range. Paths may follow. */
function diffCommand({ from, to }: Range, options: string[]): string[] {
  if ('id' in to) return ['diff-tree', '-r', ...COMPARISON, ...options, from, to.id, '--'];
  const staged = to.kind === 'index' ? ['--cached', '--ita-invisible-in-index'] : [];
  return ['diff-index', ...staged, ...COMPARISON, ...options, from, '--'];
}

function parseEntries(fields: string[]): ChangedFile[] {
  const entries: ChangedFile[] = [];
  for (let at = 0; at < fields.length; ) {
    const [oldMode, newMode, oldBlob = '', newBlob = '', letter = ''] = (fields[at++] ?? '').slice(1).split(' ');
    const oldPath = fields[at++] ?? '';
    const path = letter.startsWith('R') ? (fields[at++] ?? '') : oldPath;
    const [mode, blob] = letter === 'D' ? [oldMode, oldBlob] : [newMode, newBlob];
    const status = mode === SUBMODULE_MODE ? 'submodule' : (STATUSES[letter] ?? 'changed');
    entries.push({ path, oldPath, status, blob: /^0+$/.test(blob) ? null : blob });
  }
  return entries;
}

const listEntries = async (git: Git, range: Range, ...options: string[]): Promise<ChangedFile[]> =>
  parseEntries(await gitFields(git, diffCommand(range, ['--raw', '--no-abbrev', '-z', ...options])));

/** While it looks for renames, git gives ids to files on disk without storing them. */
async function withStoredBlobs(git: Git, range: Range, entries: ChangedFile[]): Promise<ChangedFile[]> {
  if (!entries.some(({ status, path, oldPath }) => status === 'deleted' || path !== oldPath)) return entries;
  const stored = new Map((await listEntries(git, range, '--no-renames')).map(({ path, blob }) => [path, blob]));
  return entries.map((entry) => ({ ...entry, blob: stored.get(entry.path) ?? null }));
}

export async function listTracked(git: Git, range: Range): Promise<ChangedFile[]> {
  const listed = await listEntries(git, range);
  if (range.to.kind !== 'working-tree') return listed;
  const entries = await withStoredBlobs(git, range, listed);
  if (entries.every(({ blob }) => blob)) return entries;
  // With the index left unrefreshed, a file that was only touched is listed too.
  const lists = await Promise.all([
    listModified(git),
    gitFields(git, diffCommand({ ...range, to: { kind: 'index' } }, ['--name-only', '-z'])),
  ]);
  const changed = new Set(lists.flat());
  return entries.filter(({ path, blob, status }) => blob || status === 'submodule' || changed.has(path));
}

export async function listUntracked(git: Git): Promise<ChangedFile[]> {
  const paths = await gitFields(git, ['ls-files', '--others', '--exclude-standard', '-z']);
  return paths.map((path) => ({ path, oldPath: path, status: 'untracked', blob: null }));
}

/** What the index has beyond `from`, as `update-index --index-info` reads it. */
export async function listStaged(git: Git, from: string): Promise<string[]> {
  const options = ['--cached', '--ita-invisible-in-index', '--no-renames', '--raw', '--no-abbrev', '-z'];
  const fields = await gitFields(git, ['diff-index', ...options, from, '--']);
  return fields.flatMap((field, at) => {
    const [, mode, , blob] = field.split(' ');
    return at % 2 === 0 ? `${mode} ${blob}\t${fields[at + 1]}` : [];
  });
}

/** Null if it is larger than `maxBytes`. */
export async function readPatch(git: Git, range: Range, paths: string[], maxBytes: number): Promise<Buffer | null> {
  const result = await tryGit(git, [...diffCommand(range, PATCH), ...paths], { maxBytes });
  if (result.overflowed) return null;
  if (result.exitCode !== 0) throw gitFailure(result);
  return result.stdout;
}
