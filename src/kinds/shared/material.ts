import attachments from '../../../systemprompts/context/attachments.txt';
import takeUp from '../../../systemprompts/context/take-up.txt';
import { parseJson } from '../../core/json';
import type { Quotation } from '../../core/marks';
import { backticksFor, fill, oneLine, paragraphs, withFinalNewline } from '../../core/text';

// The files and results that come with a prompt.

export const fileLabel = (path: string): string => `the file ${JSON.stringify(path)}`;

/** The files that `-f` put into a prompt. */
export const attachedFiles = (prompt: string): { path: string; text: string }[] =>
  withoutFraming(prompt).material.flatMap(({ label, text }) => {
    const path = parseJson(/^the file (".*")$/.exec(label)?.[1] ?? '');
    return typeof path === 'string' ? { path, text } : [];
  });

const QUESTION_OF = 'the question of an earlier ';
const RESULT = "result; any participants in it are that run's own";

/** What `--from` sends of a run of this kind. */
export const handedOn = (kind: string, question: string, result: string, isWhole: boolean): Quotation[] => [
  { label: QUESTION_OF + kind, text: question },
  { label: `${isWhole ? 'its' : 'its incomplete'} ${RESULT}`, text: result },
];

/** A label without what only a model needs to be told. */
export const shownLabel = ({ label }: Quotation): string =>
  label.endsWith(RESULT) ? label.replace(RESULT, 'result') : label;

export async function withMaterial(text: string, quotations: Quotation[]): Promise<string> {
  if (quotations.length === 0) return text;
  const { tag, text: material } = (await import('../../core/fence')).fence(quotations);
  return paragraphs(text, fill(attachments, { tag, material }));
}

/** Takes a prompt apart again, for showing it to its author. */
export function withoutFraming(prompt: string): { words: string; material: Quotation[] } {
  const tag = /\[END (\w{16})\]$/.exec(prompt.trimEnd().slice(-22))?.[1];
  const preamble = tag && fill(attachments, { tag, material: '' }).trim();
  const at = preamble ? prompt.indexOf(preamble) : -1;
  if (at < 0) return { words: prompt, material: [] };
  const material = prompt
    .slice(at)
    .split(`[BEGIN ${tag}: `)
    .slice(1)
    .map((block) => ({
      label: block.slice(0, block.indexOf(']\n')),
      text: block.slice(block.indexOf(']\n') + 2, block.lastIndexOf(`[END ${tag}]`)),
    }));
  return { words: prompt.slice(0, at).trimEnd(), material };
}

/** The user's words in the question that `--from` passed on, however many runs ago they were said. */
export function earlierWords(material: Quotation[]): string | undefined {
  const question = material.find(({ label }) => label.startsWith(QUESTION_OF));
  if (!question) return undefined;
  const earlier = withoutFraming(question.text);
  return isTakeUp(earlier.words) ? earlierWords(earlier.material) : earlier.words.trim();
}

/** Our words, for a user who gave `--from` and none of their own. */
export const isTakeUp = (words: string): boolean => words.trim() === takeUp.trim();

/** As Markdown, a file's comments would be headings and its indentation would be lost. */
export function asCode({ label, text }: Quotation): string {
  const ticks = backticksFor(text, 3);
  const extension = /\.(\w{1,12})"$/.exec(label)?.[1] ?? '';
  return `${ticks}${extension}\n${withFinalNewline(text)}${ticks}`;
}

/** The user's words, and only the names of what came with them. */
export function briefly(prompt: string): string {
  const { words, material } = withoutFraming(prompt);
  const [only] = material;
  if (only && material.length === 1 && words === '') return asCode(only);
  return paragraphs(words, only && `(With ${oneLine(material.map(shownLabel).join(', '), 400)}.)`);
}
