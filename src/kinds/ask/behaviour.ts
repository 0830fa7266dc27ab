import { findManifest } from '../../agents';
import { withFinalNewline } from '../../core/text';
import type { Run } from '../../runs/run';
import { redactorFor } from '../../secrets/redactor';
import type { Behaviour, Screen } from '../kind';
import { briefly } from '../shared/material';
import type { AskOptions } from './options';
import { prepareAsk } from './prepare';
import { runAsk } from './run';
import type { AskJob } from './saved';

const answersInJson = ({ schema, seats }: AskJob): boolean =>
  schema !== null || seats.some(({ agent }) => findManifest(agent).abilities(agent).printsJson);

async function printAnswer({ job, state }: Run<AskJob>, screen: Screen): Promise<void> {
  const { streamed } = screen;
  if (state.answer === null) {
    const unfinished = state.calls.at(-1)?.text.trim();
    if (unfinished && !streamed?.text.includes(unfinished)) screen.aside(`The unfinished answer:\n${unfinished}\n`);
    return;
  }
  if (answersInJson(job)) return screen.json(withFinalNewline(state.answer));
  const wasStreamed = streamed?.onStdout && streamed.text.trimEnd().endsWith(state.answer.trim());
  if (!wasStreamed) await screen.markdown(state.answer);
}

export const askBehaviour: Behaviour<AskJob, AskOptions> = {
  prepare: prepareAsk,
  run: runAsk,
  documentType: 'answer',
  document: ({ state }) => (state.answer === null ? null : withFinalNewline(state.answer)),
  print: printAnswer,
  show: printAnswer,
  page: async (run) => (await import('./page')).askPage(run, answersInJson(run.job)),
  outcome: ({ state }) => (state.answer === null ? null : 'answered'),
  handOver: ({ job, state }) => ({ question: job.prompt, result: state.answer }),
  thread: async (run) =>
    (await import('./thread')).threadOf(run).flatMap(({ prompt, answer, profile }) => [
      { heading: 'You', text: briefly(redactorFor(run.job).text(prompt)) },
      { heading: profile ?? run.job.seats[0]?.name ?? 'Answer', text: answer || '(No answer.)' },
    ]),
  answersInJson,
  plannedCalls: ({ seats, session, schema }) => seats.map((seat) => ({ seat, session, schema })),
};
