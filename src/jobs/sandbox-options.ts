import { findManifest } from '../agents';
import type { Config } from '../config/config';
import type { Agent } from '../core/agent';
import { type Refusal, usageError } from '../core/errors';
import type { Job } from '../core/job';
import { wantsSandbox } from '../core/job';
import { toList } from '../core/options';
import type { Access } from '../core/result';
import { resolvePath } from '../files/paths';
import type { JobOptions } from '../kinds/shared/options';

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
  const globs = [...toList(options.hide), ...toList(defaults.hide)].map((glob) =>
    /^(~|\.\.)\//.test(glob) ? resolvePath(glob) : glob.trim(),
  );
  if (globs.length === 0 && !before?.hide) return setting;
  const { HideRule, resolveHidden } = await import('../files/hidden');
  const hide = [...new Set([...resolveHidden(globs, cwd), ...(before?.hide ?? [])])];
  const rule = new HideRule(hide, [cwd]);
  for (const image of toList(options.image)) rule.refuse(image);
  return { ...setting, hide };
}

/** Nobody should believe that a file is hidden from an agent that can see it. */
export function checkHiding(job: Job, agents: Agent[], options: JobOptions, warn: (message: string) => void): void {
  const exposed =
    job.hide && agents.find((agent) => !wantsSandbox(agent, job) && findManifest(agent).remote !== 'model');
  if (!exposed) return;
  if (toList(options.hide).length > 0)
    throw usageError(`--hide needs the sandbox, and ${exposed.profile} would run outside it.`, 'Add --sandbox.');
  warn(`${exposed.profile} runs outside the sandbox, so it can read ${job.hide?.join(', ')}. Add --sandbox.`);
}
