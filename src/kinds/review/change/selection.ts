import { usageError } from '../../../core/errors';
import { parseInteger } from '../../../core/numbers';
import { toList } from '../../../core/options';
import { exclusive } from '../../shared/preparation';
import type { ReviewOptions } from '../options';

export type GitSelection =
  | { kind: 'base'; ref: string; head?: string; uncommitted: boolean }
  | { kind: 'whole'; head?: string }
  | { kind: 'commit'; ref: string; uncommitted?: boolean }
  | { kind: 'staged' | 'uncommitted' | 'unnamed' };

export type Selection = GitSelection | { kind: 'diff' | 'plan'; path: string } | { kind: 'pr'; number: number };

export const CHOICES = '--base REF, --commit SHA, --staged, --uncommitted, --pr N or --diff FILE';

/** An unset variable in a CI script arrives as an empty value, which must not turn into another change. */
function nonEmpty(option: string, value: string): string {
  if (value.trim()) return value;
  throw usageError(`${option} is empty.`, 'Give it a value. If that comes from a variable, check that it is set.');
}

function parseRef(option: string, value: string): string {
  const ref = nonEmpty(option, value).trim();
  if (!/^[-^]|\p{Cc}/u.test(ref)) return ref;
  throw usageError(`${option} does not accept ${JSON.stringify(ref)}.`, 'Give a branch, a tag or a commit id.');
}

export const pullRequestIn = ({ pr }: ReviewOptions): number | undefined =>
  pr === undefined ? undefined : parseInteger('--pr', String(pr).replace(/^#/, ''), 1);

function parseHead({ head, base, whole, uncommitted }: ReviewOptions): string | undefined {
  if (head === undefined) return undefined;
  exclusive({ '--head': true, '--uncommitted': uncommitted });
  if (base !== undefined || whole) return parseRef('--head', head);
  throw usageError('--head needs something to compare with.', 'Add --base REF, or --whole with --path.');
}

/** A second look may add the uncommitted edits to a commit too. */
export function parseSelection(options: ReviewOptions, isSecondLook = false): Selection {
  const { base, commit, staged, uncommitted, diff, plan, whole } = options;
  const number = pullRequestIn(options);
  const named = Object.entries({
    '--base': base !== undefined,
    '--commit': commit !== undefined,
    '--staged': staged,
    '--uncommitted': uncommitted && base === undefined && !(isSecondLook && commit !== undefined),
    '--diff': diff !== undefined,
    '--plan': plan !== undefined,
    '--pr': number !== undefined,
    '--whole': whole,
  }).flatMap(([option, given]) => (given ? [option] : []));
  if (named.length > 1) {
    throw usageError(
      `${named.join(' and ')} name different changes.`,
      'Give one of them. Only --base and --uncommitted go together.',
    );
  }
  const head = parseHead(options);
  if (whole && toList(options.path).length === 0)
    throw usageError('--whole needs to be told which files.', "Add --path GLOB, or --path '**' for all of them.");
  if (whole) return { kind: 'whole', head };
  if (base !== undefined)
    return { kind: 'base', ref: parseRef('--base', base), head, uncommitted: Boolean(uncommitted) };
  if (commit !== undefined) return { kind: 'commit', ref: parseRef('--commit', commit), uncommitted };
  if (diff !== undefined) return { kind: 'diff', path: nonEmpty('--diff', diff) };
  if (plan !== undefined) return { kind: 'plan', path: nonEmpty('--plan', plan) };
  if (number !== undefined) return { kind: 'pr', number };
  if (staged) return { kind: 'staged' };
  if (uncommitted) return { kind: 'uncommitted' };
  return { kind: 'unnamed' };
}
