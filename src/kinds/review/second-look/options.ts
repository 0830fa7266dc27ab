import { usageError } from '../../../core/errors';
import { toList } from '../../../core/options';
import { resolvePath } from '../../../files/paths';
import { pullRequestIn } from '../change/selection';
import type { ReviewOptions } from '../options';
import type { Asked, ReviewSpec } from '../saved';

const CHANGE_OPTIONS = ['base', 'head', 'commit', 'diff', 'plan', 'pr', 'staged', 'whole'] as const;

export const isChangeNamed = (options: ReviewOptions): boolean =>
  CHANGE_OPTIONS.some((name) => options[name] !== undefined && options[name] !== false);

export function askedIn(options: ReviewOptions): Asked {
  const { base, head, commit, staged, uncommitted, whole, noRules, noRepoConfig } = options;
  const [diff, plan] = [options.diff, options.plan].map((file) =>
    file === undefined || file === '-' ? file : resolvePath(file),
  );
  const [path, exclude] = [toList(options.path), toList(options.exclude)];
  return {
    base,
    head,
    commit,
    diff,
    plan,
    pr: pullRequestIn(options),
    staged,
    uncommitted,
    whole,
    noRules,
    noRepoConfig,
    path,
    exclude,
  };
}

/** The earlier choice of change with the uncommitted edits added. They can be added only to what is checked out. */
function withUncommitted({ asked: { base, commit, whole } = {}, origin }: ReviewSpec): Asked {
  if (whole) return { whole };
  return origin && origin.ref !== 'HEAD' && base !== undefined
    ? { uncommitted: true }
    : { base, commit, uncommitted: true };
}

/** The options with those of the earlier review filled in, where none of their kind is given. */
export function repeatedOptions(options: ReviewOptions, before: ReviewSpec): ReviewOptions {
  const { path, exclude, noRules, noRepoConfig, verify, ...change } = before.asked ?? {};
  const namesChange = isChangeNamed(options);
  const piped = (['diff', 'plan'] as const).find((name) => change[name] === '-');
  if (!namesChange && !options.uncommitted && piped)
    throw usageError(`The earlier review read its ${piped} from stdin.`, `Give the new one with --${piped}.`);
  return {
    ...options,
    ...(!namesChange && (options.uncommitted ? { uncommitted: undefined, ...withUncommitted(before) } : change)),
    path: options.path ?? (path?.length ? path : undefined),
    exclude: options.exclude ?? (exclude?.length ? exclude : undefined),
    noRules: options.noRules ?? noRules,
    noRepoConfig: options.noRepoConfig ?? noRepoConfig,
  };
}
