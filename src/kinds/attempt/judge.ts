import judgeTemplate from '../../../systemprompts/attempt/judge.txt';
import type { Failure } from '../../core/errors';
import { fence } from '../../core/fence';
import type { CallOrder, RunContext } from '../../core/job';
import { asObject, asString, parseJson } from '../../core/json';
import type { Quotation } from '../../core/marks';
import { fill, paragraphs, withCommas } from '../../core/text';
import { dealLabels, withKey } from '../shared/labels';
import { protectedPaths } from './cautions';
import { editedTests } from './edited-tests';
import { patchText } from './masks';
import type { AttemptJob, Check, Round, Ruling } from './saved';
import { bentWords, contenders } from './standing';
import { ending, verdictOf } from './summary';

const MAX_PATCH_CHARACTERS = 200_000;

/** A patch that its seat finished. */
export interface Candidate extends Round {
  seat: string;
}

export const isEligible = ({ check }: Candidate): boolean => check?.passed !== false;

/** That of the call which made the patch. */
export const idOf = ({ tickets }: Candidate): string => tickets.at(-1) ?? '';

/** The best of some patches is also the best of any few of them that include it. */
const fits = ({ winner, among }: Ruling, eligible: Candidate[]): boolean =>
  eligible.some(({ seat }) => seat === winner) && eligible.every((candidate) => among.includes(idOf(candidate)));

function exhibits(job: AttemptJob, candidate: Candidate, label: string, limit: number): Quotation[] {
  const patch = patchText(job, candidate.changes);
  const bentBy = candidate.check?.bentBy;
  const notes = [
    bentBy
      ? 'it passes the check only with its own edits to tests, or to what runs them'
      : candidate.check && `it ${verdictOf(candidate.check)} the check`,
    editedTests(candidate.changes).length > 0 && 'it edits or deletes tests',
    protectedPaths(candidate.changes).length > 0 && 'it writes to a protected path, so it cannot be applied',
    patch.length > limit && 'only its start fits here',
  ];
  return [
    ...(bentBy ? [{ label: `a warning about ${label}`, text: `Its patch ${bentWords(bentBy)}.` }] : []),
    { label: [`the patch of ${label}`, ...notes].filter(Boolean).join('; '), text: patch.slice(0, limit) },
    ...(candidate.account.trim()
      ? [{ label: `what ${label} says of its patch`, text: ending(candidate.account) }]
      : []),
    ...(candidate.check ? [{ label: `the check's output for ${label}`, text: candidate.check.output }] : []),
  ];
}

/** Null, with the cause, if the judge gave no ruling. */
export async function judge(
  job: AttemptJob,
  candidates: Candidate[],
  { untouched, rulings }: { untouched: Check | null; rulings: Ruling[] },
  context: RunContext,
): Promise<{ ruling: Ruling | null; error: Failure | null }> {
  const first = job.seats.find(({ name }) => name === candidates[0]?.seat) ?? job.seats[0];
  const agent = job.judge ?? (first && { ...first.agent, role: null });
  if (!agent) return { ruling: null, error: null };
  const seat = { name: job.judge?.profile ?? first?.name ?? agent.profile, agent, optional: false };
  const labelled = [...dealLabels(job)].flatMap(([name, label]) =>
    candidates.filter((candidate) => candidate.seat === name).map((candidate) => ({ candidate, label })),
  );
  const best = contenders(candidates);
  const eligible = labelled.filter(({ candidate }) => best.includes(candidate));
  const labels = eligible.map(({ label }) => label);

  // Not the checks' output, which differs from one run of them to the next.
  const orderAmong = (ids: string[]): CallOrder => ({
    seat,
    step: 'synthesis',
    round: 1,
    access: 'read-only',
    prompt: '',
    dependsOn: ids.join(),
  });
  const earlier = rulings.findLast((ruling) => fits(ruling, best));
  if (earlier) {
    // So that its call counts as this run's.
    if (context.isAnswered(orderAmong(earlier.among))) await context.call(orderAmong(earlier.among));
    return { ruling: earlier, error: null };
  }

  const among = eligible.map(({ candidate }) => idOf(candidate));
  const orderWithin = (limit: number): CallOrder => {
    const { tag, text } = fence([
      { label: 'the task', text: job.task },
      ...(untouched
        ? [{ label: `the check's output without any patch; it ${verdictOf(untouched)}`, text: untouched.output }]
        : []),
      ...labelled.flatMap(({ candidate, label }) => exhibits(job, candidate, label, limit)),
    ]);
    const prompt = paragraphs(fill(judgeTemplate, { tag, eligible: labels.join(', ') }), text);
    return { ...orderAmong(among), prompt };
  };
  let limit = MAX_PATCH_CHARACTERS;
  while (limit > 2000 && context.tooLarge(seat, orderWithin(limit + 1000).prompt)) limit = Math.floor(limit / 2);
  for (const candidate of candidates.filter(({ changes }) => patchText(job, changes).length > limit))
    context.warn(`The judge saw only the first ${withCommas(limit)} characters of the patch of ${candidate.seat}.`);

  const schema = {
    type: 'object',
    properties: { reason: { type: 'string' }, winner: { type: 'string', enum: labels } },
    required: ['reason', 'winner'],
    additionalProperties: false,
  };
  const { call, json } = await (await import('../../structured/schema-call')).callWithSchema(
    context,
    { ...orderWithin(limit), masksKeys: true },
    schema,
  );
  const { winner, reason } = asObject(parseJson(json ?? ''));
  const chosen = eligible.find(({ label }) => label === winner);
  return {
    ruling: chosen ? { winner: chosen.candidate.seat, reason: withKey(asString(reason) ?? '', job), among } : null,
    error: call.error,
  };
}
