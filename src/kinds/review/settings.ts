// What configuration adds to the options of a review.
import { join, posix } from 'node:path';
import { type Base, baseAt, differenceFrom, readAtBase } from '../../config/base';
import { loadConfig } from '../../config/load';
import { splitList, splitRole, splitSpec } from '../../config/profiles';
import { REPOSITORY_FILE, rankSettings, readRepositoryFile, withWayOut } from '../../config/repository-file';
import type { ReviewSettings } from '../../config/schema';
import type { Seat } from '../../core/agent';
import { parseChoice } from '../../core/choice';
import { Refusal, usageError } from '../../core/errors';
import { toList } from '../../core/options';
import { decodeText } from '../../files/decode-text';
import { MAX_PROMPT_BYTES, type ReadContext } from '../../files/read';
import { topFolder } from '../../git/git';
import { preflight } from '../shared/preflight';
import type { Preparation } from '../shared/preparation';
import { namedSeats } from '../shared/seats';
import type { Dismissal } from './dismissals/shape';
import { parseDismissals } from './dismissals/store';
import type { FoundChange } from './find-change';
import type { ReviewOptions } from './options';
import type { ReviewSpec } from './saved';
import { SEVERITIES } from './severity';

/** Each is `KEY=VALUE`. */
function parseFallbacks(given: ReviewOptions['fallback']): ReviewSettings {
  const settings: ReviewSettings = {};
  for (const each of toList(given)) {
    const [written = '', value = ''] = each.split(/=(.*)/s);
    const key = parseChoice('--fallback', written, ['agents', 'fail-on', 'verify'] as const);
    if (key === 'agents') settings.agents = value;
    else if (key === 'fail-on') settings.failOn = parseChoice('--fallback fail-on', value, SEVERITIES);
    else settings.verify = parseChoice('--fallback verify', value, ['true', 'false']) === 'true';
  }
  return settings;
}

/** `before` is the review that this one continues. Seats that a flag chose for it stay. */
export async function reviewSettings(
  { options, base }: Omit<FoundChange, 'read'>,
  before: ReviewSpec | undefined,
  { config, context }: Preparation,
): Promise<{ settings: ReviewSettings; taken: ReviewSettings }> {
  const { exclude, failOn, baseline } = options;
  const flags = {
    agents: options.model ?? options.agents ?? (before?.hasConfiguredSeats ? undefined : before),
    verify: options.verify ?? (options.noVerify || options.verifyWith),
    exclude,
    failOn,
    baseline,
  };
  const { review } = base && !options.noRepoConfig ? await readRepositoryFile(base, context) : {};
  return rankSettings(flags, review, { ...parseFallbacks(options.fallback), ...config.review });
}

/** A review by fewer agents than the team asks for would pass for whole, so a missing one is refused. */
export async function seatsOfRepository(agents: string | string[], preparation: Preparation): Promise<Seat[]> {
  try {
    const seats = await namedSeats(agents, preparation);
    for (const [index, written] of splitList(agents).entries()) {
      const agent = seats[index]?.agent;
      if (agent?.command && splitSpec(splitRole(written).spec).model !== undefined)
        throw usageError(
          `${agent.profile} is a program of your own, and a repository cannot give it an argument.`,
          'Name the profile without a model, and give it a providerModel.',
        );
    }
    if (!preparation.line.infoOnly) preflight({ ...preparation.job, output: null, seats });
    return seats;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw withWayOut(error, `${REPOSITORY_FILE} names the reviewers, and -m or --agents replaces them.`);
  }
}

/** A baseline that nobody has written yet is an empty one. */
export async function readCommittedBaseline(base: Base, given: string, { warn }: ReadContext): Promise<Dismissal[]> {
  const path = posix.normalize(given);
  try {
    const file = await readAtBase(base, path, MAX_PROMPT_BYTES);
    const difference = differenceFrom(base, path, file);
    if (difference) warn(difference);
    const source = `The baseline ${path} in ${base.name}`;
    return file.bytes ? parseDismissals(decodeText(file.bytes, source, warn), source).dismissed : [];
  } catch (error) {
    throw withWayOut(error, 'Or name another with --baseline.');
  }
}

/** Where the baseline that HEAD or the user configures lies. It serves only a note, so a faulty file names none. */
export async function configuredBaseline(cwd: string): Promise<string | undefined> {
  const root = await topFolder({ directory: cwd });
  if (!root) return undefined;
  const warn = (): void => {};
  const files = await Promise.allSettled([
    readRepositoryFile(baseAt({ directory: root }, 'HEAD'), { warn }),
    loadConfig(undefined, warn),
  ]);
  const [path] = files.flatMap((file) => (file.status === 'fulfilled' && file.value.review?.baseline) || []);
  return path && join(root, path);
}
