import { findManifest } from '../agents';
import type { Config } from '../config/config';
import type { Agent } from '../core/agent';
import { type Refusal, usageError } from '../core/errors';
import type { Job } from '../core/job';
import { toList } from '../core/options';
import type { Access } from '../core/result';
import { resolvePath } from '../files/paths';
import type { JobOptions } from '../kinds/shared/options';
import { asRevealed, HideRule, hiddenAmong, resolveHidden } from '../secrets/hide-rule';

export const inheritInSandbox = (): Refusal =>
  usageError(
    '--access inherit means no restriction of ours, so it cannot be combined with the sandbox.',
    'Use --access workspace-write, or leave out --sandbox.',
  );

/** A follow-up stays in the sandbox, and keeps what was hidden. */
export async function sandboxSetting(
  options: JobOptions,
  access: Access,
  { defaults }: Config,
  cwd: string,
  before?: Job,
): Promise<Pick<Job, 'sandbox' | 'hide'>> {
  if (access === 'inherit' && options.sandbox) throw inheritInSandbox();
  const sandbox = access !== 'inherit' && (options.sandbox ?? (before?.sandbox || defaults.sandbox));
  const setting = sandbox ? { sandbox } : {};
  // A glob that leads out of the project must mean the same in a private copy of it.
  const typed = (globs: string[]): string[] =>
    globs.map((glob) => (/^(~|\.\.)\//.test(glob) ? resolvePath(glob) : glob.trim()));
  const hidden = resolveHidden(typed([...toList(options.hide), ...toList(defaults.hide)]), cwd);
  // No configuration can let a secret through.
  const revealed = resolveHidden(typed(toList(options.reveal)), cwd, '--reveal').map(asRevealed);
  const hide = [...new Set([...hidden, ...revealed, ...(before?.hide ?? [])])];
  if (hide.length === 0) return setting;
  const rule = new HideRule(hide, [cwd]);
  for (const image of toList(options.image)) rule.refuse(image);
  return { ...setting, hide };
}

/** Nobody should believe that a file is hidden from an agent that can see it. */
export function checkHiding(job: Job, agents: Agent[], options: JobOptions, warn: (message: string) => void): void {
  const hidden = hiddenAmong(job.hide);
  const exposed = job.access === 'inherit' && agents.find((agent) => findManifest(agent).remote !== 'model');
  if (hidden.length === 0 || !exposed) return;
  if (toList(options.hide).length > 0)
    throw usageError(
      '--access inherit means no restriction of ours, so it cannot hide files.',
      'Leave one of them out.',
    );
  warn(`${exposed.profile} runs with --access inherit, so it can read ${hidden.join(', ')}.`);
}
