import { existsSync, statSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';
import takeUp from '../../../systemprompts/context/take-up.txt';
import type { Seat } from '../../core/agent';
import { usageError } from '../../core/errors';
import type { Quotation } from '../../core/fence';
import { toList } from '../../core/options';
import { count, oneLine, withCommas, withoutControls } from '../../core/text';
import { decodeText } from '../../files/decode-text';
import { isAtOrInside, repositoryTop } from '../../files/folders';
import { resolvePath } from '../../files/paths';
import { MAX_PROMPT_BYTES, MAX_TEXT_BYTES, type ReadContext, readTextFile, tooLargeError } from '../../files/read';
import { fileLabel, withMaterial } from './material';
import type { CommandLine } from './preparation';
import { exclusive, type Preparation } from './preparation';

export interface PromptSources {
  /** `prompt` or `topic`, as in the options' names. */
  noun: string;
  text: string | undefined;
  path: string | undefined;
  files: string | string[] | undefined;
  optional?: boolean;
}

export interface Prompt {
  text: string;
  title: string;
}

export const namesStdin = (line: CommandLine, value: string | undefined): boolean =>
  line.readStdin !== undefined && (value === '-' || value === '/dev/stdin');

export const inputContext = ({ context }: Preparation, seats: Seat[]): Preparation['context'] => ({
  ...context,
  idleTimeoutMs: Math.min(...seats.map(({ agent }) => agent.idleTimeoutMs)),
});

export const toTitle = (text: string): string => oneLine(withoutControls(text.slice(0, 2000)), 80);

async function stdinText(
  line: CommandLine,
  need: 'required' | 'optional' | 'named',
  context: ReadContext,
): Promise<string> {
  const bytes = await line.readStdin?.(need, MAX_TEXT_BYTES, context);
  if (!bytes) return '';
  if (bytes.length > MAX_TEXT_BYTES)
    throw tooLargeError('stdin', `over ${withCommas(MAX_TEXT_BYTES)}`, MAX_PROMPT_BYTES);
  return decodeText(bytes, 'stdin', context.warn);
}

export const readNamed = (line: CommandLine, path: string, what: string, context: ReadContext): Promise<string> =>
  namesStdin(line, path) ? stdinText(line, 'named', context) : readTextFile(resolvePath(path), what, context);

/** A follow-up may work in another folder than the user's, where the name as typed would be another file's. */
function nameForAgent(path: string, { parent, job }: Preparation): string {
  const top = parent && !isAbsolute(path) && repositoryTop(job.cwd);
  const isMoved = top && resolvePath('.') !== job.cwd && isAtOrInside(top, resolvePath(path));
  return isMoved ? relative(job.cwd, resolvePath(path)) : path;
}

async function* readFile(path: string, preparation: Preparation, context: ReadContext): AsyncGenerator<Quotation> {
  const { line, job } = preparation;
  const named = (name: string): string => nameForAgent(name, preparation);
  const resolved = resolvePath(path);
  if (namesStdin(line, path)) yield { label: 'standard input', text: await stdinText(line, 'named', context) };
  else if (!job.hide && existsSync(resolved) && !statSync(resolved).isDirectory())
    yield { label: fileLabel(named(path)), text: await readTextFile(resolved, 'The file', context) };
  else
    yield* (await import('./file-list')).readListed(
      path,
      job,
      { ...context, redactor: preparation.context.redactor },
      named,
    );
}

/** A shell gives `-f` the first name of a glob, and the rest become words of the prompt. */
function warnOfExpandedGlob({ wordList = [] }: CommandLine, files: string[], warn: (message: string) => void): void {
  const isFile = (word: string): boolean => /[./\\]/.test(word) && existsSync(word) && statSync(word).isFile();
  const names = wordList.filter(isFile);
  if (names.length < (files.length > 0 ? 1 : 2)) return;
  warn(
    `The prompt has the names of ${count(names.length, 'file')}, not the text: ${oneLine(names.join(', '), 200)}. If the shell expanded a glob, quote it: -f 'src/*.ts'.`,
  );
}

/** What `--from` and `-f` bring. */
export async function readMaterial(
  files: PromptSources['files'],
  preparation: Preparation,
  context: ReadContext,
): Promise<Quotation[]> {
  warnOfExpandedGlob(preparation.line, toList(files), context.warn);
  const texts = new Map<string, string>();
  let bytes = 0;
  for (const path of toList(files)) {
    for await (const { label, text } of readFile(path, preparation, context)) {
      if (texts.has(label)) continue;
      bytes += Buffer.byteLength(text);
      if (bytes > MAX_PROMPT_BYTES)
        throw tooLargeError('The text of the files', `at least ${withCommas(bytes)}`, MAX_PROMPT_BYTES);
      texts.set(label, text);
    }
  }
  return [...(preparation.source?.material ?? []), ...[...texts].map(([label, text]) => ({ label, text }))];
}

export async function readPrompt(sources: PromptSources, preparation: Preparation, seats: Seat[]): Promise<Prompt> {
  const { noun, text, path, optional } = sources;
  const { line } = preparation;
  const context = inputContext(preparation, seats);
  exclusive({ [`A positional ${noun}`]: line.words, [`--${noun}`]: text, [`--${noun}-file`]: path });
  const files = await readMaterial(sources.files, preparation, context);

  let own = text ?? line.words ?? '';
  let piped = '';
  if (path !== undefined) own = await readNamed(line, path, `The ${noun} file`, context);
  else if (own === '-' && line.readStdin) own = await stdinText(line, 'named', context);
  else if (text === undefined && !line.noStdin && !line.infoOnly) {
    piped = await stdinText(
      line,
      line.words !== undefined || files.length > 0 || optional ? 'optional' : 'required',
      context,
    );
  }
  if (own.trim() === '') [own, piped] = [piped.trim() === '' ? '' : piped, ''];

  const title = toTitle(own || toList(sources.files).join(', ') || (preparation.source?.title ?? ''));
  if (own === '' && preparation.source && toList(sources.files).length === 0) own = takeUp.trim();
  const material = piped.trim() === '' ? files : [...files, { label: 'standard input', text: piped }];
  if (own === '' && !material.some((each) => each.text.trim() !== '') && !optional && !line.infoOnly) {
    throw usageError(`The ${noun} is empty.`, `Give it as an argument, with --${noun} or --${noun}-file, or on stdin.`);
  }
  const whole = await withMaterial(own.toWellFormed(), material);
  const bytes = Buffer.byteLength(whole);
  if (bytes > MAX_PROMPT_BYTES) throw tooLargeError(`The ${noun}`, withCommas(bytes), MAX_PROMPT_BYTES);
  return { text: whole, title };
}
