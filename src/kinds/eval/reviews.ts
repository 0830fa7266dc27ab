// Every seat's review of one case, in a copy that holds nothing later.
import type { Seat } from '../../core/agent';
import { digest } from '../../core/digest';
import { type Failure, toFailure } from '../../core/errors';
import { totalUsage } from '../../core/format';
import type { CallOrder, RunContext } from '../../core/job';
import { PrivateCopy, readOriginal } from '../../git/copy';
import { openRepository } from '../../git/git';
import { keptBackLine } from '../../secrets/files';
import { storedSecretPaths } from '../../secrets/paths';
import type { Checkout } from '../review/api';
import { runReview } from '../review/api';
import type { ReviewJob } from '../review/saved';
import { blame, type Calls, isPostponed } from './calls';
import type { EvalJob, PreparedCase, SeatReview } from './saved';

export interface Reviewed {
  reviews: SeatReview[];
  error: Failure | null;
}

export function asReview(job: EvalJob, { review }: PreparedCase, seats = job.seats): ReviewJob {
  const { focus, judge, cases, unfit, reserve, hiding, ...setting } = job;
  return { ...setting, kind: 'review', cwd: review.root, seats, review, concurrency: 1 };
}

async function reviewBy(
  seat: Seat,
  job: EvalJob,
  each: PreparedCase,
  context: RunContext,
  checkout: Checkout,
  calls: Calls,
): Promise<SeatReview | Failure> {
  const orders: CallOrder[] = [];
  let cause: Failure | null = null;
  let wasTried = false;
  const call: RunContext['call'] = async (order) => {
    if (!order.repairs) {
      orders.push(order);
      wasTried ||= context.callsFor(order).length > 0;
    }
    const made = await context.call(order);
    if (made.error && !(cause && isPostponed(made.error))) cause = made.error;
    return made;
  };
  const { error, findings } = await runReview(asReview(job, each, [seat]), { ...context, call }, checkout);
  if (error) {
    // Otherwise a few cases that it always refuses would stop every retry at the same place.
    if (!wasTried) calls.noteFailedReview(seat.name, cause ?? error);
    return blame(seat.name, cause ?? error);
  }
  calls.noteReview(seat.name);
  return {
    seat: seat.name,
    // Two seats may give the very same finding.
    findings: findings.map((finding) => ({ ...finding, id: digest(each.commit, seat.name, finding.id).slice(0, 10) })),
    usage: totalUsage([...new Set(orders.flatMap(context.callsFor))]),
  };
}

export async function reviewCase(
  job: EvalJob,
  each: PreparedCase,
  context: RunContext,
  calls: Calls,
): Promise<Reviewed> {
  const { root } = each.review;
  let copy: PrivateCopy | undefined;
  try {
    // Once the calls have stopped, only saved answers are read, which need no copy.
    if (!calls.hasStopped) {
      const original = await readOriginal(await openRepository(root, context.signal));
      const version = { commit: each.commit, isSealed: true, isSecret: storedSecretPaths(job.hide, root) };
      copy = await PrivateCopy.create(original, version, context.signal);
      if (copy.keptBack.length > 0) context.warn(keptBackLine(copy.keptBack));
    }
    const checkoutFor = ({ name }: Seat): Checkout => ({
      root: copy?.git.directory ?? root,
      copy: copy && {
        ...copy.placeFor(root),
        sealed: { hidden: job.hiding.seats.includes(name) ? job.hiding.folders : [] },
      },
      stale: false,
      close() {},
    });
    const ends = await Promise.all(
      job.seats.map((seat) => reviewBy(seat, job, each, context, checkoutFor(seat), calls)),
    );
    const errors = ends.filter((end) => 'code' in end);
    const error = errors.find((each) => !isPostponed(each)) ?? errors[0] ?? null;
    return { reviews: ends.filter((end) => 'seat' in end), error };
  } catch (error) {
    return { reviews: [], error: toFailure(error) };
  } finally {
    copy?.close();
  }
}
