import { paragraphs } from '../../core/text';
import type { Section } from '../kind';
import { withMarks } from '../shared/citations/wording';
import { withNames } from '../shared/labels';
import { briefly } from '../shared/material';
import { isSynthesis } from '../shared/steps';
import { currentTopic, earlierParts, failedSynthesis, type Speech, speechesOf } from './history';
import { allTopics } from './prompts';
import type { CouncilJob } from './saved';
import type { CouncilRecord } from './transcript';
import { describeTurn, shownError, turnsInOrder, usageTable } from './transcript';
import { headline, renderVotes } from './votes/report';

// A council, for a terminal.

export const namedSynthesis = (job: CouncilJob, text: string): string => withNames(text, job, allTopics(job));

function speech(job: CouncilJob, call: Speech): Section {
  const { seat, step = '' } = call;
  const error = shownError(call);
  const text = isSynthesis({ step }) && !job.schema ? namedSynthesis(job, call.text) : call.text;
  const heading = isSynthesis({ step }) ? `Synthesis by ${seat}` : describeTurn(job, call);
  if (!error) return { heading, text: withMarks(text, call.cited) };
  return { heading: `${heading}: no answer`, text: paragraphs(error.message, text && 'It ended after this:', text) };
}

export const earlierSections = (job: CouncilJob): Section[] =>
  earlierParts(job).flatMap((part) => {
    const { topic, synthesis, synthesisCited, votes } = part;
    const failed = failedSynthesis(part);
    return [
      ...(topic === '' ? [] : [{ heading: 'Topic', text: briefly(topic) }]),
      ...speechesOf(job, part).map((turn) => speech(job, turn)),
      ...(votes ? [{ heading: 'Vote', text: headline(votes) }] : []),
      ...(synthesis === null ? [] : [{ heading: 'Synthesis', text: withMarks(synthesis, synthesisCited) }]),
      ...(failed ? [speech(job, failed)] : []),
    ];
  });

export function ownSections(
  job: CouncilJob,
  { calls, unreplaced, paidFor, ending, votes }: CouncilRecord,
  synthesisAt: 'first' | 'last',
): Section[] {
  const synthesis = calls.findLast(isSynthesis);
  const result = [
    ...(votes ? [{ heading: 'Vote', text: renderVotes(job, votes) }] : []),
    ...(synthesis ? [speech(job, synthesis)] : []),
  ];
  return [
    ...(synthesisAt === 'first' ? result : []),
    { heading: 'Topic', text: briefly(currentTopic(job)) },
    ...turnsInOrder(job, calls).map((call) => speech(job, call)),
    ...(synthesisAt === 'last' ? result : []),
    ...unreplaced
      .map((call) => speech(job, call))
      .map((each) => ({ ...each, heading: `${each.heading}, before the retry` })),
    { heading: 'Time and cost', text: paragraphs(ending, usageTable(job, paidFor)) },
  ];
}
