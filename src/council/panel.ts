import type { RunContext } from '../core/job';
import { askAll, type Discussion, reportsOf, turnsOf } from './discussion';
import { type CouncilJob, firstRoundOf } from './job';
import { panelPrompt } from './prompts';

export async function holdPanel(job: CouncilJob, context: RunContext): Promise<Discussion> {
  const sessions = new Map(Object.entries(job.sessions));
  const calls = await askAll(job, context, (seat) => {
    const session = sessions.get(seat.name);
    const prompt = panelPrompt(job, seat, session !== undefined);
    return context.call({ seat, step: 'answer', round: firstRoundOf(job), session, ...prompt });
  });
  return { turns: turnsOf(calls), reports: reportsOf(job, calls), ending: 'Every seat was asked once.' };
}
