import changeWording from '../../systemprompts/hook/send-back.txt';
import planWording from '../../systemprompts/hook/send-back-plan.txt';
import { type Fenced, fence } from '../core/fence';
import { count, fill, oneLine, paragraphs, withoutControls } from '../core/text';
import { compareSeverity, type Finding } from '../kinds/review/api';
import type { Work } from './reply';

/** Hosts shorten what a hook prints from about 10,000 characters on, which would cut the quotation open. */
const MAX_CHARACTERS = 7500;
const MAX_FINDINGS = 12;
const WORDING = { change: changeWording, plan: planWording };

function describe({ severity, title, file, line, explanation, suggestion }: Finding, room: number): string {
  const place = file ? ` ${oneLine(file, 200)}${line ? `:${line}` : ''}` : '';
  const heading = `[${severity}]${place} ${oneLine(title, 160)}`;
  const account = oneLine(`${explanation}${suggestion ? ` Suggestion: ${suggestion}` : ''}`, room - heading.length);
  return withoutControls(`${heading}\n${account}`);
}

/** What the host's model is told. */
export function sendBack(findings: Finding[], work: Work): Fenced {
  const worst = findings.toSorted((a, b) => compareSeverity(a.severity, b.severity)).slice(0, MAX_FINDINGS);
  const room = Math.floor(MAX_CHARACTERS / worst.length);
  const label = worst.length < findings.length ? `the worst ${worst.length} findings` : 'findings';
  const { tag, text } = fence([{ label, text: paragraphs(...worst.map((each) => describe(each, room))) }]);
  return {
    tag,
    text: paragraphs(fill(WORDING[work].trim(), { findings: count(findings.length, 'finding'), tag }), text),
  };
}
