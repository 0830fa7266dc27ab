import type { Token } from 'marked';
import { known } from '../../core/markdown-tokens';

/** The synthesis is written in the question's language. In one that is not here, nothing is moved. */
const WORD = [
  'recomm?[ae]nda(?:tions?|ci[oó]n(?:es)?|ção|ções)|raccomandazion[ei]|empfehlung(?:en)?|aanbeveling(?:en)?',
  'rekomm?enda(?:tion|cj[ae]|si)|öneri|tavsiye|рекомендаци[яи]|рекомендаці[яї]',
  '建议|建議|推荐|推奨(?:事項)?|提言|권고|권장 ?사항|(?:ال)?توصي(?:ة|ات)|ה?המלצ(?:ה|ות)',
].join('|');
const MENTIONS = new RegExp(WORD, 'iu');
const IS_NAMED = new RegExp(`^\\P{L}*(?:${WORD})\\P{L}*$`, 'iu');

/**
 * A synthesis ends with its recommendation, which a reader wants first. It is moved only if it is beyond doubt: a main
 * section with that name alone, and no other like it. A subsection may be one participant's view.
 */
export function recommendationFirst(blocks: Token[]): Token[] {
  const all = known(blocks).flatMap((block, at) => (block.type === 'heading' ? { ...block, at } : []));
  const hasTitle = all[0]?.at === 0 && all.findLastIndex(({ depth }) => depth === 1) === 0;
  const headings = all.slice(hasTitle ? 1 : 0);
  const level = headings.reduce((least, { depth }) => Math.min(least, depth), 6);
  const main = headings.filter(({ depth }) => depth === level);
  const [own, rival] = main.filter(({ text }) => MENTIONS.test(text));
  if (!own || rival || !IS_NAMED.test(own.text)) return blocks;
  const start = main[0]?.at;
  const end = main.find(({ at }) => at > own.at)?.at ?? blocks.length;
  return [
    ...blocks.slice(0, start),
    ...blocks.slice(own.at, end),
    ...blocks.slice(start, own.at),
    ...blocks.slice(end),
  ];
}
