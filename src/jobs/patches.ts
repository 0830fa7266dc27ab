import { join } from 'node:path';
import { FOOTPRINTS } from '../agents/index';
import { checkNesting } from '../call/nesting';
import { usageError } from '../core/errors';
import { normalName, oneLine, shellQuoted } from '../core/text';
import { isAtOrInside, realPathIfThere } from '../files/folders';
import { resolvePath } from '../files/paths';
import { applyChanges, conflict, touchedPaths } from '../git/apply';
import { openRepository } from '../git/git';
import { listGitConfig } from '../git/sync';
import type { Patch } from '../kinds/kind';
import { resolveDirectory } from '../kinds/shared/preparation';
import { noteApplied } from '../runs/applied';
import { runFolder } from '../runs/folder';
import { listHeaders, resolveId } from '../runs/header';
import { findProtection, hasProtectedName } from '../sandbox/protected-paths';
import { makesPatches } from './kinds';
import { openRun } from './open';

/** `last` is the newest run that makes patches, so that a question in between does not hide it. */
export async function openPatch(given: string, seat: string | undefined): Promise<Patch & { id: string }> {
  if (normalName(given) === 'last' && !listHeaders().some(makesPatches))
    throw usageError(
      'There is no attempt among the saved runs, and so no patch.',
      '`cli-agents attempt` or `fix` makes one.',
    );
  const id = resolveId(given, makesPatches);
  const { kind, run } = await openRun(id);
  if (!kind.patches)
    throw usageError(
      `The run ${id} is of the kind ${kind.name}, which makes no patch.`,
      'Name a run of `cli-agents attempt` or `fix`.',
    );
  const patch = kind.patches.of(run, seat);
  // The newest run may belong to another project, which the user would not expect to change.
  const here = realPathIfThere('.');
  if (normalName(given) === 'last' && !(here && isAtOrInside(patch.root, here)))
    throw usageError(`The last attempt, ${id}, was made in ${patch.root}.`, 'Go there, or name the run by its id.');
  return { ...patch, id };
}

function protectedAmong(paths: string[], root: string): string[] {
  const place = { cwd: root, env: process.env };
  const configured = listGitConfig(place).get('core.hookspath');
  const protection = findProtection({ ...place, footprints: FOOTPRINTS }, configured);
  const folders = [...protection.paths, ...(configured ? [resolvePath(configured, root)] : [])];
  return paths.filter(
    (path) =>
      hasProtectedName(path, protection.names) ||
      folders.some((folder) => isAtOrInside(folder.toLowerCase(), join(root, path).toLowerCase())),
  );
}

/** False if the patch was there already. */
export async function writePatch({ id, seat, root, start, changes, fault }: Patch & { id: string }): Promise<boolean> {
  checkNesting('workspace-write', process.env);
  const git = await openRepository(resolveDirectory(root), new AbortController().signal);
  if (git.directory !== root) throw usageError(`${root} is no longer a repository.`, 'Restore it.');
  const read = `\`cli-agents runs diff ${id} --seat ${shellQuoted(seat)}\` prints it`;
  if (fault) throw conflict(fault.message, `${read}.`);
  const refused = protectedAmong(touchedPaths(changes), root);
  if (refused.length > 0)
    throw conflict(
      `The patch writes to a protected path: ${refused.join(', ')}.`,
      `${read}. Read it, and make that change yourself.`,
    );
  const hint = `${read}, for \`git apply --reject\` or to merge by hand.`;
  return applyChanges(git, changes, hint, { start, notes: runFolder(id) });
}

export async function applyPatch(patch: Patch & { id: string }): Promise<void> {
  if (!(await writePatch(patch)))
    throw conflict(
      `The patch is already applied to ${oneLine(touchedPaths(patch.changes).join(', '), 300)}.`,
      '`git diff` shows it.',
    );
  noteApplied(patch.id, patch.seat, patch.changes);
}
