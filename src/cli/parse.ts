import { type Command, CommanderError } from 'commander';
import { toFailure, usageError } from '../core/errors';
import { normalName, oneLine } from '../core/text';
import { findKind, type KnownKind } from '../jobs/kinds';
import { EXIT } from './exit-codes';
import type { Dispatch } from './flags';
import { commandPath } from './help';
import { createProgram } from './program';
import { refuse } from './refuse';
import { printFailure, stdout, stdoutFailure } from './terminal';

const PROGRAM_OPTIONS = ['-h', '--help', '-V', '--version'];
const DASH_HINT = 'If it is text for the agent, put -- before it, or give it with --prompt, --topic or --task.';

const USUAL_COMMANDS = new Map([
  ['runs', 'list'],
  ['findings', 'show'],
]);

/** A line that starts with an option is the Python tool's, and means `ask`. A group alone means its usual command. */
function withCommand(args: string[]): string[] {
  const [first, second] = args;
  const isOption = (arg: string): boolean => arg.startsWith('-') && !PROGRAM_OPTIONS.includes(arg);
  if (first === undefined) return ['-h'];
  const usual = USUAL_COMMANDS.get(first);
  if (usual && (second === undefined || isOption(second))) return args.toSpliced(1, 0, usual);
  return isOption(first) ? ['ask', ...args] : args;
}

const optionPart = (args: string[]): string[] => (args.includes('--') ? args.slice(0, args.indexOf('--')) : args);

const commandNamed = (program: Command, name: string | undefined): Command | undefined =>
  program.commands.find((command) => command.name() === name);

/** The arguments after the command and before `--` that are no option's value. */
function looseArguments(program: Command, [name, ...args]: string[]): string[] {
  const options = commandNamed(program, name)?.options ?? [];
  const takesValue = (arg: string | undefined): boolean =>
    options.some(({ required, long, short }) => required && arg !== undefined && (arg === long || arg === short));
  return optionPart(args).filter((_, index) => !takesValue(args[index - 1]));
}

/** `cli-agents --json doctor` must not pay a model to answer "doctor". */
function refuseCommandAsPrompt(program: Command, args: string[]): void {
  const word = looseArguments(program, args).find((arg) => !arg.startsWith('-'));
  if (!commandNamed(program, word)) return;
  throw usageError(
    `The command ${word} comes before its options.`,
    `Start with \`cli-agents ${word}\`, or with \`cli-agents ask\` if the word is part of a prompt.`,
  );
}

/** commander would read "-for example" as `-f` with a value. */
function refuseTextAsOption(program: Command, args: string[]): void {
  const text = looseArguments(program, args).find((arg) => /^-(?!-[\w-]+=)\S*\s/.test(arg));
  if (text) throw usageError(`"${oneLine(text, 60)}" starts with "-", so it looks like an option.`, DASH_HINT);
}

/** The last of the commands that the arguments start with. */
function commandReached(command: Command, [first, ...rest]: string[]): Command {
  const child = commandNamed(command, first);
  return child ? commandReached(child, rest) : command;
}

async function explain(program: Command, error: CommanderError, args: string[]): Promise<Error> {
  const [first = '', suggestion] = error.message.replace(/^error: /, '').split(/\n\((?=Did you mean)/);
  const command = commandReached(program, args);
  const typed = /'(.*)'/.exec(first)?.[1] ?? '';
  const [isOption, isCommand] = [error.code === 'commander.unknownOption', error.code === 'commander.unknownCommand'];
  const { hintForCommand, hintForOption } = await import('./near-miss');
  const meant = isOption
    ? hintForOption(program, command, typed)
    : isCommand && hintForCommand(program, command, typed);
  const hints = [
    meant || suggestion?.slice(0, -1),
    `See \`${['cli-agents', ...commandPath(command)].join(' ')} --help\`.`,
  ];
  if (isOption && !meant && requestedKind(args)) hints.push(DASH_HINT);
  if (isCommand && !meant && !suggestion && command === program)
    hints.push('To ask something, start with `cli-agents ask`.');
  const message = first.charAt(0).toUpperCase() + first.slice(1);
  return usageError(oneLine(message.endsWith('.') ? message : `${message}.`, 300), hints.filter(Boolean).join(' '));
}

function requestedKind(args: string[]): KnownKind | undefined {
  if (args[0] !== 'council') return findKind(args[0]);
  return findKind(args.some((arg) => /^(--mode=)?debate$/.test(normalName(arg))) ? 'debate' : 'panel');
}

/** Hands the work that the arguments ask for to `dispatch`, or throws a usage error. */
export async function parseArguments(given: string[], dispatch: Dispatch): Promise<void> {
  const args = withCommand(given);
  const isBrief = optionPart(args).includes('-h') && !args.includes('--help');
  const program = createProgram(dispatch, { isBrief, first: given[0] });
  if (args[0] === 'ask' && given[0] !== 'ask') refuseCommandAsPrompt(program, args);
  refuseTextAsOption(program, args);
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.code === 'commander.help' && error.exitCode !== 0)
      throw usageError('There is no such command.', 'The commands are listed above.');
    if (error.exitCode !== 0) throw await explain(createProgram(dispatch), error, args);
  }
}

export async function completeCommandLine(args: string[]): Promise<void> {
  const { complete } = await import('./commands/completion');
  await complete(
    createProgram(() => {}),
    args,
  );
}

/** Returns the exit code. */
export async function runCommandLine(args: string[]): Promise<number> {
  let exitCode: number = EXIT.ok;
  try {
    await parseArguments(args, async (work) => {
      exitCode = await work();
    });
    if (exitCode !== EXIT.ok || !stdout.failure) return exitCode;
    printFailure(stdoutFailure('Free some space, or redirect it elsewhere.'));
    return EXIT.failed;
  } catch (error) {
    return refuse(toFailure(error), {
      json: optionPart(args).includes('--json'),
      kind: requestedKind(withCommand(args)),
    });
  }
}
