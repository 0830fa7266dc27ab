import { type Command, Option as CommanderOption } from 'commander';
import { flagName, type Option, type OptionTable } from '../core/options';

/** Is given what a command line asks for. The work returns the exit code. */
export type Dispatch = (work: () => Promise<number>) => Promise<void> | void;

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** An option as commander takes it. */
export class Flag extends CommanderOption {
  isMostUsed = false;

  constructor(
    private readonly key: string,
    readonly declared: Option,
  ) {
    const { short, value, help, type, group } = declared;
    super(`${short ? `-${short}, ` : ''}${flagName(key)}${value ? ` <${value}>` : ''}`, help);
    // commander would turn `--no-save` into `save: false`.
    this.negate = false;
    if (type === 'list') this.argParser(collect);
    if (declared.hidden) this.hideHelp();
    if (group) this.helpGroup(group);
  }

  override attributeName(): string {
    return this.key;
  }
}

/** The command's action then gets the values under the table's names. Its help leads with `mostUsed`, in that order. */
export function addFlags(command: Command, table: OptionTable, mostUsed: readonly string[] = []): Command {
  const flags = Object.entries(table).flatMap(([name, option]) => (option.positional ? [] : new Flag(name, option)));
  const leading = mostUsed.flatMap((name) => flags.filter((flag) => flag.attributeName() === name));
  for (const flag of leading) {
    flag.isMostUsed = true;
    command.addOption(flag.helpGroup('Options:'));
  }
  const others = flags.filter((flag) => !flag.isMostUsed);
  for (const flag of others.filter(({ declared }) => !declared.group))
    command.addOption(leading.length > 0 ? flag.helpGroup('More options:') : flag);
  for (const flag of others.filter(({ declared }) => declared.group)) command.addOption(flag);
  return command;
}
