import { parseChoice } from '../../core/choice';
import { usageError } from '../../core/errors';
import { normalName, paragraphs } from '../../core/text';
import { describeDirectory } from '../../files/paths';
import { chooseRun } from '../../jobs/choose-run';
import type { OpenedRun } from '../../jobs/open';
import { openToShow } from '../../jobs/open';
import { describeProgress } from '../../jobs/progress';
import { runResult } from '../../jobs/result';
import { REVIEW_FORMATS } from '../../kinds/review/options';
import { exclusive } from '../../kinds/shared/preparation';
import { unreplacedCalls } from '../../kinds/shared/steps';
import type { Run } from '../../runs/run';
import { currentCalls } from '../../runs/run';
import { EXIT } from '../exit-codes';
import { paged, screen } from '../screen';
import { printFailure, printNote, printWarning, stderr, stdout } from '../terminal';
import { describeCall } from '../view/words';

interface ShowFlags {
  json?: boolean;
  format?: string;
  seat?: string;
  thread?: boolean;
}

function seatName({ id, job, state }: Run, given: string): string {
  const names = [...new Set([...job.seats.map(({ name }) => name), ...state.calls.map(({ seat }) => seat)])];
  const name = names.find((each) => normalName(each) === normalName(given));
  if (name) return name;
  throw usageError(`The run ${id} has no seat "${given}".`, `Its seats are ${names.join(', ')}.`);
}

async function showSeat({ kind, run }: OpenedRun, seat: string): Promise<void> {
  const own = [...currentCalls(run), ...unreplacedCalls(run)].filter((call) => call.seat === seat);
  // The synthesis is the council's word, so it is shown only for someone who had no other.
  const calls = own.some(({ step }) => step !== 'synthesis') ? own.filter(({ step }) => step !== 'synthesis') : own;
  const [first] = calls;
  if (!first) return stderr.text(`${seat} has said nothing in this run.\n`);
  if (calls.length === 1 && !first.error) return screen.markdown(first.text);
  await screen.sections(
    calls.map((call) => ({
      heading: describeCall(call, kind),
      text: paragraphs(call.error && `No answer: ${call.error.message}`, call.text),
    })),
  );
}

export async function show(id: string | undefined, flags: ShowFlags): Promise<number> {
  const { json, format, thread } = flags;
  exclusive({ '--json': json, '--format': format, '--thread': thread });
  exclusive({ '--seat': flags.seat, '--format': format, '--thread': thread });
  const { kind, run: saved } = await openToShow(await chooseRun(id, { say: printNote }), { warn: printWarning });
  const chosen = format === undefined ? undefined : parseChoice('--format', format, ['html', ...REVIEW_FORMATS]);
  if (flags.seat === undefined) await kind.noteShown?.(saved, describeDirectory());
  if (chosen === 'html') return (await import('./runs-page')).printPage({ kind, run: saved });
  const run = chosen === undefined ? saved : kind.inFormat?.(saved, chosen);
  if (!run)
    throw usageError(
      `The run ${saved.id} is of the kind ${kind.name}, which has no format "${chosen}".`,
      'Leave out --format, or give html.',
    );
  const seat = flags.seat === undefined ? undefined : seatName(run, flags.seat);
  if (json) {
    const result = runResult(kind, run);
    stdout.json({ ...result, calls: result.calls.filter((call) => (seat ?? call.seat) === call.seat) });
    return EXIT.ok;
  }
  const { state } = run;
  for (const warning of state.warnings) printWarning(warning);
  await paged(async () => {
    if (seat) await showSeat({ kind, run }, seat);
    else if (thread && kind.thread) await screen.sections(await kind.thread(run));
    else await kind.show(run, screen);
  });
  if (state.status === 'running') stderr.text(`${describeProgress(run)}\n`);
  if (state.error) printFailure(state.error);
  return EXIT.ok;
}
