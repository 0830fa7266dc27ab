// A plan or a design document, which is reviewed as one new file against the repository as it stands.
import { basename } from 'node:path';
import { baseAt } from '../../config/base';
import { usageError } from '../../core/errors';
import { quotedPath } from '../../core/text';
import { realPathIfThere } from '../../files/folders';
import { resolvePath } from '../../files/paths';
import { topFolder } from '../../git/git';
import { SecretFiles } from '../../secrets/files';
import { readRules } from './change/background';
import type { FoundChange, PrepareContext } from './find-change';
import { pathWithin } from './findings/sources';
import type { ReviewOptions } from './options';

export interface PlanText {
  plan: string;
  /** The file name under which findings are placed. */
  name: string;
}

const PIPED_NAME = 'plan.md';

/** One that lies outside the repository goes by its bare name. */
export async function nameOfPlan(given: string, { cwd, signal, hide }: PrepareContext): Promise<string> {
  if (given === '-') return PIPED_NAME;
  const path = realPathIfThere(resolvePath(given)) ?? resolvePath(given);
  const root = (await topFolder({ directory: cwd, signal })) ?? cwd;
  const secrecy = new SecretFiles(hide, [root]).why(path);
  if (secrecy) throw usageError(`--plan ${given} is kept from the agents (${secrecy}).`, 'Name the plan itself.');
  return pathWithin(root, path) ?? basename(path);
}

export async function foundInPlan(
  { plan, name }: PlanText,
  options: ReviewOptions,
  { cwd, signal }: Pick<PrepareContext, 'cwd' | 'signal'>,
): Promise<FoundChange> {
  if (plan.trim() === '') throw usageError('The plan is empty.', 'Check the file, or the command that made it.');
  const top = await topFolder({ directory: cwd, signal });
  const git = top ? { directory: top, signal } : undefined;
  const content = plan.replace(/\r\n?/g, '\n');
  const lines = content.replace(/\n$/, '').split('\n');
  const read: FoundChange['read'] = async ({ redactor, warn, parent }) => ({
    change: {
      description: `the plan ${quotedPath(name)}`,
      root: top ?? cwd,
      version: { kind: 'working-tree' },
      files: [{ path: name, notes: [], hunks: [{ start: 1, lines: lines.map((line) => `+${line}`) }], content }],
      skipped: [],
      unreviewable: [],
      garbled: [],
    },
    rules: git && !options.noRules ? await readRules(git, redactor, 'HEAD', [name], { warn }) : [],
    continues: parent?.job.review.asked?.plan !== undefined && parent.job.review.snapshots[0]?.path === name,
  });
  return { options: { ...options, plan: options.plan ?? '-' }, base: git && baseAt(git, 'HEAD'), read };
}
