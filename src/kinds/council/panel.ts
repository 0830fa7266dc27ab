import type { Seat } from '../../core/agent';
import type { RecordedCall, RunContext, Session } from '../../core/job';
import { askAll, type Discussion, firstRound, seatReports, wholeTurns } from './discussion';
import { panelPrompt } from './prompts';
import type { CouncilJob } from './saved';

export async function holdPanel(job: CouncilJob, context: RunContext): Promise<Discussion> {
  const sessions = new Map(Object.entries(job.sessions));
  const ask = (seat: Seat, session?: Session): Promise<RecordedCall> =>
    context.call({
      seat,
      step: 'answer',
      round: firstRound(job),
      session,
      keepsReserve: job.synthesize,
      ...panelPrompt(job, seat, session !== undefined),
    });
  const calls = await askAll(job, context, async (seat) => {
    const session = sessions.get(seat.name);
    const call = await ask(seat, session);
    if (!session || call.error?.code !== 'session_not_found') return call;
    context.warn(`The session of ${seat.name} is gone, so it gets the earlier text replayed.`);
    return ask(seat);
  });
  return { turns: wholeTurns(calls), calls, reports: seatReports(job, calls), ending: 'Every seat was asked once.' };
}
