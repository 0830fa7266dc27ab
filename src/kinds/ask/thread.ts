import { findManifest } from '../../agents';
import type { Agent } from '../../core/agent';
import { listHeaders } from '../../runs/header';
import { sessionToResume } from '../../runs/lookup';
import { readRun } from '../../runs/reader';
import type { Run } from '../../runs/run';
import { currentCalls } from '../../runs/run';
import { nothingToFollowUp } from '../shared/preparation';
import type { AskJob, QuestionAndAnswer } from './saved';
import { askJobSchema } from './saved';

type AskRun = Run<AskJob>;

const exchangeOf = ({ job, state }: AskRun): QuestionAndAnswer => ({
  prompt: job.prompt,
  answer: state.answer ?? '',
  profile: job.seats[0]?.agent.profile,
});

/** For a run that named a session, or was saved without its thread: the earlier asks in that session. */
function runsBefore({ job, startedAt }: AskRun, sessionId: string): AskRun[] {
  return listHeaders()
    .filter((header) => header.kind === 'ask' && header.cwd === job.cwd && header.startedAt < startedAt)
    .reverse()
    .flatMap(({ id }) => {
      try {
        const run = readRun(id);
        const own = askJobSchema.safeParse(run.job).data;
        return own && run.state.calls.some((call) => call.sessionId === sessionId) ? { ...run, job: own } : [];
      } catch {
        return [];
      }
    });
}

/** Every exchange up to and including this run's. */
export function threadOf(run: AskRun): QuestionAndAnswer[] {
  const { session, earlier, thread } = run.job;
  if (!session || thread) return [...(thread ?? earlier), exchangeOf(run)];
  const before = runsBefore(run, session.id);
  return [...(before[0]?.job.earlier ?? []), ...[...before, run].map(exchangeOf)];
}

/** In the agent's session where there is one, else by replaying the text. */
export function continuationOf(parent: AskRun, agent: Agent): Pick<AskJob, 'session' | 'earlier' | 'thread'> {
  const { job, state } = parent;
  const thread = threadOf(parent);
  if (agent.profile !== job.seats[0]?.agent.profile) return { session: null, earlier: thread };
  const latest = currentCalls(parent).findLast((call) => call.sessionId !== null && (call.text !== '' || !call.error));
  const session = latest ? sessionToResume(latest, job.cwd) : job.session;
  if (session) return { session, earlier: [], thread };
  // A server that was cut off has no session that would hold its words so far.
  const half = state.answer === null && findManifest(agent).remote && currentCalls(parent).at(-1)?.text;
  if (half)
    return { session: null, earlier: thread.with(-1, { ...exchangeOf(parent), answer: `${half}\n[cut off here]` }) };
  const earlier = state.answer === null ? job.earlier : thread;
  if (earlier.length > 0) return { session: null, earlier };
  throw nothingToFollowUp(parent);
}
