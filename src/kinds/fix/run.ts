import type { Failure } from '../../core/errors';
import type { Outcome, RunContext } from '../../core/job';
import { count } from '../../core/text';
import { bestPatch, type Candidate } from '../attempt/api';
import { findingId } from '../review/api';
import type { PatchLook } from '../review/saved';
import { declinedIn, testsIn } from './account';
import { exhibitsFor } from './exhibits';
import { lookAt } from './look';
import { failsCheck, isOpen, judgeFindings, withKnownNumbers } from './outcomes';
import { taskAfter } from './prompt';
import { stillFails, withTests } from './regression';
import { asAttempt, type FixFields, type FixFinding, type FixJob, type Try } from './saved';
import { isClearedUntouched, withUntouched } from './untouched';

const STOPPED: Failure = { code: 'cancelled', message: 'It was stopped.', hint: 'Retry the run.' };

/** How things stand after a round. */
interface Standing {
  round: number;
  findings: FixFinding[];
  patch?: Candidate;
  look?: PatchLook;
}

const openIn = ({ findings }: Standing): FixFinding[] => findings.filter(isOpen);

function fixesSomething(before: Standing, after: Standing): boolean {
  const open = new Set(openIn(before).map(({ number }) => number));
  return (
    after.findings.some((finding) => !isOpen(finding) && open.has(finding.number)) ||
    (failsCheck(before.patch) && !failsCheck(after.patch))
  );
}

const isWorse = (before: Standing, after: Standing): boolean =>
  (failsCheck(after.patch) && !failsCheck(before.patch)) || openIn(after).length > openIn(before).length;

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

/** All that the seat has said, up to that round. Without a seat, that of every one. */
const accountOf = (tries: Try[], seat: string | null | undefined): string =>
  tries
    .flatMap(({ work = [] }) =>
      work.flatMap((each) => (each.seat === (seat ?? each.seat) && each.finished?.account) || []),
    )
    .join('\n\n');

function withDeclined(findings: FixFinding[], tries: Try[]): FixFinding[] {
  const reasons = declinedIn(accountOf(tries, tries[0]?.winner));
  return findings.map((finding) => ({
    ...finding,
    declined: isOpen(finding) ? reasons.get(finding.number ?? 0) : undefined,
  }));
}

