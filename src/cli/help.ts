// `-h` fits one screen, and `--help` has everything.
import { type Command, Help, Option } from 'commander';
import { EXAMPLES } from './examples';
import { Flag } from './flags';

/** For a command that does not name its most used options. */
const BRIEF_OPTIONS = 8;

export const commandPath = (command: Command): string[] =>
  command.parent ? [...commandPath(command.parent), command.name()] : [];

const offeredOptions = (command: Command): Option[] => command.options.filter(({ hidden }) => !hidden);

function briefOptions(command: Command): Option[] {
  // The program's own would cost it the room for its commands.
  if (!command.parent) return [];
  const offered = offeredOptions(command);
  const mostUsed = offered.filter((option) => option instanceof Flag && option.isMostUsed);
  return mostUsed.length > 0 ? mostUsed : offered.slice(0, BRIEF_OPTIONS);
}

function examples(command: Command): string {
  const lines = EXAMPLES[commandPath(command).join(' ')] ?? [];
  return `Examples:\n${lines.map((line) => `  cli-agents ${line}\n`).join('')}`;
}

function whereToReadOn(command: Command): string {
  const words = ['cli-agents', ...commandPath(command)].join(' ');
  if (command.commands.length > 0) return `\nFor a command's options: ${words} COMMAND -h`;
  const { length } = offeredOptions(command);
  return length > briefOptions(command).length ? `\nFor all ${length} options: ${words} --help` : '';
}

/** Call it before any command is added, since each inherits these settings. */
export function addHelp(program: Command, isBrief: boolean): void {
  program
    .helpOption('-h, --help', '-h shows the most used options, --help all')
    .helpCommand('help [command]', "show a command's help")
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText('beforeAll', ({ command }) => examples(command));
  if (!isBrief) return;
  program
    .configureHelp({
      ...program.configureHelp(),
      // Copies, which have no heading of their own.
      visibleOptions: (command) =>
        briefOptions(command).map(({ flags, description }) => new Option(flags, description)),
      visibleCommands: (command) => new Help().visibleCommands(command).filter((each) => each.name() !== 'help'),
    })
    .addHelpText('afterAll', ({ command }) => whereToReadOn(command));
}
