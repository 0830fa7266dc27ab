import type { Call } from '../core/result';
import type { ReadContext } from '../files/stream';
import { renderPage } from '../page/frame';
import { redactorFor } from '../secrets/redactor';
import type { OpenedRun } from './open';
import { describeProgress } from './progress';

/** A run as one HTML document. Keys are masked here, so a kind masks only what it decodes or reads from elsewhere. */
export async function pageOf(
  { kind, run: saved }: OpenedRun,
  describeCall: (call: Call) => string,
  context: ReadContext,
): Promise<string> {
  const run = redactorFor(saved.job).data(saved);
  return renderPage(await kind.page(run, context), run, { describeCall, progress: describeProgress(run) });
}
