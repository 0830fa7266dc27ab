import type { Readable } from 'node:stream';
import { nowMs } from '../core/clock';
import { errorMessage } from '../core/errors';
import { followFile } from './follow-file';
import type { Scope } from './scope';
import { type Launch, launcher } from './spawn';
import { processTable } from './table';
import { endTree, GRACE_MS, type TreeRoot } from './tree';
import { type Limits, type StopReason, Watch } from './watch';

const SHORT_GRACE_MS = 200;
const DRAIN_MS = 100;

export interface ProcessExit {
  reason: StopReason;
  exitCode: number | null;
  /** The signal that ended it, or why it could not start. */
  detail: string | null;
}

export interface ProcessOrder extends Launch, Limits {
  stdin: string | Buffer | Readable;
  stdoutToFile?: boolean;
  onStdout(chunk: Buffer, watch: Watch): void;
  onStderr(chunk: Buffer, watch: Watch): void;
}

/** Waits for a pipe's end, but not for a descendant that holds it open. */
function drain(stream: Readable | null): Promise<void> | undefined {
  if (!stream || stream.closed) return undefined;
  return new Promise((drained) => {
    // The immediate lets waiting bytes be read first, should we have been held up.
    const timer = setTimeout(() => setImmediate(() => stream.destroy()), DRAIN_MS);
    stream.once('close', () => {
      clearTimeout(timer);
      drained();
    });
  });
}

/** Runs a program until there is a reason to stop, then ends all that it started. */
export async function runProcess(order: ProcessOrder, scope: Scope): Promise<ProcessExit> {
  const start = await launcher();
  if (order.signal?.aborted) return { reason: 'cancelled', exitCode: null, detail: null };
  scope.open();
  const onStdout = (chunk: Buffer): void => {
    watch.heard();
    order.onStdout(chunk, watch);
  };
  // On Windows, writes to a pipe are synchronous, so nothing is cut off there.
  const usesFile = order.stdoutToFile && process.platform !== 'win32';
  const stdoutFile = usesFile ? followFile(scope.write('stdout', ''), onStdout) : undefined;
  const watch = new Watch(order);
  const exit: Omit<ProcessExit, 'reason'> = { exitCode: null, detail: null };
  try {
    const env = { ...order.env, [scope.marker]: '1' };
    const launchedAt = nowMs();
    const { child, outlivesUs } = start({ ...order, env }, ['pipe', stdoutFile?.descriptor ?? 'pipe', 'pipe']);
    if (child.pid === undefined) throw await new Promise((failed) => child.once('error', failed));
    const notBefore = process.platform === 'linux' ? (processTable.get(process.pid)?.startedAt ?? 0) : 0;
    const root: TreeRoot = { pid: child.pid, marker: scope.marker, notBefore, launchedAt };
    if (outlivesUs) scope.watch(root);
    child.once('exit', (exitCode, signal) => {
      Object.assign(exit, { exitCode, detail: signal });
      watch.stop('exited');
    });
    child.stdout?.on('data', onStdout);
    child.stderr?.on('data', (chunk: Buffer) => {
      watch.heard();
      order.onStderr(chunk, watch);
    });
    // A program that exits without reading its prompt has a failure of its own to report.
    const input = child.stdin?.on('error', () => {});
    if (typeof order.stdin === 'string' || Buffer.isBuffer(order.stdin)) input?.end(order.stdin);
    else if (input) order.stdin.pipe(input);

    const reason = await watch.stopped;
    // Windows finds a tree only through a live root, whose pid may be another's once it has exited.
    if (process.platform !== 'win32' || reason !== 'exited') {
      await endTree(root, watch.isDone || exit.exitCode === 0 ? SHORT_GRACE_MS : GRACE_MS);
    }
    child.stdin?.destroy();
    child.unref();
    await Promise.all([drain(child.stdout), drain(child.stderr)]);
    return { reason, ...exit };
  } catch (error) {
    watch.stop('unstartable');
    return { reason: 'unstartable', exitCode: null, detail: errorMessage(error) };
  } finally {
    stdoutFile?.finish();
  }
}
