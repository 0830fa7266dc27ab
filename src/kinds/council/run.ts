import type { Outcome, RunContext } from '../../core/job';
import { checkingCitations } from '../shared/citations';
import { judgeQuorum } from '../shared/quorum';
import { holdDebate } from './debate';
import { earlierFailures } from './history';
import { holdPanel } from './panel';
import type { CouncilJob, CouncilState } from './saved';
import { synthesize } from './synthesis';
import { collectVotes } from './votes/collect';

/** An answer of null, unless the council failed, means that the transcript stands in for it. */
export async function runCouncil(job: CouncilJob, plain: RunContext): Promise<Outcome & Partial<CouncilState>> {
  const asked = [...job.earlier, job].map(({ topic }) => topic);
  const context = checkingCitations(job, asked, plain);
  const failures = earlierFailures(job);
  if (failures.length > 0) context.record({ earlierFailures: failures });
  const discussion = await (job.kind === 'panel' ? holdPanel : holdDebate)(job, context);
  const { ending, turns, reports } = discussion;
  if (context.signal.aborted) return { status: 'cancelled', answer: null, error: null };
  if (reports.length === 0) {
    const hint = 'Start a new debate from its synthesis.';
    return { status: 'failed', answer: null, error: { code: 'too_large', message: ending, hint }, ending };
  }
  const attendance = judgeQuorum(job, reports, context);
  const polled = job.poll && (await collectVotes(job, job.poll, discussion, context));
  if (context.signal.aborted) return { status: 'cancelled', answer: null, error: null };
  if (polled) context.record({ votes: polled.votes });
  const verdict = polled && attendance.status === 'ok' ? polled.verdict : attendance;
  // Debaters that all failed in the end may still have spoken before.
  const status = verdict.status === 'failed' && turns.length > 0 ? 'partial' : verdict.status;
  const synthesis = job.synthesize ? await synthesize(job, discussion, polled?.votes, context) : undefined;
  if (synthesis?.votes) context.record({ votes: synthesis.votes });
  if (!synthesis?.error) return { status, error: verdict.error, answer: synthesis?.answer ?? null, ending };
  const error = { ...synthesis.error, message: `The synthesis failed. ${synthesis.error.message}` };
  return { status: 'partial', answer: null, error, ending };
}
