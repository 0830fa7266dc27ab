import type { RunEvent } from '../../core/events';
import { parseDuration } from '../../core/numbers';
import { chooseRun } from '../../jobs/choose-run';
import { startWorker } from '../../jobs/detach';
import { executeRun } from '../../jobs/execute';
import { openRun } from '../../jobs/open';
import { describeProgress } from '../../jobs/progress';
import { runResult } from '../../jobs/result';
import { prepareRetry, type RetryOptions, wantsRecheck } from '../../jobs/retry';
import { exclusive } from '../../kinds/shared/preparation';
import type { ToolActivity } from '../../runs/activity';
import { resolveId } from '../../runs/header';
import { stopRun, waitForRun } from '../../runs/manage';
import { readRun } from '../../runs/reader';
import { currentCalls, lacksCalls, publicCall, type Run } from '../../runs/run';
import { EXIT } from '../exit-codes';
import { watchAndPresent } from '../foreground';
import type { ViewOptions } from '../options';
import { present, presentId } from '../present';
import { abortOnSignals } from '../signals';
import { printNote, printWarning, stderr, stdout } from '../terminal';
import { View } from '../view/view';

/** Returns a function that is given each new state of another process's run, and emits what has changed. */
function savedEvents(emit: (event: RunEvent) => void): (run: Run) => void {
  const seen = new Set<string>();
  const once = (identity: unknown[], event: RunEvent): void => {
    const key = JSON.stringify([event.type, ...identity]);
    if (!seen.has(key)) emit(event);
    seen.add(key);
  };
  return (run) => {
    for (const call of currentCalls(run))
      once([call.key, call.step, call.durationMs], { type: 'call-finished', ...publicCall(call) });
    for (const label of run.state.active) once([label], { type: 'call-started', ...label });
    for (const [index, { seat, test, startedAt, passed }] of run.state.checks?.entries() ?? []) {
      once([index], { type: 'check-started', seat, test, startedAt });
      if (passed !== undefined) once([index], { type: 'check-finished', seat, test, passed });
    }
  };
}

export type RunFlags = ViewOptions & RetryOptions;

const timeLimit = ({ timeout }: RunFlags): number | undefined =>
  timeout === undefined ? undefined : parseDuration('--timeout', timeout) || undefined;

/** Prints and exits as the job's own command would have. */
async function conclude(id: string, { json }: RunFlags, said = ''): Promise<number> {
  const { kind, run } = await openRun(id);
  for (const warning of run.state.warnings) printWarning(warning);
  if (run.state.status !== 'running') return present(kind, run, { json });
  if (json) stdout.json(runResult(kind, run));
  if (describeProgress(run) !== said) stderr.text(`${describeProgress(run)}\n`);
  return EXIT.running;
}

export async function wait(given: string | undefined, flags: RunFlags): Promise<number> {
  const timeoutMs = timeLimit(flags);
  let said = '';
  const say = (run: Run): void => {
    const progress = describeProgress(run);
    if (progress !== said && run.state.status === 'running') stderr.text(`${progress}\n`);
    said = progress;
  };
  const id = await chooseRun(given, { wanted: 'live', say: printNote });
  await waitForRun(id, { timeoutMs, onProgress: stderr.isTerminal && !flags.quiet ? say : undefined });
  return conclude(id, flags, said);
}

export async function watch(given: string | undefined, flags: RunFlags): Promise<number> {
  const timeoutMs = timeLimit(flags);
  const { kind, run } = await openRun(await chooseRun(given, { wanted: 'live', say: printNote }));
  if (run.state.status === 'running') {
    // Streaming makes a line of each tool that a lone agent uses, as several seats get in any case.
    const view = await View.open(kind, run.job, { stream: kind.solo });
    const emitChanges = savedEvents((event) => view.handle(event));
    let { active } = run.state;
    const onProgress = (current: Run): void => {
      active = current.state.active;
      emitChanges(current);
    };
    const onActivity = (event: ToolActivity): void => {
      const isGoing = active.some(
        ({ seat, step, round }) => seat === event.seat && step === event.step && round === event.round,
      );
      if (isGoing) view.handle(event);
    };
    try {
      await waitForRun(run.id, { timeoutMs, onProgress, onActivity });
      onProgress(readRun(run.id));
    } finally {
      view.close();
    }
  }
  return conclude(run.id, flags);
}

export async function stop(given: string, { json }: RunFlags): Promise<number> {
  const id = resolveId(given);
  await stopRun(id);
  const { kind, run } = await openRun(id);
  const { status } = run.state;
  if (json) stdout.json(runResult(kind, run));
  else
    stderr.text(
      status === 'cancelled'
        ? `The run ${run.id} is stopped. What it finished is kept.\n`
        : `The run ${run.id} had already ended (${status}).\n`,
    );
  return EXIT.ok;
}

export async function retry(id: string, flags: RunFlags): Promise<number> {
  const { kind, run: before } = await openRun(resolveId(id));
  if (!wantsRecheck(kind, flags) && before.state.status === 'ok' && !lacksCalls(before)) {
    if (!flags.quiet) stderr.text(`The run ${before.id} is already whole, so no call was made.\n`);
    return flags.detach ? presentId(kind, before, flags) : present(kind, before, flags);
  }
  exclusive({ '--detach': flags.detach, '--stream': flags.stream });
  const run = await prepareRetry(kind, before.id, flags);
  if (flags.detach) {
    await startWorker(run.id);
    return presentId(kind, run, flags);
  }
  const controller = new AbortController();
  const restoreSignals = abortOnSignals(controller);
  return watchAndPresent(kind, run.job, flags, async (onEvent) => {
    await executeRun(kind, run, { saved: true, signal: controller.signal, onEvent });
    restoreSignals();
    return { run, saved: true };
  });
}
