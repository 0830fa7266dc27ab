import replay from '../../../systemprompts/context/replay.txt';
import type { CallOrder, Outcome, RunContext } from '../../core/job';
import { fill } from '../../core/text';
import { redactorFor } from '../../secrets/redactor';
import { checkingCitations } from '../shared/citations';
import type { AskJob } from './saved';

export async function askPrompt(job: AskJob): Promise<string> {
  const { prompt, earlier, seats } = job;
  if (earlier.length === 0) return prompt;
  const isOwn = (profile?: string): boolean => profile === undefined || profile === seats[0]?.agent.profile;
  const { tag, text: history } = (await import('../../core/fence')).fence(
    earlier.flatMap(({ prompt: text, answer, profile }) =>
      answer === ''
        ? [{ label: 'an earlier request, which got no answer', text }]
        : [
            { label: 'an earlier request', text },
            isOwn(profile)
              ? { label: 'your answer', text: answer }
              : { label: "another agent's answer", text: redactorFor(job).content(answer) },
          ],
    ),
  );
  return fill(replay, { tag, history, prompt });
}

export async function runAsk(job: AskJob, plain: RunContext): Promise<Outcome> {
  const asked = [...(job.thread ?? job.earlier), job].map(({ prompt }) => prompt);
  const context = checkingCitations(job, asked, plain);
  const [seat] = job.seats;
  if (!seat) throw new Error('an ask has no seat');
  const order: CallOrder = { seat, step: 'answer', round: 1, prompt: await askPrompt(job), session: job.session };
  const { call, json } = job.schema
    ? await (await import('../../structured/schema-call')).callWithSchema(context, order, job.schema)
    : { call: await context.call(order), json: null };
  return { status: call.status, answer: call.error ? null : (json ?? call.text), error: call.error };
}
