import type { Seat } from '../../core/agent';
import type { CallOrder, Outcome, RunContext } from '../../core/job';
import { count } from '../../core/text';
import { withKey } from '../shared/labels';
import { isDropped } from '../shared/quorum';
import type { Discussion } from './discussion';
import { earlierTurns, type Prompt, synthesisPrompt } from './prompts';
import type { CouncilJob, Turn, Votes } from './saved';
import { ABSTAIN, readVote } from './votes/read-vote';
import { ledByVotes } from './votes/report';

/** By default a seat that answered, so that no work goes to a vendor that nobody chose. It sheds its role. */
function chooseSynthesizer(job: CouncilJob, { reports, turns }: Discussion): Seat | undefined {
  if (job.synthesizer) return { name: job.synthesizer.profile, agent: job.synthesizer, optional: false };
  const seat = reports.find(({ error }) => !error)?.seat ?? job.seats.find(({ name }) => name === turns[0]?.seat);
  return seat && { ...seat, agent: { ...seat.agent, role: null } };
}

/** Leaves out the oldest turns, never a seat's last, until the rest fits. Nothing is left out silently. */
function fittingPrompt(
  job: CouncilJob,
  seat: Seat,
  discussion: Discussion,
  votes: Votes | undefined,
  context: RunContext,
): Prompt {
  const all = job.kind === 'debate' ? [...earlierTurns(job), ...discussion.turns] : discussion.turns;
  const silent = discussion.reports.filter(
    (report) => !isDropped(report) && !all.some((turn) => turn.seat === report.seat.name),
  );
  const promptFor = (turns: Turn[]): Prompt => {
    const gaps = [
      silent.length > 0 &&
        `${count(silent.length, 'further participant')} gave no answer, which is neither assent nor dissent.`,
      turns.length < all.length &&
        `The oldest ${count(all.length - turns.length, 'contribution')} did not fit here; say so.`,
    ];
    return synthesisPrompt(job, turns, gaps.filter(Boolean).join(' '), votes);
  };
  let kept = all;
  while (context.tooLarge(seat, promptFor(kept).prompt)) {
    const oldest = kept.findIndex((turn, index) => kept.slice(index + 1).some((later) => later.seat === turn.seat));
    if (oldest < 0) return promptFor(all);
    kept = kept.toSpliced(oldest, 1);
  }
  if (kept.length < all.length) {
    context.warn(
      `The whole transcript is too long for ${seat.name}, so the synthesis leaves out the oldest ${count(all.length - kept.length, 'turn')} of ${all.length}.`,
    );
  }
  return promptFor(kept);
}

function withRecommendation(votes: Votes, synthesis: string): Votes {
  const choice = readVote(synthesis, Object.keys(votes.tally), 'recommendation');
  return { ...votes, recommended: choice === ABSTAIN ? null : choice };
}

/** Undefined where there is nothing to synthesize. */
export async function synthesize(
  job: CouncilJob,
  discussion: Discussion,
  votes: Votes | undefined,
  context: RunContext,
): Promise<(Pick<Outcome, 'answer' | 'error'> & { votes?: Votes }) | undefined> {
  const seat = chooseSynthesizer(job, discussion);
  const round = discussion.turns.at(-1)?.round;
  if (!seat || round === undefined) return undefined;
  const order: CallOrder = {
    seat,
    step: 'synthesis',
    round,
    access: 'read-only',
    ...fittingPrompt(job, seat, discussion, votes, context),
  };
  if (!job.schema) {
    const { text, error } = await context.call(order);
    const compared = votes && !error ? withRecommendation(votes, text) : votes;
    return { answer: ledByVotes(job, compared, withKey(text, job)), error, votes: compared };
  }
  const { call, json } = await (await import('../../structured/schema-call')).callWithSchema(
    context,
    order,
    job.schema,
  );
  return { answer: json, error: call.error };
}
