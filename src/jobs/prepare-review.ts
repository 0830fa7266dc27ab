import { resolvePath } from '../config/paths';
import { readRole } from '../config/roles';
import { usageError } from '../core/errors';
import type { ReviewOptions } from '../core/options';
import { readBytes } from '../input/read';
import type { ReviewJob } from '../review/job';
import { prepareReview } from '../review/prepare';
import { type Basis, exclusive } from './basis';
import { checkPromptSize, preflight } from './preflight';
import { inputContext, namesStdin, readFiles, titleOf, withMaterial } from './prompt';
import { defaultProfile, groupLimits, namedSeats, seatsFor, withOptions } from './seats';

/** Far above what a review takes, since excluded files do not count towards that. */
const MAX_DIFF_BYTES = 256 * 1024 * 1024;

export async function prepareReviewJob(options: ReviewOptions, basis: Basis): Promise<ReviewJob> {
  const { line, config } = basis;
  exclusive({ '--model': options.model, '--agents': options.agents });
  if (namesStdin(line, line.words))
    throw usageError(
      'review takes no focus from stdin.',
      'Give a piped diff with --diff -, or a piped focus with --file -.',
    );
  const chosen =
    options.agents === undefined
      ? seatsFor([options.model ?? defaultProfile(basis)], basis)
      : namedSeats(options.agents, basis);
  const role = await readRole('default_codereviewer', config, basis.context);
  const seats = (await withOptions(await chosen, options, basis)).map((seat) => ({
    ...seat,
    agent: { ...seat.agent, role: seat.agent.role ?? role },
  }));
  const settings = { ...basis.job, ...groupLimits(options, seats), seats };
  if (!line.infoOnly) preflight(settings);

  const context = inputContext(basis, seats);
  const focus = await withMaterial(options.focus ?? line.words ?? '', await readFiles(options.file, line, context));
  checkPromptSize({ ...settings, title: '' }, focus);
  const readDiff = async (path: string): Promise<Buffer> => {
    if (!namesStdin(line, path)) return readBytes(resolvePath(path), 'The diff', context, MAX_DIFF_BYTES);
    const bytes = (await line.readStdin?.('named', MAX_DIFF_BYTES, context)) ?? Buffer.alloc(0);
    if (bytes.length <= MAX_DIFF_BYTES) return bytes;
    throw usageError('The diff on stdin is over 256 MiB.', 'Leave generated files out of it, as --exclude would.');
  };
  const signal = context.signal ?? new AbortController().signal;
  const review = await prepareReview(options, { cwd: settings.cwd, focus, readDiff, warn: context.warn, signal });
  return { ...settings, kind: 'review', title: titleOf(review.description), review };
}
