import { existsSync } from 'node:fs';
import { shellWord } from '../../core/text';
import { runFolder } from '../../runs/folder';
import type { Run } from '../../runs/run';
import type { CouncilJob, CouncilState } from './saved';

/** For a terminal. A run that is not whole has its own advice, and one that is not saved leads nowhere. */
export function nextSteps({ id, job, state }: Run<CouncilJob, CouncilState>): string | null {
  if (state.status !== 'ok' || !existsSync(runFolder(id))) return null;
  const isUndecided = job.poll && state.votes?.winner === null;
  const steps = [['Read every answer:', `runs open ${id}`]];
  if (job.kind === 'debate') steps.push(['Add a round:', `debate --run ${id} --rounds 1`]);
  else steps.push(['Ask them more:', `panel --run ${id} "QUESTION"`]);
  if (job.kind === 'panel' && isUndecided)
    steps.push(['Have it argued:', `debate --from ${id} --choices ${shellWord(job.poll?.choices.join(',') ?? '')}`]);
  return `\n${steps.map(([what = '', command]) => `${what.padEnd(19)}cli-agents ${command}\n`).join('')}`;
}
