// A second look at a patch. Only the patch is sent, and the findings are followed through the whole change.

import type { Redactor } from '../../../core/redactor';
import { readRules } from '../change/background';
import type { Change } from '../change/change';
import { changeFromGit } from '../change/from-git';
import { splitIntoParts } from '../change/parts';
import { withoutSecrets } from '../change/secrets';
import { takeSnapshots } from '../change/snapshots';
import { rulesForFiles } from '../left-out';
import type { ReviewSpec, Snapshot } from '../saved';
import { rangeOf, type Trees } from '../trees';
import { fingerprintsOf, type ReviewRun, takeOver } from './plan';

const EVERYTHING = { paths: [], excludes: [] };

/** `trees` are the working tree before and after the patch, and `earlier` is a review of what lies under it. */
export async function specForPatch(trees: Trees, earlier: ReviewRun, redactor: Redactor): Promise<ReviewSpec> {
  const { review, seats } = earlier.job;
  const { root, focus, asked: { whole, noRules } = {}, scope = EVERYTHING } = review;
  const { git, base } = trees;
  const start = review.origin?.from ?? trees.from;
  const read = async (ends: Partial<Trees>, within: typeof scope, asTheyStand?: boolean): Promise<Change> => {
    const rules = rulesForFiles(within, review.hide, root);
    const range = {
      ...rangeOf({ ...trees, ...ends }),
      whole: asTheyStand,
      upstream: ends.from ? review.origin?.upstream : [],
    };
    return withoutSecrets(await changeFromGit(git, range, rules), rules.secrets, redactor, false);
  };
  const [patch, unpatched, patched] = await Promise.all([
    read({}, EVERYTHING),
    read({ from: start, to: trees.from }, scope, whole),
    read({ from: start }, scope, whole),
  ]);
  const paths = [...patched.files, ...patch.files].map(({ path }) => path);
  const rules = base && !noRules ? await readRules(git, redactor, base, paths, { warn() {} }) : [];
  const { parts, leftOut } = splitIntoParts(patch.files);

  // The seats know a file's whole change only if they had read it as it stood under the patch.
  const before = takeOver(earlier, fingerprintsOf(unpatched.files, rules, focus, seats));
  const unknown = new Set([
    ...(before.former ?? []).map(({ path }) => path),
    ...(before.unread ?? []).flatMap(({ files }) => files),
  ]);
  const fingerprints = fingerprintsOf(patched.files, rules, focus, seats);
  const snapshots = new Map<string, Snapshot>(
    takeSnapshots(patched.files).map((each) => [
      each.path,
      { ...each, fingerprint: unknown.has(each.path) ? undefined : fingerprints.get(each.path) },
    ]),
  );
  for (const each of takeSnapshots(patch.files)) {
    const inChange = snapshots.get(each.path);
    snapshots.set(
      each.path,
      inChange ? { ...inChange, before: [...(each.before ?? []), ...(inChange.before ?? [])] } : each,
    );
  }
  const skipped = [...patched.skipped, ...patch.skipped].filter(({ file }) => !snapshots.has(file));
  return {
    ...review,
    parts,
    rules,
    snapshots: redactor.contents([...snapshots.values()]),
    skipped: [...new Map(skipped.map((each) => [each.file, each])).values()],
    unreviewable: [...patch.unreviewable, ...leftOut],
    earlier: { ...takeOver(earlier, fingerprints), unread: [] },
    follows: review.follows ?? earlier.id,
  };
}
