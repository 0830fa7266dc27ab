import earlierWording from '../../../../systemprompts/review/earlier-findings.txt';
import secondLookWording from '../../../../systemprompts/review/second-look.txt';
import type { Seat } from '../../../core/agent';
import { cutToBytes } from '../../../core/bounded';
import type { Quotation } from '../../../core/fence';
import { paragraphs } from '../../../core/text';
import { pack } from '../change/pack';
import type { Piece } from '../change/pieces';
import type { Finding } from '../findings/finding';
import { stands } from '../gate';
import type { Part, ReviewSpec } from '../saved';
import { isFor } from './plan';

const MAX_TEXT_BYTES = 4000;
const MAX_FINDINGS_BYTES = 60_000;

function describe({
  id,
  severity,
  title,
  explanation,
  suggestion,
  file,
  line,
  endLine,
  quote,
  located,
}: Finding): string {
  const words = {
    id,
    severity,
    title,
    explanation: cutToBytes(explanation, MAX_TEXT_BYTES),
    suggestion: suggestion ?? undefined,
  };
  // A quote that is no longer in the code invites the model to report it again.
  return JSON.stringify({ ...words, file, ...(located && { line, endLine, quote }) });
}

/** Each goes with the part that holds its file, or else with the seat's first. Worst first, as many as there is room for. */
export function findingsToRecheck({ earlier, parts }: ReviewSpec, part: Piece, { name, agent }: Seat): string[] {
  const own = parts.filter((each) => isFor(each, name));
  const sent = new Set(own.flatMap(({ files }) => files));
  // A seat that missed a file gives its own opinion of it, which another's finding would colour.
  const missed = new Set(earlier?.unread?.find(({ seat }) => seat === name)?.files);
  const findings = (earlier?.findings ?? []).filter(
    (finding) =>
      stands(finding) && !finding.excluded && (finding.seats.includes(name) || !missed.has(finding.file ?? '')),
  );
  const here = findings.filter(({ file }) => part.files.includes(file ?? ''));
  const elsewhere = (part.begins ?? part) === own[0] ? findings.filter(({ file }) => !sent.has(file ?? '')) : [];
  // A byte for each token is about a third of the context.
  const room = Math.min(MAX_FINDINGS_BYTES, agent.contextTokens ?? Infinity);
  return pack([...here, ...elsewhere].map(describe), (text) => Buffer.byteLength(text), room)[0] ?? [];
}

export function secondLookSection(spec: ReviewSpec, part: Part, seat: Seat): { wording: string; quotation: Quotation } {
  const text = findingsToRecheck(spec, part, seat).join('\n');
  return {
    wording: paragraphs(
      Boolean(spec.earlier?.unchanged.length) && secondLookWording.trim(),
      text && earlierWording.trim(),
    ),
    quotation: { label: 'the earlier findings', text },
  };
}
