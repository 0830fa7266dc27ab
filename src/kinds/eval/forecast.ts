import { count, withCommas } from '../../core/text';
import { reviewPromptTokens } from '../review/api';
import { promptTokens, roundedSum } from '../shared/tokens';
import { matchPrompt, matchShape, SCREEN_SHAPE, screenPrompt } from './judge';
import { asReview } from './reviews';
import type { EvalJob } from './saved';

/** It is the most, but for repairs and the screening of replacements: a case that is dropped is not reviewed, and one without findings is not matched. */
export function forecast(job: EvalJob): string | null {
  if (job.cases.length === 0) return null;
  const bugs = job.cases.flatMap((each) => each.bugs.map((bug) => ({ each, bug })));
  const judging = bugs.flatMap(({ each, bug }) => [
    promptTokens(job, job.judge, screenPrompt(each, bug), SCREEN_SHAPE.schema),
    promptTokens(job, job.judge, matchPrompt(each, bug, []), matchShape([]).schema),
  ]);
  const reviewing = job.cases.flatMap((each) => reviewPromptTokens(asReview(job, each)));
  const [calls, tokens] = [reviewing.length + judging.length, roundedSum([...reviewing, ...judging])];
  return [
    `For ${count(job.cases.length, 'case')} this takes up to ${count(calls, 'call')}, with about ${count(tokens, 'token')} of prompt:`,
    `${count(reviewing.length, 'review')}, and ${withCommas(judging.length)} by the judge. Repairs and what the agents read come on top.`,
    ...(job.reserve
      ? [
          `A dropped case is replaced by the next, until ${job.reserve.limit} ${job.reserve.limit === 1 ? 'is' : 'are'} compared or the ${'cases' in job.reserve.further ? 'file' : 'history'}${job.budget ? ' or the budget' : ''} ends. Each adds a call by the judge.`,
        ]
      : []),
  ].join('\n');
}
