import { codeBlock, languageOf } from '../../../page/code';
import { direction } from '../../../page/direction';
import { type Content, type Html, html } from '../../../page/html';
import { markdown } from '../../../page/markdown';
import { badge, byline, folded, message, type Tone } from '../../../page/parts';
import { WITHHELD } from '../../../page/withheld';
import type { Finding } from '../findings/finding';
import { quotedEvidence } from '../findings/finding';
import { formatPlace, type ReportedFinding } from '../report/report';
import type { Severity } from '../severity';

const TONES: Record<Severity, Tone> = { critical: 'bad', high: 'bad', medium: 'warn', low: 'info' };

export const severityBadge = ({ severity }: Pick<Finding, 'severity'>): Html => badge(severity, TONES[severity]);

/** What a reader of the first screen must not miss. */
export const worstLine = (lead: string, entry: ReportedFinding): Html =>
  html`<p class="worst">${lead}: ${severityBadge(entry)} <a href="#finding-${entry.number}">${message(entry.title)}</a> <span class="quiet">${formatPlace(entry)}</span></p>`;

export const labelled = (label: string, content: Content): Content =>
  !!content && [html`<p class="label">${label}</p>`, content];

interface Placing {
  /** Its lines stand right above it. */
  isOnDiff?: boolean;
  isWithheld(path: string): boolean;
  classes?: string;
  /** Before and after what the reviewers said. */
  mark?: Html;
  /** Right under the heading: why it is in the state that it is in. */
  grounds?: Content;
  more?: Content;
  /** It asks for nobody's attention, so it must not look as if it did. */
  isSettled?: boolean;
  /** For a link to one that has no number. */
  anchor?: string;
}

function words(entry: ReportedFinding, { isOnDiff, isWithheld, more }: Placing): Content {
  const { excerpt, replacement } = entry;
  const evidence = quotedEvidence(entry);
  const language = languageOf(entry.path ?? '');
  const code = excerpt.filter(({ marked }) => marked).map(({ text }) => text);
  return [
    // A long line is cut short, or wraps until nobody can find the quote in it.
    (!isOnDiff || code.some((line) => /^…|…$/.test(line))) && code.length > 0 && codeBlock(code.join('\n'), language),
    markdown(entry.explanation),
    labelled('Suggestion', markdown(entry.suggestion)),
    labelled('Replacement', replacement && codeBlock(replacement, language)),
    labelled('Verifier', markdown(entry.reason)),
    evidence &&
      !isWithheld(evidence.file) &&
      labelled(`Its evidence, in ${evidence.file}`, codeBlock(evidence.quote, languageOf(evidence.file))),
    entry.others.map(({ seat, title, explanation, suggestion }) =>
      folded(`As ${seat} put it: ${title}`, [markdown(explanation), labelled('Suggestion', markdown(suggestion))]),
    ),
    more,
  ];
}

/** What is said about a withheld file is likely to quote it, so only the title is given. */
export function findingCard(entry: ReportedFinding, placing: Placing): Html {
  const { number, severity, title, seats, remarks, path } = entry;
  const place = formatPlace(entry);
  const anchor = placing.anchor ?? (number !== undefined && `finding-${number}`);
  const link =
    anchor && html`<a href="#${anchor}" title="Link to this finding">${number === undefined ? '#' : `${number}.`}</a> `;
  const stressed = (remark: string): Content =>
    entry.verdict === 'confirmed' && remark === entry.ruling ? html`<span class="confirmed">${remark}</span>` : remark;
  return html`<article class="finding ${placing.isSettled ? 'settled' : TONES[severity]} ${placing.classes}"${anchor && html` id="${anchor}" tabindex="-1"`}><h3${direction(title)}>${placing.mark && [placing.mark, ' ']}${placing.isSettled ? badge(severity) : severityBadge(entry)} ${link}${message(title)}</h3>${[
    byline(place && html`<code>${place}</code>`, `found by ${seats.join(', ')}`, ...remarks.map(stressed)),
    path !== null && placing.isWithheld(path)
      ? byline(`This file may hold secrets, so ${WITHHELD}.`)
      : [placing.grounds, words(entry, placing)],
  ]}</article>\n`;
}
