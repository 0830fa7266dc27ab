import { maskKeyShapes } from './key-shapes';
import { MASK, SECRECY, SETTING_NAME, secrecyOf, URL_CREDENTIALS } from './secrets';

const MIN_SECRET_LENGTH = 16;
const MIN_MIXED_LENGTH = 8;
const MIN_LENGTH_IN_MESSAGE = 12;
const MIN_FRAGMENT_LENGTH = 4;

/** A short value may be a word or a setting, such as `ollama` or `1`, whose mask would garble the text around it. */
const canBeMasked = ({ name, value }: NamedSecret): boolean =>
  value.length >= MIN_SECRET_LENGTH ||
  (value.length >= MIN_MIXED_LENGTH && /[a-z]/i.test(value) && /\d/.test(value) && !SETTING_NAME.test(name));

const JSON_ESCAPE = /\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/g;
const ESCAPE_OR_CHARACTER = new RegExp(`${JSON_ESCAPE.source}|.`, 'gs');
const unescaped = (text: string): string => text.replace(JSON_ESCAPE, (found) => JSON.parse(`"${found}"`));

/** JSON can spell a key in many ways, and whoever parses it gets the key back. */
function maskEscaped(text: string, key: string): string {
  const plain = unescaped(text);
  if (!plain.includes(key)) return text;
  // One for each character of `plain`.
  const spellings = text.match(ESCAPE_OR_CHARACTER) ?? [];
  let start = 0;
  const kept = plain.split(key).map(({ length }) => {
    const part = spellings.slice(start, start + length).join('');
    start += length + key.length;
    return part;
  });
  return kept.join(MASK);
}

const mapStrings = <Data>(data: Data, change: (text: string) => string): Data =>
  JSON.parse(JSON.stringify(data, (_name, value: unknown) => (typeof value === 'string' ? change(value) : value)));

export interface NamedSecret {
  name: string;
  value: string;
}

/** Masks the secrets of our environment, and `others`. `keyNames` are secrets whatever they are called. */
export class Redactor {
  /** Longest first, since one may begin with another. */
  private readonly secrets: NamedSecret[];

  constructor(keyNames: string[] = [], env = process.env, others: NamedSecret[] = []) {
    this.secrets = Object.entries(env)
      .map(([name, value = '']) => ({ name, value: value.trim() }))
      .filter(canBeMasked)
      // A profile's variable is judged as if it were called KEY.
      .filter(({ name, value }) => secrecyOf(keyNames.includes(name) ? 'KEY' : name, value) === SECRECY.secret)
      .concat(others)
      .flatMap(({ name, value }) =>
        [...new Set([value, value.replace(/\s+/g, ' ')])].map((form) => ({ name, value: form })),
      )
      .sort((a, b) => b.value.length - a.value.length);
  }

  get isEmpty(): boolean {
    return this.secrets.length === 0;
  }

  readonly text = (text: string): string =>
    this.secrets.reduce((masked, { value }) => maskEscaped(masked.replaceAll(value, MASK), value), text);

  /** For what we read and the user did not name, such as a diff or a check's output: all that looks like a key goes too. */
  readonly content = (text: string): string => this.text(maskKeyShapes(text));

  /** The same for each string in plain data. */
  contents<Data>(data: Data): Data {
    return data === undefined ? data : mapStrings(data, this.content);
  }

  /** The same, with as many lines as before, also where a key spans several. */
  lines(lines: string[]): string[] {
    if (lines.length === 0) return lines;
    const shaped = maskKeyShapes(lines.join('\n'));
    const masked = this.text(shaped).split('\n');
    if (masked.length === lines.length) return masked;
    const harmless = new Set(masked);
    return shaped.split('\n').map((line) => (harmless.has(line) ? line : MASK));
  }

  /** Each line's sign is set aside, since a `+` would pass for a part of a key. */
  diffLines(lines: string[]): string[] {
    const texts = this.lines(lines.map((line) => line.slice(1)));
    return lines.map((line, at) => line.slice(0, 1) + texts[at]);
  }

  /** The variables whose values `text` would mask. */
  namesIn(text: string): string[] {
    const plain = this.isEmpty ? text : unescaped(text);
    const found = this.secrets.filter(({ value }) => text.includes(value) || plain.includes(value));
    return [...new Set(found.map(({ name }) => name))];
  }

  /** Each string in plain data. */
  data<Data>(data: Data): Data {
    return this.isEmpty ? data : mapStrings(data, this.text);
  }

  /** For titles, events and errors, which `oneLine` may have cut in the middle of a key. */
  shortened<Data>(data: Data): Data {
    const maskEnd = (part: string): string => {
      const from = this.startOfKeyAtEnd(part);
      return part.length - from >= MIN_FRAGMENT_LENGTH ? part.slice(0, from) + MASK : part;
    };
    const mask = (text: string): string =>
      this.text(text)
        .split('…')
        .map((part, index, parts) => (index < parts.length - 1 ? maskEnd(part) : part))
        .join('…');
    return this.isEmpty ? data : mapStrings(data, mask);
  }

  /** Where the text ends in what may be the start of a key, or else its length. */
  startOfKeyAtEnd(text: string): number {
    const beginsKey = (at: number): boolean =>
      this.secrets.some(({ value }) => value[0] === text[at] && value.startsWith(text.slice(at)));
    let from = Math.max(0, text.length - (this.secrets[0]?.value.length ?? 0));
    while (from < text.length && !beginsKey(from)) from++;
    return from;
  }
}

export const hasMask = (text: string): boolean => /(?<!\*)\*{3}(?!\*)/.test(text);

export const maskVariable = (name: string, value: string): string =>
  value !== '' && secrecyOf(name, value) >= SECRECY.suspect ? MASK : value.replace(URL_CREDENTIALS, MASK);

/** For what a program says, which can repeat anything in its environment. */
export function maskMessage(text: string, env: NodeJS.ProcessEnv): string {
  return Object.entries(env)
    .flatMap(([name, value = '']) =>
      value.length >= MIN_LENGTH_IN_MESSAGE && secrecyOf(name, value) >= SECRECY.suspect ? value : [],
    )
    .sort((a, b) => b.length - a.length)
    .reduce((masked, value) => masked.replaceAll(value, MASK), text)
    .replace(URL_CREDENTIALS, MASK);
}

/** A server may repeat the key that it rejects, however short that is. */
export const maskSentKey = (message: string, key = ''): string =>
  key.length >= MIN_FRAGMENT_LENGTH ? message.replaceAll(key, MASK) : message;
