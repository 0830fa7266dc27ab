// What a reader must know of a fix's patch, for the terminal, the report and the page alike.
import { count, oneLine, shellWord } from '../../core/text';
import { lastLines, notes } from '../attempt/api';
import { unreadFiles } from './applying';
import { asAttempt, type FixRun } from './saved';

const listed = (paths: string[]): string => oneLine(paths.join(', '), 600);
const endOf = (output: string): string => oneLine(lastLines(output, 2), 200);

/** `first` stands before the findings, since it casts doubt on all of them. */
export function remarksOn(run: FixRun): { first: string | undefined; rest: string[] } {
  const { job, state } = run;
  const patch = state.attempts?.find(({ seat }) => seat === state.winner);
  const bentBy = state.work?.find(({ seat }) => seat === state.winner)?.finished?.check?.bentBy;
  const unread = unreadFiles(run);
  // With a test that turned green, a pass shows more than that nothing broke.
  const isReproduced = patch?.check === 'passed' && state.findings?.some(({ evidence }) => evidence === 'test');
  const checkBefore = isReproduced ? undefined : state.checkBefore;
  const failing = (state.findings ?? []).flatMap(({ number, test }) => {
    const ran = state.tries?.[(state.round ?? 1) - 1]?.tests?.find(({ command }) => command === test?.command);
    return ran && test?.after === 'failed' ? `The test of finding ${number} ended: ${endOf(ran.after.output)}` : [];
  });
  const rest = [
    patch &&
      `The patch of ${patch.seat}: ${count(patch.files.length, 'file')}, +${patch.additions} -${patch.deletions}: ${listed(patch.files)}`,
    unread.length > 0 && `No reviewer could read ${listed(unread)}.`,
    patch?.check === 'failed' && `The check ended: ${endOf(patch.checkOutput ?? '')}`,
    ...failing,
    ...notes({ ...run, state: { ...state, checkBefore }, job: asAttempt(job) }),
    patch?.check === 'failed' && state.checkBefore === 'passed' && 'So the patch is wrong, or a finding may be wrong.',
    patch &&
      job.check === null &&
      `There is no check, so nothing was run. Add --check ${job.suggestedCheck ? shellWord(job.suggestedCheck) : 'with your test command'}.`,
  ];
  return {
    first:
      bentBy &&
      `The check passes only with the patch's own edits to ${listed(bentBy)}. With those as they were, it fails.`,
    rest: rest.flatMap((remark) => remark || []),
  };
}
