import proseForm from '../../../systemprompts/council/form-prose.txt';
import verdictForm from '../../../systemprompts/council/form-verdict.txt';
import opening from '../../../systemprompts/council/opening.txt';
import panel from '../../../systemprompts/council/panel.txt';
import panelFollowUp from '../../../systemprompts/council/panel-follow-up.txt';
import readingWording from '../../../systemprompts/council/reading.txt';
import synthesis from '../../../systemprompts/council/synthesis.txt';
import turn from '../../../systemprompts/council/turn.txt';
import { findManifest } from '../../agents/index';
import type { Seat } from '../../core/agent';
import { fence, type Quotation } from '../../core/fence';
import type { CallOrder } from '../../core/job';
import { markAll } from '../../core/marks';
import { count, fill, paragraphs } from '../../core/text';
import { redactorFor } from '../../secrets/redactor';
import { labelWithFailures } from '../shared/citations/wording';
import { dealLabels } from '../shared/labels';
import { firstRound } from './discussion';
import type { CouncilJob, EarlierDiscussion, Turn, Votes } from './saved';
import { countNote, voteRequest } from './votes/prompts';

/** No prompt names a seat: models defer to names, and favour their own. */
export type Prompt = Pick<CallOrder, 'prompt' | 'dependsOn'>;

export const earlierTurns = (job: CouncilJob): Turn[] => job.earlier.flatMap(({ turns }) => turns);

/** Turns that were given unseen have no order of their own, so they take the shuffled order of their labels. */
export function quoteTurns(job: CouncilJob, turns: Turn[]): Quotation[] {
  const labels = dealLabels(job);
  const { content } = redactorFor(job);
  const labelOf = ({ seat }: Turn): string => labels.get(seat) ?? 'Participant';
  const unseen = ({ round }: Turn): boolean => job.kind === 'panel' || (round === 1 && job.opening === 'blind');
  return turns
    .toSorted((a, b) => a.round - b.round || (unseen(a) ? labelOf(a).localeCompare(labelOf(b)) : 0))
    .map((each) => ({
      label: labelWithFailures(
        job.kind === 'panel' ? labelOf(each) : `${labelOf(each)}, round ${each.round}`,
        each.cited,
      ),
      text: content(each.text),
    }));
}

/** The first question, and each later one. */
export function allTopics(job: CouncilJob): string {
  const [first, ...later] = [...job.earlier, job].filter(({ topic }) => topic !== '');
  return paragraphs(
    first?.topic,
    ...later.map((asked) => `${asked === job ? 'The question now' : 'A later question'}:\n\n${asked.topic}`),
  );
}

const quoteSynthesis = (job: CouncilJob, label: string, part: EarlierDiscussion | undefined): Quotation[] =>
  part?.synthesis
    ? [{ label: labelWithFailures(label, part.synthesisCited), text: redactorFor(job).content(part.synthesis) }]
    : [];

const lastSynthesis = (job: CouncilJob): Quotation[] =>
  quoteSynthesis(job, 'the earlier synthesis', job.earlier.at(-1));

/** A server cannot see the project, and would have to invent its citations. */
const readingNote = ({ agent }: Seat): string => (findManifest(agent).remote ? '' : ` ${readingWording.trim()}`);

function panelQuestion(job: CouncilJob, seat: Seat, inSession: boolean): Prompt {
  const values = { topic: job.topic, reading: readingNote(seat) };
  if (job.earlier.length === 0) return { prompt: fill(panel, values) };
  const replay = job.earlier.flatMap((part): Quotation[] => [
    { label: 'an earlier question', text: part.topic },
    ...part.turns
      .filter((each) => each.seat === seat.name)
      .map((own) => ({ label: labelWithFailures('your answer', own.cited), text: own.text })),
    ...quoteSynthesis(job, 'the synthesis of all answers', part),
  ]);
  const quotations = inSession ? lastSynthesis(job) : replay;
  if (quotations.length === 0) return { prompt: job.topic };
  const { tag, text: history } = fence(quotations);
  return {
    prompt: fill(panelFollowUp, { ...values, tag, history, label: dealLabels(job).get(seat.name) ?? '' }),
  };
}

const followedBy = (asked: Prompt, ending: string | undefined): Prompt => ({
  ...asked,
  prompt: paragraphs(asked.prompt, ending),
});

export const panelPrompt = (job: CouncilJob, seat: Seat, inSession: boolean): Prompt =>
  followedBy(panelQuestion(job, seat, inSession), voteRequest(job, seat));

/**
 * It stays the same for a whole debate, so that each prompt begins as the last one did and a vendor can serve that from
 * its cache. No seat is shown another's, and any that a turn repeats is taken out.
 */
const seatTag = ({ seed }: CouncilJob, { name }: Seat): string => fence([{ label: name, text: String(seed) }]).tag;

function debateQuestion(job: CouncilJob, seat: Seat, round: number, heard: Turn[]): Prompt {
  const values = {
    label: dealLabels(job).get(seat.name) ?? '',
    participants: count(job.seats.length, 'participant'),
    topic: allTopics(job),
    reading: readingNote(seat),
  };
  const earlier = [...quoteTurns(job, earlierTurns(job)), ...lastSynthesis(job)];
  const quotations = [...earlier, ...quoteTurns(job, heard)];
  if (quotations.length === 0) return { prompt: fill(opening, values) };
  const tag = seatTag(job, seat);
  const anyTag = new RegExp(job.seats.map((each) => seatTag(job, each)).join('|'), 'gi');
  const transcript = markAll(
    tag,
    quotations.map(({ label, text }) => ({ label, text: text.replace(anyTag, '(mark)') })),
  );
  const lastRound = firstRound(job) + job.rounds - 1;
  return { prompt: fill(turn, { ...values, round, lastRound, tag, transcript }), dependsOn: fence(quotations).tag };
}

export const debatePrompt = (job: CouncilJob, seat: Seat, round: number, heard: Turn[]): Prompt =>
  followedBy(debateQuestion(job, seat, round, heard), voteRequest(job, seat, round));

/** `gaps` tells the synthesizer what it is not being shown. */
export function synthesisPrompt(job: CouncilJob, turns: Turn[], gaps: string, votes?: Votes): Prompt {
  const counted = votes && countNote(job, votes);
  const { tag, text: transcript } = fence([
    ...(job.kind === 'panel' ? lastSynthesis(job) : []),
    ...quoteTurns(job, turns),
  ]);
  return {
    prompt: fill(synthesis, {
      kind: job.kind,
      topic: allTopics(job),
      tag,
      gaps,
      transcript,
      form: paragraphs((job.schema ? verdictForm : proseForm).trim(), counted),
    }),
    dependsOn: counted ? fence([{ label: tag, text: counted }]).tag : tag,
  };
}
