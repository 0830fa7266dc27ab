import { codeBlock } from '../../page/code';
import { type Html, html } from '../../page/html';
import { markdown } from '../../page/markdown';
import type { Page } from '../../page/page';
import { byline, card, result, section, sideBySide } from '../../page/parts';
import { currentCalls, type Run } from '../../runs/run';
import { redactorFor } from '../../secrets/redactor';
import { citationsPart } from '../shared/citations/page';
import { headedBy, modelOf, question } from '../shared/page';
import type { AskJob, QuestionAndAnswer } from './saved';
import { threadOf } from './thread';

const exchange = ({ prompt, answer, profile }: QuestionAndAnswer, index: number): Html =>
  sideBySide([
    card(
      `Question ${index + 1}`,
      question(prompt),
      html`<h3>${profile ?? 'Answer'}</h3>`,
      markdown(answer) || byline('No answer.'),
    ),
  ]);

export function askPage(run: Run<AskJob>, isJson: boolean): Page {
  const { job, state } = run;
  const seat = job.seats[0]?.name ?? '';
  const text = state.answer ?? currentCalls(run).at(-1)?.text.trim();
  // It may come from other runs, which are not masked yet.
  const earlier = redactorFor(job).data(threadOf(run).slice(0, -1));
  return {
    ...headedBy(job.prompt),
    body: html`${[
      !!text &&
        result(
          state.answer === null ? 'Unfinished answer' : 'Answer',
          isJson ? codeBlock(text, 'json') : markdown(text),
          citationsPart(currentCalls(run).at(-1)?.cited),
          byline(`By ${seat}`, modelOf(job, state.calls, seat)),
        ),
      earlier.length > 0 && section('Earlier in this thread', earlier.map(exchange)),
    ]}`,
  };
}
