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

const earlierAnswer = ({ answer, profile }: QuestionAndAnswer, index: number): Html =>
  sideBySide([
    card(`Answer ${index + 1}`, profile && byline(`By ${profile}`), markdown(answer) || byline('No answer.')),
  ]);

/** A thread reads from its first question down to the latest answer. */
export function askPage(run: Run<AskJob>, isJson: boolean): Page {
  const { job, state } = run;
  const seat = job.seats[0]?.name ?? '';
  const text = state.answer ?? currentCalls(run).at(-1)?.text.trim();
  // It may come from other runs, which are not masked yet.
  const earlier = redactorFor(job).data(threadOf(run).slice(0, -1));
  const answer =
    !!text &&
    result(
      state.answer === null ? 'Unfinished answer' : 'Answer',
      isJson ? codeBlock(text, 'json') : markdown(text),
      citationsPart(currentCalls(run).at(-1)?.cited),
      byline(`By ${seat}`, modelOf(job, state.calls, seat)),
    );
  const [first, ...later] = earlier;
  if (!first) return { ...headedBy(job.prompt), body: html`${answer}` };
  const amount = earlier.length + 1;
  return {
    ...headedBy(first.prompt),
    body: html`${[
      byline(`A thread of ${amount} questions`, html`<a href="#latest">Go to the last</a>`),
      earlierAnswer(first, 0),
      later.map((each, index) =>
        section(`Question ${index + 2}`, question(each.prompt), earlierAnswer(each, index + 1)),
      ),
      html`<div id="latest">${section(`Question ${amount}`, question(job.prompt), answer)}</div>`,
    ]}`,
  };
}
