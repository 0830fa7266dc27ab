// How failed citations are told to people and to models. None of it changes a saved answer.
import type { RecordedCall } from '../../../core/job';
import { count, withCommas } from '../../../core/text';
import { isSynthesis } from '../steps';
import type { Cited, Place } from './saved';
import { mentionsIn, writtenAs } from './scan';

const MAX_LISTED = 20;

const failedIn = (cited: Cited | undefined): Place[] => cited?.places.filter(({ status }) => status !== 'found') ?? [];

function listed(failed: Place[], show: (written: string) => string): string {
  const items = failed.slice(0, MAX_LISTED).map(({ written, why }) => `${show(written)} (${why})`);
  return [...items, ...(failed.length > MAX_LISTED ? [`and ${failed.length - MAX_LISTED} more`] : [])].join(', ');
}

export function citationWarnings(call: RecordedCall): string[] {
  const { seat, cited } = call;
  const failed = failedIn(cited);
  const whose = `${isSynthesis(call) ? 'the synthesis by' : 'the answer of'} ${seat}`;
  return [
    failed.length > 0 && `${count(failed.length, 'citation')} in ${whose} failed: ${listed(failed, String)}.`,
    cited?.stoppedAfter && `Only the first ${withCommas(cited.stoppedAfter)} citations in ${whose} were checked.`,
  ].flatMap((warning) => warning || []);
}

/** For a prompt. It goes into the fence's own line, which no answer can forge. */
export function labelWithFailures(label: string, cited: Cited | undefined): string {
  const failed = failedIn(cited);
  if (failed.length === 0) return label;
  return `${label}; these citations in it failed a check against the code, so they are no evidence: ${listed(failed, JSON.stringify)}`;
}

/** For a transcript, under the answer. */
export function failureLine(cited: Cited | undefined): string | false {
  const failed = failedIn(cited);
  const asCode = (written: string): string => `\`${written.replaceAll('`', "'")}\``;
  return failed.length > 0 && `Failed citations: ${listed(failed, asCode)}.`;
}

/** For a terminal: the text with a mark after each citation that failed. */
export function withMarks(text: string, cited: Cited | undefined): string {
  const failed = new Map(failedIn(cited).map((place) => [place.written, place]));
  if (failed.size === 0) return text;
  const rows = text.split('\n');
  const marks = rows.map((): [at: number, mark: string][] => []);
  for (const mention of mentionsIn(rows)) {
    const why = failed.get(writtenAs(mention))?.why;
    if (why) marks[mention.row]?.push([mention.end, ` [✗ ${why}]`]);
  }
  return rows
    .map((row, index) => {
      const own = marks[index] ?? [];
      const marked = own.map(([at, mark], nth) => row.slice(own[nth - 1]?.[0] ?? 0, at) + mark);
      return marked.join('') + row.slice(own.at(-1)?.[0] ?? 0);
    })
    .join('\n');
}
