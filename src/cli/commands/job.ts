import { findManifest } from '../../agents';
import { abortingSignal, usageError } from '../../core/errors';
import type { RunEvent } from '../../core/events';
import type { Job } from '../../core/job';
import { type KnownKind, loadKind } from '../../jobs/kinds';
import { prepareJob } from '../../jobs/prepare';
import { explainRefusal, startJob } from '../../jobs/start';
import type { JobOptions } from '../../kinds/shared/options';
import { type CommandLine, exclusive } from '../../kinds/shared/preparation';
import { exitCodeOfSignal } from '../exit-codes';
import { watchAndPresent } from '../foreground';
import type { LineOptions } from '../options';
import { presentId } from '../present';
import { refuse } from '../refuse';
import { abortOnSignals } from '../signals';
import { stdinReader } from '../stdin';
import { printWarning, stderr } from '../terminal';
import { printInfo } from './info';

export type JobFlags = JobOptions & LineOptions & { format?: string };

function printWarnings(event: RunEvent): void {
  if (event.type === 'warning') printWarning(event.message);
}

function toOptions(flags: JobFlags, signal: AbortSignal): JobOptions {
  exclusive({ '--timeout': flags.timeout, '--hard-timeout': flags.hardTimeout });
  exclusive({ '--json': flags.json, '--format': flags.format });
  exclusive({ '--detach': flags.detach, '--stream': flags.stream });
  return { ...flags, timeout: flags.timeout ?? flags.hardTimeout, signal, onEvent: printWarnings };
}

const toCommandLine = (words: string[], flags: JobFlags, controller: AbortController): CommandLine => ({
  words: words.length > 0 ? words.join(' ') : undefined,
  wordList: words,
  readStdin: stdinReader(controller),
  noStdin: flags.noStdin,
  isQuiet: flags.quiet,
  notice: (message) => stderr.text(`${message}\n`),
  infoOnly: flags.info,
});

function refuseVendorJson({ seats }: Job): void {
  const agent = seats.map((seat) => seat.agent).find((each) => findManifest(each).abilities(each).printsJson);
  if (!agent) return;
  throw usageError(
    `The profile ${agent.profile} prints the vendor's own JSON, so it cannot be combined with --json.`,
    `Use ${agent.provider} with --json, or leave --json out.`,
  );
}

/** The command of any kind of job. Returns the exit code. */
export async function runJob(
  known: KnownKind,
  words: string[],
  flags: JobFlags,
  line: CommandLine = {},
): Promise<number> {
  const controller = new AbortController();
  const restoreSignals = abortOnSignals(controller);
  const warnings: string[] = [];
  try {
    const options = toOptions(flags, controller.signal);
    const kind = await loadKind(known);
    const job = await prepareJob(kind, options, { ...toCommandLine(words, flags, controller), ...line }, warnings);
    if (flags.json && !flags.info) refuseVendorJson(job);
    const forecast = !flags.quiet && kind.forecast?.(job);
    if (forecast) stderr.text(`${forecast}\n`);
    if (flags.info) return await printInfo(kind, job, flags.json);
    if (!flags.detach) {
      return await watchAndPresent(kind, job, flags, (onEvent) =>
        startJob(kind, job, { ...options, onEvent }).finally(restoreSignals),
      );
    }
    const { run } = await startJob(kind, job, options);
    return presentId(kind, run, flags);
  } catch (error) {
    const failure = explainRefusal(error, controller.signal);
    const exitCode = refuse(failure, { json: flags.json, kind: known, cwd: flags.cwd, warnings });
    return failure.code === 'cancelled' ? exitCodeOfSignal(abortingSignal(controller.signal)) : exitCode;
  } finally {
    restoreSignals();
  }
}
