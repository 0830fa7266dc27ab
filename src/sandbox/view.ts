// A copy of a project that stands where the checkout does, so that whatever names the checkout leads to the copy.
// Limits: in a check, a folder of over 500 files or 32 MiB can be emptied but not removed. Before bubblewrap 0.11 it is
// copied once for each run, and only the upper levels of a large cache can be written.

import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isAtOrInside, isInside } from '../files/folders';
import { readIfThere } from '../process/namespaces';
import type { Scope } from '../process/scope';
import type { Launch } from '../process/spawn';
import { hasOverlays, requireSandbox } from './availability';
import { type Layer, Mounts } from './mounts';

export interface View {
  copy: string;
  checkout: string;
  layers: Layer[];
}

const ALTERNATES = '.git/objects/info/alternates';

/** Without mounts, the copy stays where it is, and the checkout is only put out of reach. */
export const hasMounts = (): boolean => process.platform === 'linux';

export const borrowedObjects = (copy: string): string[] =>
  Buffer.from(readIfThere(join(copy, ALTERNATES)), 'latin1')
    .toString()
    .split('\n')
    .filter(Boolean);

/** Linux makes no overlay of a folder that has a mount inside it. */
export function canLayer(folder: string, scope: Scope): boolean {
  if (!hasMounts()) return false;
  const mounted = readIfThere('/proc/self/mountinfo')
    .split('\n')
    .map((line) => (line.split(' ')[4] ?? '/').replaceAll('\\040', ' '));
  return hasOverlays(dirname(scope.write('probe/.keep', ''))) && !mounted.some((path) => isInside(folder, path));
}

/** The copy borrows git objects from the checkout that it covers, so they get another place. */
function moveObjects({ copy, checkout }: View, mounts: Mounts, scope: Scope): void {
  const stores = borrowedObjects(copy);
  const moved = stores.map((source, index) => {
    const path = dirname(scope.write(`sandbox/objects-${index}/.keep`, ''));
    mounts.set(path, { kind: 'read', source });
    return `${path}\n`;
  });
  if (stores.length === 0) return;
  const source = scope.write('sandbox/alternates', moved.join(''));
  for (const top of [copy, checkout]) mounts.set(join(top, ALTERNATES), { kind: 'read', source });
}

export function mountView(view: View, mounts: Mounts, scope: Scope): void {
  mounts.set(view.checkout, { kind: 'write', source: view.copy });
  moveObjects(view, mounts, scope);
  for (const layer of view.layers) {
    const [source = layer.path] = layer.sources;
    if (layer.standIn) {
      mounts.set(layer.path, { kind: 'layer', ...layer });
      for (const path of layer.readOnly ?? []) mounts.reveal(path);
    } else if (canLayer(source, scope)) {
      if (layer.kept) for (const folder of [layer.kept, `${layer.kept}.work`]) mkdirSync(folder, { recursive: true });
      mounts.set(layer.path, { kind: 'layer', ...layer });
    } else if (!isAtOrInside(layer.path, view.checkout)) mounts.set(layer.path, { kind: 'read', source });
  }
}

/** The same program in the view, with nothing else hidden or read-only. */
export function withFullRights(view: View, launch: Launch, scope: Scope): Launch {
  const mounts = new Mounts('');
  mountView(view, mounts, scope);
  const args = ['--dev-bind', '/', '/', ...mounts.lay().args, '--chdir', launch.cwd];
  return { ...launch, file: requireSandbox(), args: [...args, '--', launch.file, ...launch.args], cwd: '/' };
}
