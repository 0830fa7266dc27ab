/** With the short grace and the drain of `runProcess`, a program that has done its job costs under a second more. */
const LINGER_MS = 500;

export type StopReason = 'exited' | 'lingered' | 'idle' | 'deadline' | 'cancelled' | 'given-up' | 'unstartable';

export interface Limits {
  timeoutMs: number;
  idleTimeoutMs: number;
  signal?: AbortSignal;
}

/** Decides when a program must stop. The first reason wins. */
export class Watch {
  readonly stopped: Promise<StopReason>;
  private resolve: (reason: StopReason) => void = () => {};
  private readonly idle: NodeJS.Timeout;
  private readonly deadline: NodeJS.Timeout;
  private linger: NodeJS.Timeout | undefined;
  private chunksHeard = 0;
  private reason: StopReason | undefined;
  private readonly cancel = (): void => this.stop('cancelled');

  constructor(private readonly limits: Limits) {
    this.stopped = new Promise((resolve) => {
      this.resolve = resolve;
    });
    // If it was we who were held up, as by Ctrl-Z, bytes are waiting, and are read before these immediates.
    this.deadline = setTimeout(() => setImmediate(() => this.stop('deadline')), limits.timeoutMs);
    this.idle = setTimeout(() => {
      const before = this.chunksHeard;
      setImmediate(() => this.chunksHeard === before && this.stop('idle'));
    }, limits.idleTimeoutMs);
    limits.signal?.addEventListener('abort', this.cancel);
  }

  heard(): void {
    this.chunksHeard++;
    if (!this.reason) this.idle.refresh();
  }

  /** We are ending it, so whatever it still says may be cut short. */
  get isInterrupted(): boolean {
    return this.reason !== undefined && this.reason !== 'exited';
  }

  get isDone(): boolean {
    return this.linger !== undefined;
  }

  /** The program has done its job, and has a moment left to exit by itself. */
  done(): void {
    this.linger ??= setTimeout(() => this.stop('lingered'), LINGER_MS).unref();
  }

  stop(reason: StopReason): void {
    this.reason ??= reason;
    for (const timer of [this.idle, this.deadline, this.linger]) clearTimeout(timer);
    this.limits.signal?.removeEventListener('abort', this.cancel);
    this.resolve(reason);
  }
}
