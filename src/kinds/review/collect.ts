// Reads a change into what a review saves and sends.
import { join } from 'node:path';
import { usageError } from '../../core/errors';
import { toList } from '../../core/options';
import { keptBackLine, SecretFiles } from '../../secrets/files';
import type { Change } from './change/change';
import { hintOnEncoding, hintOnInlineData } from './change/hints';
import { splitIntoParts } from './change/parts';
import { keptBack, withoutSecrets } from './change/secrets';
import { OUTSIDE_PATHS } from './change/skip';
import { takeSnapshots } from './change/snapshots';
import { type FoundChange, type PrepareContext, parseReporting } from './find-change';
import type { ReviewOptions } from './options';
import type { ReviewSpec } from './saved';
import { askedIn } from './second-look/options';
import { filesWithRestored, fingerprintsOf, partsToSend, takeOver } from './second-look/plan';

function checkPaths(
  options: ReviewOptions,
  { files, skipped, unreviewable }: Change,
  warn: PrepareContext['warn'],
): void {
  const globs = toList(options.path).join(', ');
  if (!globs || files.length + unreviewable.length > 0 || skipped.some(({ reason }) => reason !== OUTSIDE_PATHS))
    return;
  if (options.whole)
    throw usageError(`No file matches --path ${globs}.`, 'Check the glob. Files that git ignores are left out.');
  warn(`No changed file matches --path ${globs}. To review files that have not changed, add --whole.`);
}

export async function readChange({ options, read }: FoundChange, context: PrepareContext): Promise<ReviewSpec> {
  const { focus, warn, parent, seats = [] } = context;
  const { change: whole, continues, ...background } = await read(context);
  const secrets = new SecretFiles(context.hide, [whole.root]);
  const reporting = parseReporting(options);
  const change = withoutSecrets(whole, secrets, context.redactor, reporting.failOn !== null);
  checkPaths(options, change, warn);
  background.rules &&= background.rules.filter(({ path }) => !secrets.has(join(change.root, path)));
  const encodingHint = hintOnEncoding(change);
  if (encodingHint) warn(encodingHint);
  const fingerprints = fingerprintsOf(change.files, background.rules ?? [], focus, seats);
  if (parent && !continues)
    warn(`The last review was of another change (${parent.job.review.description}), so this is a fresh review.`);
  const earlier = parent && continues ? takeOver(parent, fingerprints) : undefined;
  if (parent && earlier) {
    // An earlier release saved its findings with the keys that they quote.
    earlier.findings = context.redactor.contents(earlier.findings);
    const restored = filesWithRestored(parent, context.dismissals ?? []);
    earlier.unchanged = earlier.unchanged.filter((path) => !restored.includes(path));
  }
  const { parts, leftOut } = partsToSend(change.files, earlier, seats);
  const sent = new Set(parts.flatMap(({ files }) => files));
  const unsent = earlier && splitIntoParts(change.files.filter(({ path }) => !sent.has(path))).parts;
  const dataHint = hintOnInlineData(change, parts);
  if (dataHint) warn(dataHint);
  if (keptBack(change).length > 0) warn(keptBackLine(keptBack(change)));
  const snapshots = takeSnapshots(change.files).map((each) => ({ ...each, fingerprint: fingerprints.get(each.path) }));
  return {
    description: change.description,
    focus,
    ...reporting,
    root: change.root,
    version: change.version,
    parts,
    unsent: context.redactor.contents(unsent),
    snapshots: context.redactor.contents(snapshots),
    skipped: change.skipped,
    unreviewable: [...change.unreviewable, ...leftOut],
    ...background,
    hide: context.hide,
    asked: askedIn(options),
    earlier,
  };
}
