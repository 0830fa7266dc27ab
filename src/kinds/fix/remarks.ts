// What a reader must know of a fix's patch, for the terminal, the report and the page alike.
import { count, oneLine, shellWord } from '../../core/text';
import { lastLines, notes } from '../attempt/api';
import { findingId, stands, withNumbers } from '../review/api';
import { unreadFiles } from './applying';
import { asAttempt, type FixFinding, type FixRun } from './saved';

const listed = (paths: string[]): string => oneLine(paths.join(', '), 600);
const endOf = (output: string): string => oneLine(lastLines(output, 2), 200);

/** The review's findings that the fixer was not given, unless the second look saw them gone or set aside. */
export function unattempted({ job, state }: FixRun): FixFinding[] {
  if (job.chosen.length === 0) return [];
  const { gone = [], findings = [] } = state.secondLook?.state ?? {};
  const accounted = new Set([...job.chosen, ...gone, ...findings.filter((each) => !stands(each))].map(findingId));
  for (const { id } of job.reviewed.job.review.dismissals ?? []) accounted.add(id);
  return withNumbers(job.reviewed.state.findings).filter(
    (finding) => stands(finding) && !finding.excluded && !accounted.has(findingId(finding)),
  );
}

/** One line for each round, if there was more than one. */
export function roundLines({ state: { tries = [], round = 1, winner } }: FixRun): string[] {
  if (tries.length < 2) return [];
  return tries.map(({ attempts }, index) => {
    const patch = attempts?.find(({ seat, files }) => seat === winner && files.length > 0);
    const check = patch?.passesOnlyWithChanged ? 'passed only with its own edits to the tests' : patch?.check;
    const made = patch
      ? `+${patch.additions} -${patch.deletions}${check ? `, and the check ${check}` : ''}`
      : 'no patch';
    const fate =
      index + 1 === round
        ? 'This is the patch that counts'
        : index < round
          ? 'A later round replaced it'
          : 'It does not count';
    return `Round ${index + 1}: ${made}. ${fate}.`;
  });
}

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
  const left = unattempted(run).map(({ number, severity }) => `${number} (${severity})`);
  const rest = [
    left.length > 0 && `Not attempted: finding ${listed(left)}.`,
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
