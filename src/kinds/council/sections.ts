import { paragraphs } from '../../core/text';
import type { Section } from '../kind';
import type { CitingCall } from '../shared/citations/saved';
import { withMarks } from '../shared/citations/wording';
import { briefly } from '../shared/material';
import { isSynthesis } from '../shared/steps';
import type { CouncilJob } from './saved';
import type { CouncilRecord } from './transcript';
import { describeTurn, turnsInOrder, usageTable } from './transcript';

// A council, for a terminal.

function speech(job: CouncilJob, call: CitingCall): Section {
  const { error, text, seat } = call;
  const heading = isSynthesis(call) ? `Synthesis by ${seat}` : describeTurn(job, call);
  if (!error) return { heading, text: withMarks(text, call.cited) };
  return { heading: `${heading}: no answer`, text: paragraphs(error.message, text && 'It ended after this:', text) };
}

export const earlierSections = (job: CouncilJob): Section[] =>
  job.earlier.flatMap(({ topic, turns, synthesis, synthesisCited }) => [
    ...(topic === '' ? [] : [{ heading: 'Topic', text: briefly(topic) }]),
    ...turns.map((turn) => ({ heading: describeTurn(job, turn), text: withMarks(turn.text, turn.cited) })),
    ...(synthesis === null ? [] : [{ heading: 'Synthesis', text: withMarks(synthesis, synthesisCited) }]),
  ]);

export function ownSections(
  job: CouncilJob,
  { calls, unreplaced, paidFor, ending }: CouncilRecord,
  synthesisAt: 'first' | 'last',
): Section[] {
  const synthesis = calls.findLast(isSynthesis);
  const result = synthesis ? [speech(job, synthesis)] : [];
  return [
    ...(synthesisAt === 'first' ? result : []),
    { heading: 'Topic', text: briefly(job.topic || (job.earlier[0]?.topic ?? '')) },
    ...turnsInOrder(job, calls).map((call) => speech(job, call)),
    ...(synthesisAt === 'last' ? result : []),
    ...unreplaced
      .map((call) => speech(job, call))
      .map((each) => ({ ...each, heading: `${each.heading}, before the retry` })),
    { heading: 'Time and cost', text: paragraphs(ending, usageTable(job, paidFor)) },
  ];
}
