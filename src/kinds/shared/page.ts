// What the pages of several kinds say in the same way.
import type { Failure } from '../../core/errors';
import type { Job } from '../../core/job';
import type { Call } from '../../core/result';
import { oneLine } from '../../core/text';
import { type Html, html, joined } from '../../page/html';
import type { Reword } from '../../page/markdown';
import type { Page } from '../../page/page';
import { byline, folded, message, notice, plainText } from '../../page/parts';
import { LABELS } from './labels';
import { earlierWords, isTakeUp, shownLabel, withoutFraming } from './material';

const TITLE_LENGTH = 160;

const firstLine = (words: string): string => oneLine(words.split('\n', 1)[0]?.replace(/^#+ /, '') ?? '', TITLE_LENGTH);

/** What came with a question is named, and never shown. Of an earlier question, the first line says what it was about. */
function takenApart(prompt: string): { words: string; attached: Html | false } {
  const { words, material } = withoutFraming(prompt);
  const names = oneLine(material.map(shownLabel).join(', '), 400);
  const earlier = firstLine(earlierWords(material) ?? '');
  if (earlier && isTakeUp(words)) return { words: earlier, attached: byline(`With ${names}.`) };
  const about = earlier && ` That question was: ${earlier}`;
  return { words: words.trim(), attached: material.length > 0 && byline(`With ${names}.${about}`) };
}

export function question(prompt: string): Html {
  const { words, attached } = takenApart(prompt);
  return html`${plainText(words)}${attached}`;
}

/** The question's first line is the title, and the rest is folded under it. */
export function headedBy(prompt: string): Pick<Page, 'title' | 'asked'> {
  const { words, attached } = takenApart(prompt);
  const title = firstLine(words);
  return {
    title: title || 'Untitled',
    asked: html`${title !== words && folded('All that was asked', plainText(words))}${attached}`,
  };
}

/** Null where the seat's name says it already. */
export function modelOf({ seats }: Job, calls: { seat: string; model: string | null }[], name: string): string | null {
  const reported = calls.findLast(({ seat, model }) => seat === name && model)?.model;
  const model = reported ?? seats.find((seat) => seat.name === name)?.agent.model ?? null;
  return model === name ? null : model;
}

export const speaker = ({ seat, model }: Pick<Call, 'seat' | 'model'>): string =>
  model && model !== seat ? `${seat} (${model})` : seat;

export const failureNotice = (lead: string, error: Failure): Html =>
  notice('bad', html`<p><strong>${lead}</strong> ${message(error.message)}</p>`);

/** Puts seats' names for the neutral labels, unless the user's own words have such labels, which may mean others. */
export function realNames(labels: Map<string, string>, asked: string): Reword {
  if (asked.search(LABELS) >= 0) return String;
  const seats = new Map([...labels].map(([seat, label]) => [label.slice(-1), seat]));
  const named = (letters: string): Html =>
    html`${letters.split(/\b([A-P])\b/).map((part) => (seats.has(part) ? html`<span class="seat">${seats.get(part)}</span>` : part))}`;
  return (words) => {
    const parts: (Html | string)[] = [];
    let from = 0;
    for (const { 0: whole, 1: one, 2: several, index } of words.matchAll(LABELS)) {
      const letters = one ?? several ?? '';
      if (!letters.match(/[A-P]/g)?.every((letter) => seats.has(letter))) continue;
      parts.push(words.slice(from, index), named(letters));
      from = index + whole.length;
    }
    return [parts, words.slice(from)];
  };
}

/** For the bare letters that are left in the text. */
export const labelKey = (labels: Map<string, string>): Html =>
  html`It saw labels in place of names: ${joined(
    [...labels].map(([seat, label]) => `${label.slice(-1)} is ${seat}`),
    ', ',
  )}.`;
