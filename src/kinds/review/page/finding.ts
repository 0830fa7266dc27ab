import { codeBlock, languageOf } from '../../../page/code';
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

export const labelled = (label: string, content: Content): Content =>
  !!content && [html`<p class="label">${label}</p>`, content];

interface Placing {
  /** Its lines stand right above it. */
  isOnDiff?: boolean;
  isWithheld(path: string): boolean;
  classes?: string;
  /** Before and after what the reviewers said. */
  mark?: Html;
  more?: Content;
}

function words(entry: ReportedFinding, { isOnDiff, isWithheld, more }: Placing): Content {
  const { excerpt, replacement } = entry;
  const evidence = quotedEvidence(entry);
  const language = languageOf(entry.path ?? '');
  const code = excerpt.filter(({ marked }) => marked).map(({ text }) => text);
  return [
    !isOnDiff && code.length > 0 && codeBlock(code.join('\n'), language),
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
  const stressed = (remark: string): Content =>
    entry.verdict === 'confirmed' && remark === entry.ruling ? html`<span class="confirmed">${remark}</span>` : remark;
  return html`<article class="finding ${TONES[severity]} ${placing.classes}"${number !== undefined && html` id="finding-${number}" tabindex="-1"`}><h3>${placing.mark && [placing.mark, ' ']}${severityBadge(entry)} ${number !== undefined && `${number}. `}${message(title)}</h3>${[
    byline(place && html`<code>${place}</code>`, `found by ${seats.join(', ')}`, ...remarks.map(stressed)),
    path !== null && placing.isWithheld(path)
      ? byline(`This file may hold secrets, so ${WITHHELD}.`)
      : words(entry, placing),
  ]}</article>\n`;
}
