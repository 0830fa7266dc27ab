// An option is declared once, in a table. Its type, its flag, its completion, the library's check and its MCP argument
// all come from there.

/** Seconds, or text such as `90s`, `5m` or `1h`. 0 means the default. */
export type Duration = number | string;

interface ValueTypes {
  text: string;
  flag: boolean;
  /** Repeatable on the command line. */
  list: string | string[];
  duration: Duration;
  count: number | string;
  number: number | string;
}

export type OptionType = keyof ValueTypes;

export interface Option {
  type: OptionType;
  help: string;
  /** What the help calls its value. Every type but `flag` needs one. */
  value?: string;
  short?: string;
  /** Its heading in `--help`, unless it is among its command's most used. */
  group?: string;
  /** What the shell offers for its value. */
  suggest?: 'profiles' | 'roles' | 'runs' | readonly string[];
  /** Neither help nor completion offers it: it is for our own integrations, or is refused with a reason. */
  hidden?: boolean;
  /** It has no flag: the command's positional words give it. */
  positional?: boolean;
  /**
   * Its description as an MCP argument. The server runs outside its host's sandbox, so an option that names a file or
   * a command has none, and is not offered there.
   */
  tool?: string;
  /** A tool call must give it. */
  toolRequires?: boolean;
}

/** By the library's name for each. The flag is that name with dashes: `idleTimeout` is `--idle-timeout`. */
export type OptionTable = Record<string, Option>;

export type OptionValues<Table extends OptionTable> = {
  -readonly [Name in keyof Table]?: ValueTypes[Table[Name]['type']];
};

export const flagName = (name: string): string => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

export const toList = (value: string | string[] | undefined): string[] => (value === undefined ? [] : [value].flat());
