import type { Seat } from '../../../core/agent';
import { cutToBytes } from '../../../core/bounded';
import { pack } from '../change/pack';
import type { Part, ReviewSpec } from '../saved';
import type { Dismissal } from './shape';

const MAX_TEXT_BYTES = 300;
const MAX_DISMISSED_BYTES = 8000;

const short = (text: string | null | undefined): string | undefined =>
  text ? cutToBytes(text, MAX_TEXT_BYTES) : undefined;

const describe = ({ file, accounts: [first], quote, reason }: Dismissal): string =>
  JSON.stringify({ file, title: short(first?.title), quote: short(quote), reason: short(reason) });

/**
 * What was dismissed in a part's files, and then in those that a second look does not send again, whose faults can show
 * in this one. One to a line and newest first, as many as there is room for.
 */
export function dismissedIn({ dismissals = [], earlier }: ReviewSpec, part: Part, { agent }: Seat): string {
  const lines = [part.files, earlier?.unchanged]
    .map((paths) => new Set<string | null>(paths))
    .flatMap((files) => dismissals.filter(({ file }) => files.has(file)).reverse())
    .map(describe);
  const room = Math.min(MAX_DISMISSED_BYTES, (agent.contextTokens ?? Infinity) / 4);
  return (pack([...new Set(lines)], (line) => Buffer.byteLength(line), room)[0] ?? []).join('\n');
}
