// The part that a plain `ask` loads. The checks come only with an answer that may cite something.
import { errorMessage } from '../../../core/errors';
import type { CallOrder, Job, RecordedCall, RunContext } from '../../../core/job';
import type { Citation, CitationFields } from './saved';

export const NO_CITATIONS: CitationFields = { citations: [] };

const MAY_CITE =
  /(?:\.[a-z]\w{0,11}|file|(?<!\/)\/[\w-]{1,40})[`*]{0,2}(?::L?\d|[#†]L\d|\(\d+,\d+\)| \(?L\d)|\blines?:? \d/i;

const citationsOf = ({ seat, cited }: RecordedCall): Citation[] =>
  (cited?.places ?? []).map(({ path, line, status }) => ({ seat, path, line, status }));

/**
 * The same context, but each whole answer has its citations checked. `asked` is what the user sent, files included.
 * The verdicts are saved with the call, so a retry keeps them, whatever has become of the code since.
 */
export function checkingCitations(job: Job, asked: string[], context: RunContext): RunContext {
  const citations = new Map<string, Citation>();

  async function check(call: RecordedCall): Promise<void> {
    if (call.error || !MAY_CITE.test(call.text)) return;
    try {
      call.cited = await (await import('./check')).checkCitations(call.text, job, asked);
    } catch (error) {
      context.warn(`The citations of ${call.seat} could not be checked: ${errorMessage(error)}`);
    }
  }

  async function call(order: CallOrder): Promise<RecordedCall> {
    const made = await context.call({
      ...order,
      keepWork: async (each) => {
        await order.keepWork?.(each);
        await check(each);
      },
    });
    if (!made.cited) return made;
    for (const warning of (await import('./wording')).citationWarnings(made)) context.warn(warning);
    for (const citation of citationsOf(made)) citations.set(JSON.stringify(citation), citation);
    // A synthesizer without a seat comes last.
    const seats = [...job.seats.map(({ name }) => name), made.seat];
    const seatOrder = ({ seat }: Citation): number => seats.indexOf(seat);
    context.record({ citations: [...citations.values()].sort((a, b) => seatOrder(a) - seatOrder(b)) });
    return made;
  }

  return { ...context, call };
}
