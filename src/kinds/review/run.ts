import { mapLimited } from '../../core/concurrency';
import type { Outcome, RunContext } from '../../core/job';
import { count, paragraphs } from '../../core/text';
import { redactorFor } from '../../secrets/redactor';
import { Breaker } from '../shared/breaker';
import { askPart } from './ask-part';
import { createScopeRule, OUTSIDE_PATHS } from './change/skip';
import type { Checkout } from './checkout';
import { openCheckout } from './checkout';
import type { PartReport } from './coverage';
import { judgeCoverage } from './coverage';
import { markDismissed } from './dismissals/dismissal';
import { anchorOf } from './findings/anchor';
import type { Finding } from './findings/finding';
import { createLocator } from './findings/locate';
import { mergeFindings } from './findings/merge';
import { numbered, unnumbered } from './findings/numbers';
import { Sources } from './findings/sources';
import { piecesFor } from './fit';
import type { Earlier, ReviewJob, ReviewSpec, ReviewState } from './saved';
import { sortCleared, withCleared } from './second-look/cleared';
import { compareWithEarlier, isOutside } from './second-look/compare';
import { type Followed, follow } from './second-look/follow';
import { isFor } from './second-look/plan';
import { stashFinder } from './second-look/stashed';
import { verifyFindings } from './verify/verify';

function askEverySeat(
  job: ReviewJob,
  earlier: Earlier | undefined,
  context: RunContext,
  checkout: () => Promise<Checkout>,
): Promise<PartReport[]> {
  const asking = { spec: { ...job.review, earlier }, context, breaker: new Breaker(context), checkout };
  const tasks = job.review.parts.flatMap((content, index) =>
    job.seats.filter(({ name }) => isFor(content, name)).map((seat) => ({ seat, content, part: index + 1 })),
  );
  return mapLimited(tasks, job.concurrency, ({ seat, content, part }) =>
    askPart(asking, seat, part, piecesFor(job, content, seat)),
  );
}

async function collectFindings(job: ReviewJob, reports: PartReport[], sources: Sources): Promise<Finding[]> {
  const locate = createLocator(job, sources);
  const findings: Finding[] = [];
  for (const { seat, answer } of reports) {
    for (const claim of answer?.claims ?? []) findings.push({ ...(await locate(claim)), seats: [seat.name] });
  }
  const merged = mergeFindings(
    findings,
    job.seats.map(({ name }) => name),
  );
  for (const finding of merged)
    if (finding.file !== null) finding.anchor = anchorOf(finding, (await sources.read(finding.file)) ?? []);
  return merged;
}

/** The earlier findings as they stand in this version, apart from those whose code this review leaves out. */
async function followEarlier(job: ReviewJob, sources: Sources): Promise<{ followed: Followed[]; outside: Finding[] }> {
  const followed: Followed[] = [];
  const outside: Finding[] = [];
  const isStashed = stashFinder(job.review.root, sources);
  for (const finding of job.review.earlier?.findings ?? []) {
    if (finding.file !== null && sources.isHidden(finding.file)) {
      outside.push(finding);
      continue;
    }
    const each = await follow(finding, job, sources);
    const waits = each.hasChanged && finding.file !== null && (await isStashed(finding, finding.file));
    if (waits || (await isOutside(each, job, sources))) outside.push(finding);
    else followed.push(each);
  }
  return { followed, outside };
}

function markSetAside(
  findings: Finding[],
  { scope, parts, dismissals = [] }: ReviewSpec,
  sources: Sources,
): Promise<Finding[]> {
  const whyExcluded = createScopeRule(scope ?? { paths: [], excludes: [] });
  const sent = new Set(parts.flatMap(({ files }) => files));
  const isExcluded = ({ file, located }: Finding): boolean => {
    if (file !== null && sources.isHidden(file)) return true;
    const reason = file === null || sent.has(file) ? null : whyExcluded(file);
    // A name that leads nowhere may be a slip for a file that counts, so lying outside the paths does not clear it.
    return reason !== null && (located || reason !== OUTSIDE_PATHS);
  };
  const scoped = findings.map((finding) => ({ ...finding, excluded: isExcluded(finding) }));
  return markDismissed(scoped, dismissals, sources);
}

function joinSummaries({ seats, review: { parts } }: ReviewJob, reports: PartReport[]): string | null {
  const summaries = reports.map(({ seat, part, answer }) => {
    if (!answer) return null;
    const label = [seats.length > 1 && seat.name, parts.length > 1 && `part ${part}`].filter(Boolean).join(', ');
    const summary = answer.summary || `${count(answer.claims.length, 'finding')}, and no summary.`;
    return label ? `${label}: ${summary}` : summary;
  });
  return paragraphs(...summaries) || null;
}

async function review(
  job: ReviewJob,
  context: RunContext,
  checkout: () => Promise<Checkout>,
  folder?: string,
): Promise<Outcome & ReviewState> {
  const sources = new Sources(job.review, redactorFor(job), folder);
  const { followed, outside } = await followEarlier(job, sources);
  const { back, stillGone } = await sortCleared(job, sources);
  followed.push(...back);
  const shown = await markSetAside(
    followed.map(({ now }) => now),
    job.review,
    sources,
  );
  const earlier = job.review.earlier && { ...job.review.earlier, findings: shown };
  const reports = await askEverySeat(job, earlier, context, checkout);
  const { status, error, unreviewed, unread } = judgeCoverage(job, reports, context);
  const found = await collectFindings(job, reports, sources);
  const compared = await compareWithEarlier(found, followed, { job, sources, reports, unread });
  const marked = await markSetAside(compared.findings, job.review, sources);
  const seats = job.seats.filter((seat) => {
    const own = reports.filter((each) => each.seat === seat);
    return own.length === 0 || own.some((each) => !each.error);
  });
  const verified = job.review.verify
    ? await verifyFindings(marked, { job, context, sources, seats, checkout })
    : { findings: marked, error: null };
  if (error && verified.error && !context.signal.aborted) context.warn(verified.error.message);
  return {
    status: status === 'ok' && verified.error ? 'partial' : status,
    answer: joinSummaries(job, reports),
    error: error ?? verified.error,
    findings: numbered(verified.findings),
    skipped: [...unreviewed, ...job.review.skipped],
    gone: compared.gone.map(({ before }) => unnumbered(before)),
    cleared: withCleared(stillGone, compared.gone, job),
    outside: outside.length > 0 ? outside.map(unnumbered) : undefined,
    unread,
    verdicts:
      job.review.trial &&
      reports.flatMap(({ seat, answer }) => answer?.earlier.map((each) => ({ seat: seat.name, ...each })) ?? []),
  };
}

/**
 * Every seat reviews every part on its own. A change with nothing to review calls no model, and is not copied.
 * `given` stands in for the working tree.
 */
export async function runReview(job: ReviewJob, context: RunContext, given?: Checkout): Promise<Outcome & ReviewState> {
  if (given) return review(job, context, async () => given, given.root);
  let opening: Promise<Checkout> | undefined;
  try {
    return await review(job, context, () => {
      opening ??= openCheckout(job, context);
      return opening;
    });
  } finally {
    (await opening)?.close();
  }
}
