// The fixer's tests, which we run ourselves: without its mending, and with it.
import type { RunContext } from '../../core/job';
import type { Changes } from '../../git/shapes';
import { tryCommand } from '../attempt/api';
import type { Check } from '../attempt/saved';
import { foundNoTest } from './no-test';
import { asAttempt, type FixFinding, type FixJob, type TestRun, type Try } from './saved';
import { testPartOf } from './test-part';
import { untouchedWords } from './untouched';

async function runTest(
  job: FixJob,
  command: string,
  { seat, changes, name }: { seat: string; changes: Changes; name: string },
  tests: Changes,
  context: RunContext,
): Promise<TestRun> {
  const runWith = async (part: Changes, when: string): Promise<Check> => {
    const label = { seat, test: `${name}, ${when} the mending` };
    context.announce({ type: 'check-started', ...label });
    let passed: boolean | null = null;
    try {
      const ran = await tryCommand(asAttempt(job), command, part, context);
      const check = foundNoTest(ran) ? { ...ran, cannotStart: true } : ran;
      if (!check.cannotStart) passed = check.passed;
      return check;
    } finally {
      context.announce({ type: 'check-finished', ...label, passed });
    }
  };
  const [before, after] = [await runWith(tests, 'without'), await runWith(changes, 'with')];
  // If it starts without the mending, the mending has broken it.
  return { command, before, after: before.cannotStart ? after : { ...after, cannotStart: undefined } };
}

const verdictOf = ({ passed, cannotStart }: Check): 'passed' | 'failed' | null =>
  cannotStart ? null : passed ? 'passed' : 'failed';

const summaryOf = ({ command, before, after }: TestRun): NonNullable<FixFinding['test']> => ({
  command,
  before: verdictOf(before),
  after: verdictOf(after),
});

interface Testing {
  seat: string;
  /** By the finding's number. */
  commands: Map<number, string>;
  changes: Changes;
  /** Keeps the runs, so that a retry repeats none. */
  own: Try;
  save(): void;
}

/** The findings, each with the outcome of its test on this patch. A command that several share runs once. */
export async function withTests(
  job: FixJob,
  findings: FixFinding[],
  { seat, commands, changes, own, save }: Testing,
  context: RunContext,
): Promise<FixFinding[]> {
  // A test that failed cannot be taken back.
  const commandOf = (finding: FixFinding): string | undefined =>
    commands.get(finding.number ?? 0) ?? (stillFails(finding) ? finding.test?.command : undefined);
  const tested: FixFinding[] = [];
  for (const finding of findings) {
    const command = commandOf(finding);
    let run = own.tests?.find((each) => each.command === command);
    if (command && !run) {
      const faulty = findings.filter((each) => commandOf(each) === command).map(({ file }) => file);
      const name = `test of finding ${finding.number}`;
      run = await runTest(job, command, { seat, changes, name }, await testPartOf(changes, command, faulty), context);
      own.tests = [...(own.tests ?? []), run];
      save();
    }
    tested.push({ ...finding, test: run && summaryOf(run) });
  }
  return tested;
}

export const stillFails = ({ test }: FixFinding): boolean => test?.after === 'failed';

/** In a few words, for the report and the page. */
export function describeEvidence(finding: FixFinding): string | undefined {
  const { outcome, evidence, test, untouched } = finding;
  if (evidence === 'test') return 'Reproduced: its test failed without the patch, and passes with it';
  if (test?.after === 'failed') return 'Its test fails with the patch';
  if (outcome !== 'fixed')
    return test?.before === 'failed' ? 'Its test passes now, but a reviewer has not cleared it' : undefined;
  const cleared = `${untouched ? `The patch ${untouchedWords(finding)}. ` : ''}Nothing reproduced it, so this is the reviewers' word`;
  if (!test) return cleared;
  if (test.before === 'failed') return `${cleared}. By theirs, its test failed for another reason`;
  return `${cleared}. Its test ${test.before === 'passed' ? 'passes without the patch too' : 'could not start'}`;
}
