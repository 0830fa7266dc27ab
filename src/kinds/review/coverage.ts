import type { Failure } from '../../core/errors';
import type { RunContext } from '../../core/job';
import { count, quotedPath } from '../../core/text';
import { judgeQuorum, type SeatReport, type Verdict } from '../shared/quorum';
import { isSeated } from '../shared/voices';
import type { ReviewAnswer } from './findings/answer';
import type { ReviewJob, SkippedFile, Unread } from './saved';
import { isFor, unreadFiles } from './second-look/plan';

export interface PartReport extends SeatReport {
  /** Counted from 1. */
  part: number;
  /** Beside an error, it is for the pieces that were answered. */
  answer: ReviewAnswer | null;
  /** The files that the seat has not read in full. */
  missed: string[];
}

export interface Coverage extends Verdict {
  unreviewed: SkippedFile[];
  unread: Unread;
}

function failureFor([first, ...others]: SkippedFile[]): Failure | null {
  if (!first) return null;
  const rest = others.length ? ` The same goes for ${count(others.length, 'other file')}.` : '';
  return {
    code: 'too_large',
    message: `${quotedPath(first.file)} went unreviewed, in whole or in part: ${first.reason}.${rest}`,
    hint: 'Mend that, or leave it out with --exclude GLOB.',
  };
}

/** A gate that needs N voices cannot close with fewer, whatever the quorum. A verifier from outside is one of them. */
function quorumOf({ quorum, seats, review: { minSeats = 1, verify } }: ReviewJob): number | null {
  const extraVoices = verify?.agent && !isSeated(verify.agent, seats) ? 1 : 0;
  return quorum && Math.max(quorum, minSeats - extraVoices);
}

/** A review is whole only if each part had its quorum, and nothing that should be reviewed was left out. */
export function judgeCoverage(job: ReviewJob, reports: PartReport[], context: RunContext): Coverage {
  const { parts, unreviewable } = job.review;
  const warnings = new Set<string>();
  const verdicts = parts.map((content, index) => {
    const ofPart = [
      ...reports.filter(({ part }) => part === index + 1),
      ...job.seats.filter(({ name }) => !isFor(content, name)).map((seat) => ({ seat, error: null })),
    ];
    const verdict = judgeQuorum({ ...job, quorum: quorumOf(job) }, ofPart, { warn: (text) => warnings.add(text) });
    const files = content.files.filter((file) =>
      reports.every(({ part, missed }) => part !== index + 1 || missed.includes(file)),
    );
    return { files, part: index + 1, ...verdict };
  });
  // The failure of a run's only call is its error, and needs no warning too.
  if ((reports.length > 1 || job.seats.length > 1) && !context.signal.aborted)
    for (const message of warnings) context.warn(message);

  const name = (part: number): string => (parts.length > 1 ? `part ${part} of ${parts.length}` : 'the change');
  const lost = verdicts.filter(({ status }) => status === 'failed');
  const unreviewed = [
    ...lost.flatMap(({ files, part }) => files.map((file) => ({ file, reason: `no seat answered for ${name(part)}` }))),
    ...unreviewable,
  ].map(({ file, reason }) => ({ file, reason: `not reviewed: ${reason}` }));

  const unread = unreadFiles(
    job,
    (name, number) => reports.find(({ seat, part }) => seat.name === name && part === number)?.missed,
  );
  const worst = lost[0] ?? verdicts.find(({ error }) => error);
  if (!worst?.error) {
    const error = failureFor(unreviewable);
    return { status: error ? 'partial' : 'ok', error, unreviewed, unread };
  }
  if (lost.length === parts.length && !reports.some(({ answer }) => answer))
    return { status: 'failed', error: worst.error, unreviewed, unread };
  const where = parts.length > 1 ? `In ${name(worst.part)}: ` : '';
  return { status: 'partial', error: { ...worst.error, message: where + worst.error.message }, unreviewed, unread };
}
