import secondLookWording from '../../../../systemprompts/review/second-look.txt';
import type { Seat } from '../../../core/agent';
import type { Quotation } from '../../../core/fence';
import { oneLine } from '../../../core/text';
import { quotedPath } from '../change/change';
import { stands } from '../gate';
import type { Part, ReviewSpec } from '../saved';

const MAX_EARLIER_FINDINGS = 30;

/** Titles only: enough for the same fault to come back under the same name. */
function earlierFindings({ earlier }: ReviewSpec, { files }: Part): string {
  return (earlier?.findings ?? [])
    .filter((finding) => stands(finding) && files.includes(finding.file ?? ''))
    .slice(0, MAX_EARLIER_FINDINGS)
    .map(({ file, title }) => `${quotedPath(file ?? '')}: ${oneLine(title, 150)}`)
    .join('\n');
}

export function secondLookSection(
  spec: ReviewSpec,
  part: Part,
  _seat: Seat,
): { wording: string | false; quotation: Quotation } {
  const text = earlierFindings(spec, part);
  return {
    wording: Boolean(text || spec.earlier?.unchanged.length) && secondLookWording.trim(),
    quotation: { label: 'what an earlier review found in these files', text },
  };
}
