// What the pages of several kinds say in the same way.
import type { Failure } from '../../core/errors';
import type { Job } from '../../core/job';
import type { Call } from '../../core/result';
import { oneLine } from '../../core/text';
import { type Html, html, joined } from '../../page/html';
import type { Reword } from '../../page/markdown';
import type { Page } from '../../page/page';
import { byline, message, notice, plainText } from '../../page/parts';
import { LABELS } from './labels';
import { earlierWords, isTakeUp, shownLabel, withoutFraming } from './material';
import { withoutDiffs } from './without-diffs';

const TITLE_LENGTH = 160;

const firstLine = (words: string): string => oneLine(words.split('\n', 1)[0]?.replace(/^#+ /, '') ?? '', TITLE_LENGTH);

/** What came with a question is named, and never shown. Of an earlier question, the first line says what it was about. */
function takenApart(prompt: string): { words: string; title: string; attached: Html | false } {
  const { words: given, material } = withoutFraming(prompt);
  const { words, hasDiff } = withoutDiffs(given);
  const names = oneLine([...(hasDiff ? ['a diff'] : []), ...material.map(shownLabel)].join(', '), 400);
  const earlier = firstLine(withoutDiffs(earlierWords(material) ?? '').words);
  if (earlier && isTakeUp(words)) return { words: earlier, title: earlier, attached: byline(`With ${names}.`) };
  const about = earlier && ` That question was: ${earlier}`;
  return {
    words,
    title: firstLine(words) || (names ? oneLine(`About ${names}`, TITLE_LENGTH) : 'Untitled'),
    attached: names !== '' && byline(`With ${names}${hasDiff ? ', left out of this page' : ''}.${about}`),
  };
}

export const titleOf = (prompt: string): string => takenApart(prompt).title;

export function question(prompt: string): Html {
  const { words, attached } = takenApart(prompt);
  return html`${words !== '' && plainText(words)}${attached}`;
}

/** The question's first line is the title, and the rest stands under it, in a box that scrolls if it is long. */
export function headedBy(prompt: string): Pick<Page, 'title' | 'asked'> {
  const { words, title, attached } = takenApart(prompt);
  const [first = ''] = words.split('\n', 1);
  const isInTitle = first.replace(/^#+ /, '').trim() === title;
  const rest = isInTitle ? words.slice(first.length).replace(/^\s*\n/, '') : words;
  return {
    title,
    asked: html`${rest !== '' && html`<div class="asked" tabindex="0">${plainText(rest)}</div>`}${attached}`,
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
