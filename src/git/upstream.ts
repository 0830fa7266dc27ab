// What a tree would be with others' work merged in. No merge driver or filter runs, and old git can do it.
import { dirname, join, resolve } from 'node:path';
import { Scope } from '../process/scope';
import { stepsTo } from './layout';
import { readBlobs } from './objects';
import { type Git, gitFailure, gitOutput, tryGit } from './run';

interface Entry {
  mode: string;
  id: string;
}

/** Paths are in Latin-1, which keeps the bytes of any name. */
interface Edit {
  oldPath: string;
  path: string;
  before: Entry | null;
  after: Entry | null;
}

const OWN_INDEX = ['core.splitIndex', 'core.sparseCheckout', 'index.sparse'].flatMap((key) => ['-c', `${key}=false`]);
const MAX_BYTES = 2 ** 30;

const line = async (git: Git, args: string[], input?: Buffer): Promise<string> =>
  (await gitOutput(git, args, { input })).toString().replace(/\n$/, '');

const entryOf = (mode = '', id = ''): Entry | null => (/^0+$/.test(mode) ? null : { mode, id });

async function editsBetween(git: Git, from: string, to: string): Promise<Edit[]> {
  const args = (renames: string): string[] => ['diff-tree', '-r', '-z', '--no-abbrev', renames, from, to, '--'];
  const renamed = await tryGit(git, args('-M'), { maxBytes: MAX_BYTES });
  // A partial clone may lack the contents by which a rename is told.
  const output = renamed.exitCode === 0 ? renamed.stdout : await gitOutput(git, args('--no-renames'));
  const fields = output.toString('latin1').split('\0').slice(0, -1);
  const edits: Edit[] = [];
  for (let at = 0; at < fields.length; ) {
    const [oldMode, newMode, oldId, newId, status = ''] = (fields[at++] ?? '').slice(1).split(' ');
    const oldPath = fields[at++] ?? '';
    const path = status.startsWith('R') ? (fields[at++] ?? '') : oldPath;
    edits.push({ oldPath, path, before: entryOf(oldMode, oldId), after: entryOf(newMode, newId) });
  }
  return edits;
}

const isFile = ({ mode }: Entry): boolean => mode.startsWith('100');

async function mergeEntry(git: Git, scope: Scope, base: Entry | null, ours: Entry, theirs: Entry): Promise<Entry> {
  if (!base) return ours;
  const isUntouched = ours.id === base.id && ours.mode === base.mode;
  if (isUntouched || ![base, ours, theirs].every(isFile)) return isUntouched ? theirs : ours;
  const mode = ours.mode === base.mode ? theirs.mode : ours.mode;
  if (ours.id === base.id) return { mode, id: theirs.id };
  if (theirs.id === base.id || theirs.id === ours.id) return { mode, id: ours.id };
  const texts = await readBlobs(git, [ours.id, base.id, theirs.id]);
  const paths = texts.flatMap((text, at) => (text ? scope.write(String(at), text) : []));
  if (paths.length < texts.length) return ours;
  const merged = await tryGit(git, ['merge-file', '--stdout', '--ours', ...paths], { maxBytes: MAX_BYTES });
  if (merged.exitCode === null) throw gitFailure(merged);
  // Git refuses to merge a binary file.
  if (merged.exitCode !== 0) return ours;
  return { mode, id: await line(git, ['hash-object', '-w', '--no-filters', '--stdin'], merged.stdout) };
}

/** As `update-index --index-info` reads them, removals first. */
async function mergedEntries(git: Git, scope: Scope, own: Edit[], others: Edit[]): Promise<string[]> {
  const ownEdits = new Map(own.map((edit) => [edit.oldPath, edit]));
  const ownFiles = new Set(own.flatMap(({ path, after }) => (after ? path : [])));
  const ownPlaces = new Set([...ownFiles].flatMap(stepsTo));
  const isTaken = (path: string): boolean => ownPlaces.has(path) || stepsTo(path).some((step) => ownFiles.has(step));
  const [removed, written]: [string[], string[]] = [[], []];
  for (const { oldPath, path, before, after } of others) {
    const edit = before ? ownEdits.get(oldPath) : undefined;
    const [ours, ourPath] = edit ? [edit.after, edit.path] : [before, oldPath];
    const remove = ({ id }: Entry): number => removed.push(`0 ${id}\t${ourPath}`);
    const write = ({ mode, id }: Entry, to: string): number => written.push(`${mode} ${id}\t${to}`);
    if (!after) {
      if (ours && !edit) remove(ours);
    } else if (!before) {
      if (!isTaken(path)) write(after, path);
    } else if (ours) {
      const isMoved = path !== oldPath && ourPath === oldPath && !isTaken(path);
      if (isMoved) remove(ours);
      write(await mergeEntry(git, scope, before, ours, after), isMoved ? path : ourPath);
    }
  }
  return [...removed, ...written];
}

/**
 * The id of `tree` with the changes from `base` to `theirs` merged in. Where they conflict, `tree` wins.
 * Objects are written, so `git` must have a GIT_OBJECT_DIRECTORY of its own, as `withTemporaryObjects` gives it.
 */
export async function withUpstream(git: Git, tree: string, base: string, theirs: string): Promise<string> {
  if (!git.env?.GIT_OBJECT_DIRECTORY) throw new Error("A merge must not write among the user's objects.");
  const scope = new Scope();
  try {
    const [own, others] = await Promise.all([editsBetween(git, base, tree), editsBetween(git, base, theirs)]);
    const entries = await mergedEntries(git, scope, own, others);
    const indexed = { ...git, env: { ...git.env, GIT_INDEX_FILE: join(dirname(scope.write('.keep', '')), 'index') } };
    await gitOutput(indexed, [...OWN_INDEX, 'read-tree', tree]);
    const input = Buffer.from(entries.map((entry) => `${entry}\0`).join(''), 'latin1');
    await gitOutput(indexed, [...OWN_INDEX, 'update-index', '-z', '--index-info'], { input });
    return await line(indexed, [...OWN_INDEX, 'write-tree', '--missing-ok']);
  } finally {
    scope.close();
  }
}

/** Gives `use` a git that reads all that `git` can, and writes its objects to a folder that goes afterwards. */
export async function withTemporaryObjects<Result>(git: Git, use: (git: Git) => Promise<Result>): Promise<Result> {
  const objects = resolve(git.directory, await line(git, ['rev-parse', '--git-path', 'objects']));
  const scope = new Scope();
  try {
    const folder = dirname(dirname(scope.write('objects/info/alternates', `${objects}\n`)));
    return await use({ ...git, env: { ...git.env, GIT_OBJECT_DIRECTORY: folder } });
  } finally {
    scope.close();
  }
}
