import { formatCost, formatDuration, formatTokens, totalUsage } from '../../core/format';
import type { Call } from '../../core/result';
import { paragraphs } from '../../core/text';
import { failureLine } from '../shared/citations/wording';
import { dealLabels } from '../shared/labels';
import { asCode, shownLabel, withoutFraming } from '../shared/material';
import { quoteMarkdown } from '../shared/quote';
import { isLateVote, isSynthesis } from '../shared/steps';
import { currentTopic, earlierParts, failedSynthesis, inSpeakingOrder, type Speech, speechesOf } from './history';
import type { CouncilJob, EarlierDiscussion, Turn, Votes } from './saved';
import { headline, renderVotes } from './votes/report';

export interface CouncilRecord {
  /** The calls that make up the discussion. */
  calls: Call[];
  /** From before a retry that did not get as far. */
  unreplaced: Call[];
  /** All calls, also those that a retry replaced. */
  paidFor: Call[];
  ending: string;
  votes?: Votes;
}

const code = (name: string): string => `\`${name.replaceAll('`', "'")}\``;

/** Names a turn's speaker. `name` marks up the seat's name. */
export function describeTurn(
  job: CouncilJob,
  { seat, round, step = '' }: Pick<Turn, 'seat' | 'round'> & { step?: string },
  name = (plain: string): string => plain,
): string {
  const role = job.seats.find((each) => each.name === seat)?.roleName;
  return `${job.kind === 'debate' ? `Round ${round}: ` : ''}${name(seat)} (${dealLabels(job).get(seat)})${role ? ` as ${name(role)}` : ''}${isLateVote({ step }) ? ', asked again for its vote' : ''}`;
}

const renderHeading = (job: CouncilJob, turn: Pick<Turn, 'seat' | 'round'>): string =>
  `### ${describeTurn(job, turn, code)}`;

function renderTopic(topic: string): string {
  const { words, material } = withoutFraming(topic);
  return paragraphs(
    words !== '' && quoteMarkdown(words),
    material.length > 0 && `With ${material.map((each) => code(shownLabel(each))).join(', ')}, attached below.`,
  );
}

/** Last, since a long file would bury the answers. */
function attachments(job: CouncilJob): string[] {
  const material = [job, ...earlierParts(job)].flatMap(({ topic }) => withoutFraming(topic).material);
  const sections = new Set(material.map((each) => `### ${code(shownLabel(each))}\n\n${asCode(each)}`));
  return sections.size > 0 ? ['## Attached', ...sections] : [];
}

/** A reply that names no choice is whole, and needs no notice. The count says what came of it. */
export const shownError = ({ step = '', error = null, text }: Speech): Call['error'] =>
  isLateVote({ step }) && error?.code === 'invalid_output' && text.trim() !== '' ? null : error;

function renderText(call: Speech): string {
  const { text, cited } = call;
  const error = shownError(call);
  if (!error) return paragraphs(quoteMarkdown(text), failureLine(cited));
  return paragraphs(
    `No answer (${error.code}):`,
    quoteMarkdown(error.message),
    text.trim() !== '' && `It was cut off after this, which no other agent saw:\n\n${quoteMarkdown(text)}`,
  );
}

const renderSection = (job: CouncilJob, call: Call): string =>
  paragraphs(isSynthesis(call) ? `### Synthesis by ${code(call.seat)}` : renderHeading(job, call), renderText(call));

function synthesisSection(job: CouncilJob, call: Call): string {
  const seated = job.seats.some(({ agent }) => agent.profile === call.profile);
  const sameVendor = job.seats.some(({ agent }) => agent.provider === call.provider && !agent.command);
  const stake = seated ? ', which also had a seat' : sameVendor ? ', whose vendor also had a seat' : '';
  return paragraphs(
    '## Synthesis',
    `By ${code(call.seat)}${stake}. It saw neutral labels, not names.`,
    renderText(call),
  );
}

function earlierSection(job: CouncilJob, part: EarlierDiscussion, index: number): string {
  const { topic, synthesis, synthesisCited, votes } = part;
  const failed = failedSynthesis(part);
  return paragraphs(
    `## Earlier, part ${index + 1}`,
    topic && `### Topic\n\n${renderTopic(topic)}`,
    votes && `### Vote\n\n${headline(votes)}`,
    ...speechesOf(job, part).map((turn) => paragraphs(renderHeading(job, turn), renderText(turn))),
    failed && `### Synthesis\n\n${renderText(failed)}`,
    synthesis !== null && `### Synthesis\n\n${quoteMarkdown(synthesis)}`,
    failureLine(synthesisCited),
  );
}

export function usageTable(job: CouncilJob, calls: Call[]): string {
  const row = (name: string, own: Call[]): string => {
    const usage = totalUsage(own);
    const time = formatDuration(own.reduce((sum, call) => sum + call.durationMs, 0));
    const cells = [name, own.length, time, formatTokens(usage) ?? 'not reported', formatCost(usage) ?? 'not reported'];
    return `| ${cells.map((cell) => String(cell).replaceAll('|', '\\|')).join(' | ')} |`;
  };
  const syntheses = calls.filter(isSynthesis);
  return [
    '| Seat | Calls | Time | Tokens | Cost |',
    '|---|--:|--:|--:|--:|',
    ...job.seats.map(({ name }) =>
      row(
        code(name),
        calls.filter((call) => call.seat === name && !isSynthesis(call)),
      ),
    ),
    ...(syntheses.length > 0 ? [row('Synthesis', syntheses)] : []),
  ].join('\n');
}

export const turnsInOrder = (job: CouncilJob, calls: Call[]): Call[] =>
  inSpeakingOrder(
    job,
    calls.filter((call) => !isSynthesis(call)),
  );

export function renderTranscript(
  job: CouncilJob,
  { calls, unreplaced, paidFor, ending, votes }: CouncilRecord,
): string {
  const turns = turnsInOrder(job, calls);
  const synthesis = calls.findLast(isSynthesis);
  return `${paragraphs(
    job.kind === 'panel' ? '# Panel' : '# Debate',
    votes && `## Vote\n\n${renderVotes(job, votes)}`,
    synthesis && synthesisSection(job, synthesis),
    `## Topic\n\n${renderTopic(currentTopic(job))}`,
    job.kind === 'panel' ? '## Answers' : '## Turns',
    ...turns.map((call) => renderSection(job, call)),
    unreplaced.length > 0 && '## From an earlier attempt',
    ...unreplaced.map((call) => renderSection(job, call)),
    ...earlierParts(job).map((exchange, index) => earlierSection(job, exchange, index)),
    `## Why it ended\n\n${ending}`,
    `## Time and cost\n\n${usageTable(job, paidFor)}`,
    `The seed ${job.seed} shuffled the labels.`,
    ...attachments(job),
  )}\n`;
}
