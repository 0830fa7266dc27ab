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

/** What was dismissed in a part's files, one to a line. Newest first, as many as there is room for. */
export function dismissedIn({ dismissals = [] }: ReviewSpec, part: Part, { agent }: Seat): string {
  const files = new Set<string | null>(part.files);
  const lines = dismissals
    .filter(({ file }) => files.has(file))
    .reverse()
    .map(describe);
  const room = Math.min(MAX_DISMISSED_BYTES, (agent.contextTokens ?? Infinity) / 4);
  return (pack([...new Set(lines)], (line) => Buffer.byteLength(line), room)[0] ?? []).join('\n');
}
