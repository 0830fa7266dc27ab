import { findManifest } from '../../../agents/index';
import type { Seat } from '../../../core/agent';
import { mapLimited } from '../../../core/concurrency';
import { digest } from '../../../core/digest';
import type { Failure } from '../../../core/errors';
import { failureCause } from '../../../core/errors';
import type { RunContext } from '../../../core/job';
import { count } from '../../../core/text';
import { Breaker } from '../../shared/breaker';
import { isSameVoice, outsideSeat } from '../../shared/voices';
import { pack } from '../change/pack';
import type { Checkout } from '../checkout';
import { type Finding, withoutVerdict } from '../findings/finding';
import { accountsOf, findingId } from '../findings/identity';
import type { Sources } from '../findings/sources';
import type { ReviewJob } from '../saved';
import { compareSeverity } from '../severity';
import type { Ruling } from './answer';
import { VERDICTS_SHAPE } from './answer';
import { checkEvidence } from './evidence';
import { verifyPrompt } from './prompt';

export const BATCH_SIZE = 10;

export interface Verification {
  findings: Finding[];
  /** Of the first verifier that failed. */
  error: Failure | null;
}

interface VerifyContext {
  job: ReviewJob;
  context: RunContext;
  sources: Sources;
  /** The seats that have answered, and so are known to work. */
  seats: Seat[];
  checkout(): Promise<Checkout>;
}

/** Each of a user's own programs and servers counts as a vendor. */
const vendorOf = ({ agent }: Seat): string => (findManifest(agent).vendor ? agent.provider : agent.profile);

/** Repeats such as claude#2 are seats of their own, but --verify-with names a profile, and so every seat that has it. */
function isOwnFinding({ seats }: Finding, verifier: Seat, job: ReviewJob): boolean {
  const named = job.review.verify?.agent;
  const alike = named ? job.seats.filter(({ agent }) => isSameVoice(agent, named)) : [];
  return [verifier, ...alike].some(({ name }) => seats.includes(name));
}

/** Always a seat or the one that was named, so that no code goes to a vendor that nobody chose. */
function chooseVerifier(finding: Finding, { job, seats }: VerifyContext): Seat | undefined {
  const named = job.review.verify?.agent;
  if (named)
    return (
      job.seats.find(({ agent }) => agent.profile === named.profile && agent.model === named.model) ??
      outsideSeat(named)
    );
  const vendors = job.seats.filter(({ name }) => finding.seats.includes(name)).map(vendorOf);
  const author = accountsOf(finding)[0]?.seat;
  return (
    seats.find((seat) => !vendors.includes(vendorOf(seat))) ??
    seats.find(({ name }) => !finding.seats.includes(name)) ??
    seats.find(({ name }) => name !== author) ??
    seats[0]
  );
}

function inBatches(findings: Finding[], verifying: VerifyContext): { seat: Seat; batch: Finding[] }[] {
  const bySeat = new Map<string, { seat: Seat; findings: Finding[] }>();
  for (const finding of findings) {
    const seat = chooseVerifier(finding, verifying);
    if (!seat) continue;
    const share = bySeat.get(seat.name) ?? { seat, findings: [] };
    share.findings.push(finding);
    bySeat.set(seat.name, share);
  }
  return [...bySeat.values()].flatMap(({ seat, findings: share }) =>
    pack(share, () => 1, BATCH_SIZE).map((batch) => ({
      seat: { ...seat, agent: { ...seat.agent, role: null } },
      batch,
    })),
  );
}

async function ruledOn(
  finding: Finding,
  rulings: Ruling[],
  seat: Seat,
  { job, sources, context }: VerifyContext,
): Promise<Finding> {
  const own = rulings.filter(({ id }) => id === finding.id);
  const [ruling] = own;
  if (!ruling || own.some(({ verdict }) => verdict !== ruling.verdict)) {
    context.warn(`${seat.name} gave no clear verdict on some findings, so they stay.`);
    return { ...finding, verdict: 'unsure', reason: 'The verifier gave no clear verdict on it.' };
  }
  const { verdict, reason, severity } = ruling;
  const ruled: Finding = { ...withoutVerdict(finding), verdict, reason, verifiedBy: seat.name };
  if (isOwnFinding(finding, seat, job)) ruled.selfVerified = true;
  if (verdict !== 'refuted')
    return severity && compareSeverity(severity, finding.severity) > 0 ? { ...ruled, milder: severity } : ruled;
  const evidence = await checkEvidence(ruling, job, sources);
  if (evidence) return { ...ruled, evidence };
  return {
    ...ruled,
    verdict: 'unsure',
    reason: `A refutation whose quote is not in the code does not count: ${ruling.reason}`,
  };
}

/** Has each finding that could count, and has no verdict yet, read by an agent that tries to refute it. */
export async function verifyFindings(findings: Finding[], verifying: VerifyContext): Promise<Verification> {
  const { job, context, sources } = verifying;
  const open = findings.filter(({ verifiedBy, dismissed, excluded }) => !verifiedBy && !dismissed && !excluded);
  const ruled = new Map<Finding, Finding>();
  const breaker = new Breaker(context);
  const errors = await mapLimited(inBatches(open, verifying), job.concurrency, async ({ seat, batch }, index) => {
    const { value, error } = await breaker.ask(seat, VERDICTS_SHAPE, async () => {
      const checkout = await verifying.checkout();
      const prompt = await verifyPrompt(batch, job.review, seat, sources, checkout);
      return {
        step: 'verify',
        round: index + 1,
        prompt,
        copy: checkout.copy,
        dependsOn: digest(batch.map(findingId)).slice(0, 16),
      };
    });
    for (const finding of batch) {
      const unverified: Finding = { ...finding, verdict: 'unsure', reason: 'The verifier failed.' };
      ruled.set(finding, value ? await ruledOn(finding, value, seat, verifying) : unverified);
    }
    return (
      error && {
        ...error,
        message: `${seat.name} failed to verify ${count(batch.length, 'finding')}: ${failureCause(error)}`,
      }
    );
  });
  return { findings: findings.map((finding) => ruled.get(finding) ?? finding), error: errors.find(Boolean) ?? null };
}
