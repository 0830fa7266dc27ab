import type { Seat } from '../../../core/agent';
import { digest } from '../../../core/digest';
import type { Run } from '../../../runs/run';
import { rulesFor } from '../change/background';
import type { FileChange } from '../change/change';
import { splitIntoParts } from '../change/parts';
import type { Dismissal } from '../dismissals/shape';
import { withIds } from '../findings/identity';
import type { Earlier, Part, ReviewJob, ReviewState, Rule, SkippedFile, Unread } from '../saved';

// What a second look takes over from the review that it continues, and what it has to send again.

export type ReviewRun = Run<ReviewJob, ReviewState>;

export const isFor = ({ seats }: Part, seat: string): boolean => seats?.includes(seat) ?? true;

/** By path. Line numbers are no part of it, so a rebase that only moves a change does not have it reviewed again. */
export function fingerprintsOf(files: FileChange[], rules: Rule[], focus: string, seats: Seat[]): Map<string, string> {
  const reviewers = seats.map(({ name, agent }) => digest(name, agent.provider, agent.model, agent.effort, agent.role));
  const terms = digest(focus, reviewers.sort());
  const ruleDigests = rules.map(({ path, text }) => ({ path, text: digest(text) }));
  const fingerprints = new Map<string, string>();
  for (const { path, notes, hunks } of files) {
    const change = [notes, hunks.map(({ lines }) => lines)];
    fingerprints.set(path, digest(fingerprints.get(path), terms, rulesFor(ruleDigests, [path]), change).slice(0, 24));
  }
  return fingerprints;
}

/** For each seat, the files that it was given and did not answer for, and those that cannot be reviewed. `missedIn` gives undefined for all of a part. */
export function unreadFiles(
  { seats, review }: ReviewJob,
  missedIn: (seat: string, part: number) => string[] | undefined,
): Unread {
  return seats
    .map(({ name }) => {
      const missed = review.parts.flatMap((part, index) =>
        isFor(part, name) ? (missedIn(name, index + 1) ?? part.files) : [],
      );
      const files = [...missed, ...review.unreviewable.map(({ file }) => file)];
      return { seat: name, files: [...new Set(files)] };
    })
    .filter(({ files }) => files.length > 0);
}

/** Reviewers who are told of a dismissal do not report that fault, so once it is restored its file must be read again. */
export function filesWithRestored({ job, state }: ReviewRun, dismissals: Dismissal[]): string[] {
  const known = new Set([...dismissals, ...(state.findings ?? [])].map(({ id }) => id));
  return (job.review.dismissals ?? []).flatMap(({ id, file }) => (known.has(id) ? [] : (file ?? [])));
}

export function takeOver(run: ReviewRun, fingerprints: Map<string, string>): Earlier {
  const { state } = run;
  const { earlier, snapshots } = run.job.review;
  // A run that died before its end knows only what it took over itself.
  const hasEnded = state.findings !== undefined;
  const outside = state.outside ?? [];
  const before = new Map(snapshots.map(({ path, fingerprint }) => [path, fingerprint]));
  const files = [
    ...snapshots.map(({ path }) => path),
    ...(hasEnded ? outside.flatMap(({ file }) => file ?? []) : (earlier?.files ?? [])),
  ];
  return {
    id: run.id,
    findings: withIds(state.findings ? [...state.findings, ...outside] : (earlier?.findings ?? [])),
    files: [...new Set(files)],
    unchanged: snapshots
      .filter(({ path, fingerprint }) => fingerprint && fingerprint === fingerprints.get(path))
      .map(({ path }) => path),
    // A run that died has no findings to show for its calls.
    unread: state.unread ?? unreadFiles(run.job, () => undefined),
    former: [...new Set([...before.keys(), ...fingerprints.keys()])]
      .filter((path) => before.get(path) !== fingerprints.get(path))
      .map((path) => ({ path, fingerprint: before.get(path) ?? null })),
    cleared: hasEnded ? state.cleared : earlier?.cleared,
  };
}

/** A changed file goes to every seat, and an unchanged one to those that missed it. */
export function partsToSend(
  files: FileChange[],
  earlier: Earlier | undefined,
  seated: Seat[],
): { parts: Part[]; leftOut: SkippedFile[] } {
  const unchanged = new Set(earlier?.unchanged);
  const unread = (earlier?.unread ?? []).map(({ seat, files: paths }) => ({ seat, paths: new Set(paths) }));
  const groups = new Map<string, { seats?: string[]; files: FileChange[] }>();
  for (const file of files) {
    const behind = unread.filter(({ paths }) => paths.has(file.path)).map(({ seat }) => seat);
    if (unchanged.has(file.path) && behind.length === 0) continue;
    const seats = unchanged.has(file.path) && behind.length < seated.length ? behind : undefined;
    const group = groups.get(String(seats)) ?? { seats, files: [] };
    group.files.push(file);
    groups.set(String(seats), group);
  }
  const splits = [...groups.values()].map(({ seats, files: share }) => ({ seats, ...splitIntoParts(share) }));
  return {
    parts: splits.flatMap(({ seats, parts }) => parts.map((part) => (seats ? { ...part, seats } : part))),
    leftOut: splits.flatMap(({ leftOut }) => leftOut),
  };
}