function summary({ findings, patch }: Standing): string {
  const asked = findings.filter(({ state }) => state !== 'new');
  const reproduced = asked.filter(({ evidence }) => evidence === 'test').length;
  const brought = findings.filter((finding) => finding.state === 'new' && isOpen(finding)).length;
  const fixed = `${asked.filter((finding) => !isOpen(finding)).length} of ${count(asked.length, 'finding')} fixed`;
  const untouched = asked.filter(isClearedUntouched).map(({ number }) => number);
  const check = patch?.check;
  return [
    reproduced > 0 ? `${fixed}, ${reproduced} reproduced by a test.` : `${fixed}.`,
    untouched.length > 0 &&
      `The patch leaves the code of finding ${untouched.join(', ')} as it was, so look at that yourself.`,
    brought > 0 && `The patch brings in ${count(brought, 'finding')}.`,
    check &&
      `The check ${check.bentBy ? "passes only with the patch's edits to it" : check.passed ? 'passed' : 'failed'}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Whether a next round would know something that this one did not. */
function isWorthAnother(before: Standing, after: Standing, breaksCheck: boolean): boolean {
  const left = openIn(after).filter(({ declined }) => !declined);
  const check = after.patch?.check;
  if (left.length === 0 && (!failsCheck(after.patch) || check?.cannotStart)) return false;
  const hasFirstReasons = after.round === 1 && left.some(({ reasons }) => reasons);
  return (
    fixesSomething(before, after) || breaksCheck || Boolean(check?.bentBy) || left.some(stillFails) || hasFirstReasons
  );
}

export async function runFix(job: FixJob, context: RunContext, kept: Partial<FixFields>): Promise<Outcome> {
  const { reviewFailure = null } = job;
  if (job.chosen.length === 0)
    return {
      status: reviewFailure ? 'partial' : 'ok',
      answer: 'No finding is open, so nobody was called.',
      error: reviewFailure,
    };
  const { tries = [], checkOnly } = kept;
  let standing: Standing = {
    round: 1,
    findings: job.chosen.map((finding) => ({ ...finding, state: 'open', outcome: 'open' })),
  };
  const save = (): void =>
    context.record({
      ...attemptFields(tries, standing.round),
      tries,
      round: standing.round,
      findings: withDeclined(standing.findings, tries),
      secondLook: standing.look ?? null,
    });
  const end = (error: Failure | null = null): Outcome => {
    if (!standing.patch) return { status: 'failed', answer: null, error };
    return {
      status: (error ?? reviewFailure) ? 'partial' : 'ok',
      answer: summary(standing),
      error: error ?? reviewFailure,
    };
  };
  const stopped: Outcome = { status: 'cancelled', answer: null, error: STOPPED };
  const breaksCheck = ({ check }: Candidate): boolean =>
    tries[0]?.untouched?.passed === true && check?.passed === false;

  for (let round = 1; round <= job.rounds; round++) {
    const before = standing;
    const own = tries[round - 1] ?? { untouched: tries[0]?.untouched };
    tries[round - 1] = own;
    const attempt = before.patch
      ? {
          ...asAttempt(job),
          seats: job.seats.filter(({ name }) => name === before.patch?.seat),
          task: taskAfter(job, {
            findings: before.findings,
            patch: before.patch,
            tests: tries[round - 2]?.tests ?? [],
            breaksCheck: breaksCheck(before.patch),
          }),
        }
      : asAttempt(job);
    let tested = before.findings;
    const examine = async ({ seat, changes }: Candidate, inRound: RunContext): Promise<void> => {
      if (!job.runsTests || job.check === null) return;
      const commands = testsIn(accountOf(tries.slice(0, round), seat));
      // A test that hangs is not waited for again on the same patch.
      if (changes.base64 === before.patch?.changes.base64) own.tests ??= tries[round - 2]?.tests;
      tested = await withTests(job, before.findings, { seat, commands, changes, own, save }, inRound);
    };
    const { patch, outcome } = await bestPatch(
      { job: attempt, round, base: before.patch?.changes, own, save, examine },
      context,
    );
    if (context.signal.aborted) return stopped;
    // A later round that only takes the patch back has not failed. It has fixed nothing.
    if (!patch) return end(before.patch && !own.work?.some(({ error }) => error) ? null : outcome.error);
    const factsOf = (each: Candidate | undefined, findings: FixFinding[]): string =>
      JSON.stringify([each?.changes.base64, failsCheck(each), findings.map(({ test }) => test)]);
    if (factsOf(patch, tested) === factsOf(before.patch, before.findings)) break;

    tested = withUntouched(tested, patch.changes);
    if (!before.patch) standing = { ...before, patch, findings: tested };
    const account = accountOf(tries.slice(0, round), patch.seat);
    const declined = declinedIn(account);
    // Nobody claims to have mended it and nothing shows that they did, so no reviewer can clear it.
    const isLeft = ({ number = 0, untouched, test }: FixFinding): boolean =>
      declined.has(number) && untouched !== undefined && test?.before !== 'failed';
    const trial = {
      exhibits: exhibitsFor(job, patch, account, tested, own.tests ?? []),
      failing: tested.filter((finding) => stillFails(finding) || isLeft(finding)).map(findingId),
    };
    const brought = before.findings.filter(({ state }) => state === 'new');
    const look = await lookAt(job, patch.changes, brought, trial, context);
    if (context.signal.aborted) return stopped;
    const findings = withDeclined(judgeFindings(job, tested, look), tries.slice(0, round));
    const after = { round, patch, look: withKnownNumbers(look, job, findings), findings };
    if (before.patch && !fixesSomething(before, after) && !look.state.error && isWorse(before, after)) {
      context.warn(`Round ${round} made things worse, so this is the patch of round ${before.round}.`);
      break;
    }
    standing = after;
    save();
    if (look.state.error) return end(look.state.error);
    if (!tries[round]?.winner && (checkOnly || !isWorthAnother(before, after, breaksCheck(patch)))) break;
  }
  return end();
}
