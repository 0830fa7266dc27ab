import { Refusal, usageError } from '../../core/errors';
import { normalName, oneLine } from '../../core/text';
import type { Patch } from '../kind';
import { omissions } from './cautions';
import { editedTests } from './edited-tests';
import { patchFault } from './masks';
import type { AttemptRun } from './report';
import { hasPatch } from './seat';
import { bentWords } from './standing';
import { latestRound } from './summary';

/** Without a seat: the winner's, or the only one there is unless something speaks against it. */
export function patchOf({ id, job, state }: AttemptRun, given: string | undefined): Patch {
  const patched = (state.work ?? []).filter((work) => hasPatch(latestRound(work)));
  const choices = `These seats have a patch: ${patched.map(({ seat }) => seat).join(', ')}.`;
  if (patched.length === 0)
    throw new Refusal(
      'empty_answer',
      `The run ${id} has no patch.`,
      `\`cli-agents runs show ${id}\` says how it stands.`,
    );
  const sound =
    patched.length === 1
      ? state.attempts?.find(({ status, files, check }) => status === 'ok' && files.length > 0 && check !== 'failed')
      : undefined;
  const name = given ?? state.winner ?? sound?.seat;
  if (name === undefined) throw usageError(`The run ${id} has no winner.`, `Choose with --seat. ${choices}`);
  const work = patched.find(({ seat }) => normalName(seat) === normalName(name));
  const round = work && latestRound(work);
  if (!round) throw usageError(`The run ${id} has no patch of "${oneLine(name, 60)}".`, choices);
  const tests = editedTests(round.changes);
  const doubts = [
    round.check?.bentBy && bentWords(round.check.bentBy),
    work.unfinished && 'was not finished',
    round.check?.passed === false && 'failed the check',
    !work.unfinished && job.check !== null && !round.check && 'has not been checked',
    tests.length > 0 && `edits or deletes tests: ${oneLine(tests.join(', '), 300)}`,
  ];
  const warnings = doubts.flatMap((doubt) => (doubt ? `The patch of ${work.seat} ${doubt}.` : []));
  return {
    seat: work.seat,
    root: job.start.root,
    start: job.start,
    changes: round.changes,
    fault: patchFault(job, round.changes),
    warnings: [...warnings, ...omissions(work.seat, round.changes)],
  };
}
