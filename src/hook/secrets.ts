import { loadConfig } from '../config/load';
import { toList } from '../core/options';
import type { IsSecret } from '../git/copy';
import { asRevealed, resolveHidden } from '../secrets/hide-rule';
import { secretPaths } from '../secrets/paths';
import type { HookOptions } from './options';

async function hiding(
  { hide, reveal, config }: HookOptions,
  root: string,
): Promise<{ hide: string[]; withheld: string[] }> {
  // The review says what is wrong with the configuration, which may be mended by then.
  const loaded = await loadConfig(config, () => {}).catch(() => undefined);
  const hidden = resolveHidden([...toList(loaded?.defaults.hide), ...toList(hide)], root);
  return {
    hide: [...hidden, ...resolveHidden(toList(reveal), root, '--reveal').map(asRevealed)],
    withheld: [...(loaded?.profiles.values() ?? [])].flatMap(({ keyEnv }) => toList(keyEnv)),
  };
}

/** What the hook's review will keep back, and its snapshots must therefore not hold. */
export const secretsOfHook = async (options: HookOptions, root: string): Promise<IsSecret> =>
  secretPaths((await hiding(options, root)).hide, root);

export async function withKeysMasked(text: string, options: HookOptions, root: string): Promise<string> {
  const { redactorFor } = await import('../secrets/redactor');
  return redactorFor({ cwd: root, ...(await hiding(options, root)) }).content(text);
}
