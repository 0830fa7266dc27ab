// Limit: unlike a review, a verifier's prompt is not split to fit a small context.
import verifyWording from '../../../../systemprompts/review/verify.txt';
import intentWording from '../../../../systemprompts/review/verify-intent.txt';
import planWording from '../../../../systemprompts/review/verify-plan.txt';
import requestWording from '../../../../systemprompts/review/verify-request.txt';
import { SEVERITY_SCALE } from '../../../config/roles';
import type { Seat } from '../../../core/agent';
import { cutToBytes } from '../../../core/bounded';
import { fence } from '../../../core/fence';
import { fill, paragraphs } from '../../../core/text';
import type { Checkout } from '../checkout';
import type { Finding } from '../findings/finding';
import { accountsOf } from '../findings/identity';
import type { Sources } from '../findings/sources';
import { authorsClaims, notationNote, rulesSection, staleNote, toolsNote, usersRequest } from '../prompt';
import type { ReviewSpec } from '../saved';
import { codeFor } from './code';

const MAX_EXPLANATION_BYTES = 4000;

/** It names no seat: models defer to names, and favour their own. */
export function findingLine(finding: Finding): string {
  const { id, severity, title, file, line, endLine, quote } = finding;
  const explanations = new Set(accountsOf(finding).map(({ explanation }) => explanation));
  const explanation = cutToBytes([...explanations].join('\n\n'), MAX_EXPLANATION_BYTES);
  return JSON.stringify({ id, severity, title, explanation, file, line, endLine, quote });
}

export async function verifyPrompt(
  findings: Finding[],
  spec: ReviewSpec,
  seat: Seat,
  sources: Sources,
  checkout: Checkout,
): Promise<string> {
  const intent = authorsClaims(spec);
  const material = [
    ...usersRequest(spec),
    intent,
    { label: 'the findings', text: findings.map(findingLine).join('\n') },
    ...(await codeFor(findings, spec.parts, sources)),
  ];
  const { tag, text } = fence(material.filter((quotation) => quotation.text !== ''));
  return paragraphs(
    fill(verifyWording, { description: spec.description, notation: notationNote(checkout), tag }),
    spec.asked?.plan !== undefined && planWording.trim(),
    SEVERITY_SCALE,
    toolsNote(seat),
    staleNote(checkout),
    rulesSection(
      spec,
      findings.map(({ file }) => file ?? ''),
    ),
    spec.request && requestWording.trim(),
    intent.text && intentWording.trim(),
    text,
  );
}
