// Tells a check that cannot start from one that fails. In doubt it only fails, since the task may be to mend just that.
import { basename, isAbsolute } from 'node:path';
import type { Failure } from '../../core/errors';
import { oneLine } from '../../core/text';
import { isAtOrInside } from '../../files/folders';
import { isStartFailure } from '../../sandbox/availability';
import type { AttemptJob, Check } from './saved';

const NOT_EXECUTABLE = 126;
const NOT_FOUND = 127;
const NOT_FOUND_BY_CMD = 9009;

/** How make, pnpm and Yarn end when they put an exit code of their own in place of the shell's. */
const WRAPPED = /^g?make(\[\d+\])?: \*\*\* .* 127$|ELIFECYCLE|spawn ENOENT|exit code:? 127\b/m;

/** Said of a command line. A line that names a script as its source may be the very bug to fix, so it is not here. */
const COMPLAINTS = [
  /^(?:\S*\/)?(?:ba|da)?sh: (?:(?:\S+ )?\d+: )?([^\s:]+): /,
  /^(?:\S*\/)?(?:g?make(?:\[\d+\])?|env): ['‘]?([^\s:'’*]+)['’]?: /,
  /^(?:zsh:\d+: )?command not found: (\S+)/,
];
const CMD_COMPLAINT = /^'([^']+)' is not recognized as an internal or external command/m;
const PYTHON_COMPLAINT = /^\S*python[\d.]*(?:\.exe)?: No module named (pytest|nose2|tox|nox|mypy|ruff|coverage)$/m;
const SYNTAX_COMPLAINT = /^\/bin\/sh: (?:-c: )?(?:line )?\d+: (?:syntax error|unexpected EOF)/i;
const INSTALLED = /(^|\/)(node_modules|\.?venv|\.tox|vendor\/bin)\//;

type Asked = Pick<AttemptJob, 'check' | 'task' | 'unsandboxedCheck'> & { start: { root: string } };

/** The program that the check ended for want of. */
export function missingProgram({ output, exitCode }: Check): string | undefined {
  const lines = output.split(/\r?\n/).slice(-12);
  const end = lines.join('\n');
  if (exitCode === 1 || exitCode === NOT_FOUND_BY_CMD) {
    const name = (CMD_COMPLAINT.exec(end) ?? PYTHON_COMPLAINT.exec(end))?.[1];
    if (name) return name;
  }
  if (exitCode !== NOT_FOUND && exitCode !== NOT_EXECUTABLE && !(exitCode && WRAPPED.test(end))) return undefined;
  return lines.flatMap((line) => COMPLAINTS.flatMap((pattern) => pattern.exec(line)?.[1] ?? [])).at(-1);
}

function patchCouldSupply(name: string, { exitCode }: Check, job: Asked): boolean {
  if (INSTALLED.test(name)) return false;
  if (isAbsolute(name) && !isAtOrInside(job.start.root, name)) return false;
  if (exitCode === NOT_EXECUTABLE) return job.task.includes(basename(name));
  const command = job.check ?? '';
  const isScript = /[/\\]|\.(sh|bash|cmd|bat)$/.test(name) || command.includes(`sh ${name}`);
  return isScript || /\bPATH=/.test(command);
}

/** Null if the check started, or if a patch could make it start. */
export function whyCannotStart(job: Asked, check: Check): Failure | null {
  if (check.passed) return null;
  const failure = (cause: string, hint: string): Failure => ({
    code: 'usage',
    message: `The check cannot start: ${oneLine(cause, 200)}`,
    hint,
  });
  const [first = ''] = check.output.split('\n');
  if (check.exitCode === 2 && SYNTAX_COMPLAINT.test(first)) return failure(first, 'Correct --check.');
  if (!job.unsandboxedCheck && isStartFailure(check.exitCode, first))
    return failure(first, '`cli-agents doctor` tests the sandbox. --unsandboxed-check does without it.');
  const name = missingProgram(check);
  if (name === undefined || patchCouldSupply(name, check, job)) return null;
  if (check.exitCode === NOT_EXECUTABLE)
    return failure(`${name} is not executable.`, 'Use `chmod +x`, here or in --setup, or correct --check.');
  const unhide = job.unsandboxedCheck
    ? ''
    : ' If the sandbox hides it, --unsandboxed-check runs with your full rights.';
  return failure(`${name} was not found.`, `Install it, have --setup install it, or correct --check.${unhide}`);
}
