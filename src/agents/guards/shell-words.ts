// Reads the plain part of the shell's language: words, quotes, chains, pipes and redirections.

export interface Word {
  text: string;
  /** The shell would put other words in its place. */
  isPattern: boolean;
  end: number;
}

export interface SimpleCommand {
  words: Word[];
  /** What `<` names. */
  inputs: Word[];
}

const PIECE = /'([^']*)'|"((?:[^"\\$`]|\\[\s\S]|\$(?=["\s|)]))*)"|\\([^\n])|([^\s'"\\$`;&|<>()]+)/y;
const BETWEEN =
  /(?<blank>[ \t]+|\\\n(?=\s)|\d?>&\d(?![^\s;&|]))|(?<out>[\d&]?>>?)|(?<input><(?![<>&]))|&&|\|\|?|[;\n]/y;

/** Undefined if no plain word starts there. */
export function wordAt(line: string, start: number): Word | undefined {
  let [text, bare, end] = ['', '', start];
  for (;;) {
    PIECE.lastIndex = end;
    const piece = PIECE.exec(line);
    if (!piece) break;
    const [whole, single, double, escaped, plain] = piece;
    text += single ?? double?.replace(/\\\n|\\([$`"\\])/g, '$1') ?? escaped ?? plain;
    bare += plain ?? '_';
    end += whole.length;
  }
  if (end === start || bare.startsWith('#')) return undefined;
  return { text, end, isPattern: /^[~=]|[*?[]/.test(bare) || (bare.includes('{') && /,|\.\./.test(bare)) };
}

/** Undefined if the line has anything else, such as a variable or a substitution. */
export function simpleCommands(line: string): SimpleCommand[] | undefined {
  let command: SimpleCommand = { words: [], inputs: [] };
  const commands = [command];
  let next = command.words;
  for (let at = 0; at < line.length; ) {
    BETWEEN.lastIndex = at;
    const between = BETWEEN.exec(line);
    if (!between) {
      const word = wordAt(line, at);
      if (!word) return undefined;
      next.push(word);
      [at, next] = [word.end, command.words];
      continue;
    }
    at += between[0].length;
    if (between.groups?.out) next = [];
    else if (between.groups?.input) next = command.inputs;
    else if (!between.groups?.blank) {
      command = { words: [], inputs: [] };
      commands.push(command);
      next = command.words;
    }
  }
  return commands.filter(({ words, inputs }) => words.length + inputs.length > 0);
}
