import { loadConfig } from '../config/load';
import { toList } from '../core/options';
import type { IsSecret } from '../git/copy';
import { asRevealed, resolveHidden } from '../secrets/hide-rule';
import { secretPaths } from '../secrets/paths';
import type { HookOptions } from './options';

/** What the hook's review will keep back, and its snapshots must therefore not hold. */
export async function secretsOfHook({ hide, reveal, config }: HookOptions, root: string): Promise<IsSecret> {
  // The review says what is wrong with the configuration, which may be mended by then.
  const loaded = await loadConfig(config, () => {}).catch(() => undefined);
  const hidden = resolveHidden([...toList(loaded?.defaults.hide), ...toList(hide)], root);
  return secretPaths([...hidden, ...resolveHidden(toList(reveal), root, '--reveal').map(asRevealed)], root);
}
