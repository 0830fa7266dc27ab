/** Fills `{{name}}` in one pass, so that a value is never itself read as a template. */
export const fill = (template: string, values: Record<string, string | number>): string =>
  template.trim().replace(/\{\{(\w+)\}\}/g, (placeholder, name: string) => String(values[name] ?? placeholder));

/** Joins the parts that exist with blank lines. */
export const paragraphs = (...parts: (string | null | undefined | false)[]): string =>
  parts.filter(Boolean).join('\n\n');

export function oneLine(text: string, limit: number): string {
  const line = text
    .trimStart()
    .slice(0, limit * 8)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > limit ? `${line.slice(0, limit - 1).toWellFormed()}…` : line;
}

export const withFinalNewline = (text: string): string => (text.endsWith('\n') ? text : `${text}\n`);

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: finding them is the purpose
const ESCAPE_SEQUENCES = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)/g;
const CONTROL_CHARACTERS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: finding them is the purpose

/** Removes all that a terminal would act on, but for newlines and tabs. */
export const withoutControls = (text: string): string =>
  text.replace(ESCAPE_SEQUENCES, '').replace(CONTROL_CHARACTERS, '');

/** Names of profiles, roles, severities and modes ignore letter case and surrounding spaces. */
export const normalName = (name: string): string => name.trim().toLowerCase();

export const count = (amount: number, noun: string): string =>
  `${withCommas(amount)} ${noun}${amount === 1 ? '' : 's'}`;

// toLocaleString would load ICU data, which costs more than the rest of a short call.
export const withCommas = (amount: number): string => String(amount).replace(/\B(?=(\d{3})+$)/g, ',');

/** One word for a POSIX shell, whatever it holds. */
export const shellQuoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** More backticks than the text has in a row, so that it cannot close its own fence. */
export function backticksFor(text: string, shortest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(shortest, longest + 1));
}

/** Quoted only where a shell needs it. */
export const shellWord = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : shellQuoted(word));

/** Keeps a name with a line break, or another control character, on its line. */
export const quotedPath = (path: string): string => (/[\p{Cc}\p{Zl}\p{Zp}]/u.test(path) ? JSON.stringify(path) : path);

export const squeezed = (text: string): string => text.replace(/\s+/g, '');
