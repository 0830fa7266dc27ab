import type { Failure } from '../../core/errors';
import type { Outcome, RunContext } from '../../core/job';
import { count } from '../../core/text';
import { bestPatch, type Candidate } from '../attempt/api';
import type { PatchLook } from '../review/saved';
import { lookAt } from './look';
import { isOpen, judgeFindings, withKnownNumbers } from './outcomes';
import { declinedIn, taskFor } from './prompt';
import { asAttempt, type FixFields, type FixFinding, type FixJob, type Try } from './saved';

const STOPPED: Failure = { code: 'cancelled', message: 'It was stopped.', hint: 'Retry the run.' };

/** How things stand after a round. */
interface Standing {
  round: number;
  findings: FixFinding[];
  patch?: Candidate;
  look?: PatchLook;
}

const failsCheck = ({ patch }: Standing): boolean => patch?.check?.passed === false;
const openIn = ({ findings }: Standing): FixFinding[] => findings.filter(isOpen);

function fixesSomething(before: Standing, after: Standing): boolean {
  const open = new Set(openIn(before).map(({ number }) => number));
  return (
    after.findings.some((finding) => !isOpen(finding) && open.has(finding.number)) ||
    (failsCheck(before) && !failsCheck(after))
  );
}

const isWorse = (before: Standing, after: Standing): boolean =>
  (failsCheck(after) && !failsCheck(before)) || openIn(after).length > openIn(before).length;

/** The first round's seats, with the winner's work as that round left it. */
export function attemptFields(tries: Try[], round: number): Try {
  const [first = {}] = tries;
  const latest = tries[round - 1] ?? first;
  const newest = <Item extends { seat: string }>(items: Item[] = [], later: Item[] = []): Item[] =>
    items.map((item) => later.find(({ seat }) => seat === item.seat) ?? item);
  return {
    winner: first.winner ?? null,
    untouched: first.untouched,
    checkBefore: first.checkBefore,
    work: newest(first.work, latest.work),
    attempts: newest(first.attempts, latest.attempts),
  };
}

function withReasons(findings: FixFinding[], tries: Try[]): FixFinding[] {
  const accounts = tries.flatMap(({ winner, work = [] }) =>
    work.flatMap(({ seat, finished }) => (!winner || seat === winner ? (finished?.account ?? []) : [])),
  );
  const reasons = declinedIn(accounts.join('\n'));
  return findings.map((finding) => {
    const declined = isOpen(finding) && reasons.get(finding.number ?? 0);
    return declined ? { ...finding, declined } : finding;
  });
}

function summary(standing: Standing): string {
  const { findings, patch } = standing;
  const fixed = `${findings.length - openIn(standing).length} of ${count(findings.length, 'finding')} fixed.`;
  return patch?.check ? `${fixed} The check ${patch.check.passed ? 'passed' : 'failed'}.` : fixed;
}

export async function runFix(job: FixJob, context: RunContext, kept: Partial<FixFields>): Promise<Outcome> {
  if (job.chosen.length === 0)
    return { status: 'ok', answer: 'No finding is open, so nobody was called.', error: null };
  const { tries = [], checkOnly } = kept;
  let standing: Standing = {
    round: 1,
    findings: job.chosen.map((finding) => ({ ...finding, state: 'open', outcome: 'open' })),
  };
  const save = (): void =>
    context.record({
      ...attemptFields(tries, standing.round),
      tries,
      findings: withReasons(standing.findings, tries),
      secondLook: standing.look ?? null,
    });
  const end = (error: Failure | null = null): Outcome => {
    if (!standing.patch) return { status: 'failed', answer: null, error };
    return { status: error ? 'partial' : 'ok', answer: summary(standing), error };
  };
  const stopped: Outcome = { status: 'cancelled', answer: null, error: STOPPED };

  for (let round = 1; round <= job.rounds; round++) {
    const before = standing;
    const own = tries[round - 1] ?? { untouched: tries[0]?.untouched };
    tries[round - 1] = own;
    const attempt = before.patch
      ? {
          ...asAttempt(job),
          seats: job.seats.filter(({ name }) => name === before.patch?.seat),
          task: taskFor(openIn(before), before.patch),
        }
      : asAttempt(job);
    const { patch, outcome } = await bestPatch(
      { job: attempt, round, base: before.patch?.changes, own, save },
      context,
    );
    if (context.signal.aborted) return stopped;
    // A later round that only takes the patch back has not failed. It has fixed nothing.
    if (!patch) return end(before.patch && !own.work?.some(({ error }) => error) ? null : outcome.error);
    if (patch.changes.base64 === before.patch?.changes.base64 && failsCheck(before) === (patch.check?.passed === false))
      break;

    if (!before.patch) standing = { ...before, patch };
    const look = await lookAt(
      job,
      patch.changes,
      before.findings.filter(({ state }) => state === 'new'),
      context,
    );
    if (context.signal.aborted) return stopped;
    const findings = judgeFindings(job, before.findings, look);
    const after = { round, patch, look: withKnownNumbers(look, job, findings), findings };
    const helped = fixesSomething(before, after);
    if (before.patch && !helped && !look.state.error && isWorse(before, after)) {
      context.warn(`Round ${round} made things worse, so this is the patch of round ${before.round}.`);
      break;
    }
    standing = after;
    save();
    if (look.state.error) return end(look.state.error);
    const isLeft = openIn(after).length > 0 || (failsCheck(after) && !patch.check?.cannotStart);
    if (!tries[round]?.winner && (checkOnly || !helped || !isLeft)) break;
  }
  return end();
}
