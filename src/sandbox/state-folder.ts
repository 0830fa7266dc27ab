import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { StateFolder } from '../core/agent';
import { listFolder } from '../files/folders';
import type { Scope } from '../process/scope';
import type { SignInCopy } from './clean-up';
import { syncSignIn } from './clean-up';
import type { Mounts } from './mounts';

export function makeStateFolders({ path, lasting, frozen = [] }: StateFolder): void {
  for (const folder of ['.', ...lasting, ...frozen]) mkdirSync(join(path, folder), { recursive: true, mode: 0o700 });
}

/**
 * Puts a private folder in the place of the agent's own, and mounts the real entries into it. So no list of settings
 * files is needed: whatever is not named as lasting cannot be changed or planted.
 */
export function shadowStateFolder(state: StateFolder, mounts: Mounts, scope: Scope): SignInCopy[] {
  const { lasting, frozen = [], signIn, copied = [], fresh } = state;
  makeStateFolders(state);
  const real = realpathSync(state.path);
  const shadow = join(scope.scratchDir, 'sandbox/state');
  mkdirSync(shadow, { recursive: true });
  mounts.set(real, { kind: 'write', source: shadow });
  const handled = [...lasting, ...signIn, ...copied].map((path) => path.split('/')[0]);
  for (const { name } of listFolder(real)) {
    if (!handled.includes(name) && !fresh.test(name))
      mounts.set(join(real, name), { kind: 'read', source: join(real, name) });
  }
  for (const folder of lasting) mounts.set(join(real, folder), { kind: 'write', source: join(real, folder) });
  for (const folder of frozen) mounts.set(join(real, folder), { kind: 'read', source: join(real, folder) });
  for (const name of copied.filter((each) => existsSync(join(real, each))))
    scope.write(`sandbox/state/${name}`, readFileSync(join(real, name), 'utf8'));
  const copies = signIn.map((name) => ({
    outer: join(real, name),
    inner: join(shadow, name),
    last: join(scope.scratchDir, 'sandbox', name),
  }));
  copies.forEach(syncSignIn);
  return copies;
}
