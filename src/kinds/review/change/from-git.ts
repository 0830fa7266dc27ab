import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { listTracked, listUntracked, readPatch } from '../../../git/diff';
import type { Git } from '../../../git/git';
import { withTemporaryObjects, withUpstream } from '../../../git/upstream';
import type { Range } from './change';
import { type Change, type FileChange, MAX_CHANGE_BYTES, tooLargeToReview } from './change';
import { concealedAmong } from './concealed';
import { readWorkingFile } from './contents';
import { pack } from './pack';
import { NEW_FILE, parseDiff, SYMBOLIC_LINK } from './parse-diff';
import { PART_BYTES, unshownDeletion } from './parts';
import type { FileRules } from './skip';
import { OUTSIDE_PATHS } from './skip';
import { survey, type TextFile } from './survey';

/** Windows allows 32,767 characters on a command line. */
const PATHS_PER_COMMAND_LENGTH = 24_000;

const totalSize = (files: TextFile[]): number => files.reduce((total, { size }) => total + size, 0);

const endsOf = ({ from, to, tree }: Range): Parameters<typeof listTracked>[1] => ({
  from,
  to: tree ? { kind: 'tree', id: tree } : to,
});

/** Null if the diff is larger than `room`. */
async function trackedChanges(git: Git, range: Range, files: TextFile[], room: number): Promise<FileChange[] | null> {
  const changes: FileChange[] = [];
  for (const batch of pack(files, ({ path, oldPath }) => path.length + oldPath.length + 6, PATHS_PER_COMMAND_LENGTH)) {
    const paths = new Set(batch.flatMap(({ path, oldPath }) => [oldPath, path]));
    const patch = await readPatch(git, endsOf(range), [...paths], room);
    if (!patch) return null;
    room -= patch.length;
    const contents = new Map(batch.map(({ path, content }) => [path, content]));
    for (const change of parseDiff(patch.toString()).files) {
      // The name of a file that became a folder also matches all that is in the folder.
      if (paths.has(change.path))
        changes.push({ ...change, content: change.content ?? contents.get(change.path) ?? null });
    }
  }
  return changes;
}

/** Made here, because git shows an untracked file only after writing it to the index. */
function untrackedChange(root: string, { path, content }: TextFile): FileChange {
  if (path.endsWith('/')) return { path: path.slice(0, -1), notes: ['new nested repository'], hunks: [], content };
  const text = content ?? readWorkingFile(join(root, path), MAX_CHANGE_BYTES).bytes.toString();
  const lines = text.replace(/\n$/, '').split('\n');
  return {
    path,
    notes: lstatSync(join(root, path)).isSymbolicLink() ? [NEW_FILE, SYMBOLIC_LINK] : [NEW_FILE],
    hunks: text ? [{ start: 1, lines: lines.map((line) => `+${line}`) }] : [],
    content: text,
  };
}

export async function changeFromGit(git: Git, range: Range, rules: FileRules): Promise<Change> {
  const { description, to: version, upstream = [] } = range;
  if (upstream.length > 0)
    return withTemporaryObjects(git, async (merging) => {
      let { from } = range;
      for (const { base, theirs } of upstream) from = await withUpstream(merging, from, base, theirs);
      return changeFromGit(merging, { ...range, from, upstream: [] }, rules);
    });
  const isOnDisk = version.kind === 'working-tree';
  const lists = await Promise.all([listTracked(git, endsOf(range)), isOnDisk && !range.tree ? listUntracked(git) : []]);
  const { skipRule, secrets } = rules;
  const sources = lists
    .flat()
    .flatMap((entry) => (entry.oldPath === entry.path ? [] : { ...entry, path: entry.oldPath }));
  const concealed = await concealedAmong(git, isOnDisk ? sources : []);
  const isHidden = (path: string): boolean =>
    concealed.has(path) || secrets.whyByName(join(git.directory, path)) !== null;
  const entries = lists
    .flat()
    .filter(({ path }) => !range.whole || skipRule(path) !== OUTSIDE_PATHS)
    // As a rename, it would show lines that only the hidden file had.
    .map((entry): typeof entry =>
      entry.oldPath !== entry.path && isHidden(entry.oldPath)
        ? { ...entry, oldPath: entry.path, status: 'added' }
        : entry,
    );
  const { files, ...rest } = await survey(git, entries, rules, version);
  const isBulkDeletion = ({ status, size }: TextFile): boolean => status === 'deleted' && size > PART_BYTES;

  const untracked = files.filter(({ status }) => status === 'untracked');
  const tracked = files.filter((file) => file.status !== 'untracked' && !isBulkDeletion(file));
  const room = MAX_CHANGE_BYTES - totalSize(untracked);
  // A file that comes or goes whole has a diff of at least its size, so there is no need to wait for git.
  const least = totalSize(tracked.filter(({ status }) => status === 'added' || status === 'deleted'));
  const changes = least > room ? null : await trackedChanges(git, range, tracked, room);
  if (!changes) throw tooLargeToReview(files);

  const all = [
    ...changes,
    ...files.filter(isBulkDeletion).map(({ path }) => unshownDeletion(path)),
    ...untracked.map((file) => untrackedChange(git.directory, file)),
  ];
  const asTheyStand = (file: FileChange): FileChange => ({
    ...file,
    notes: file.notes.filter((note) => note !== NEW_FILE),
  });
  return { description, root: git.directory, version, files: range.whole ? all.map(asTheyStand) : all, ...rest };
}
