import { type Command, Option as CommanderOption } from 'commander';
import { flagName, type Option, type OptionTable } from '../core/options';

/** Is given what a command line asks for. The work returns the exit code. */
export type Dispatch = (work: () => Promise<number>) => Promise<void> | void;

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** An option as commander takes it. */
export class Flag extends CommanderOption {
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

/** The command's action then gets the values under the table's names. */
export function addFlags(command: Command, table: OptionTable): Command {
  const flagged = Object.entries(table).filter(([, { positional }]) => !positional);
  const [leading, grouped] = [flagged.filter(([, { group }]) => !group), flagged.filter(([, { group }]) => group)];
  for (const [name, option] of [...leading, ...grouped]) command.addOption(new Flag(name, option));
  return command;
}
