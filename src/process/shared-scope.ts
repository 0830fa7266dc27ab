import { Scope } from './scope';

let shared: Scope | undefined;
let users = 0;

function closeIfIdle(): void {
  if (users > 0) return;
  process.off('exit', closeIfIdle);
  shared?.close();
  shared = undefined;
}

/** Lets short programs that run together, or straight after one another, do with one reaper. Gives them its marker. */
export async function inSharedScope<Result>(work: (marker?: string) => Promise<Result>): Promise<Result> {
  // Elsewhere a process cannot be found by its marker.
  if (process.platform !== 'linux') return work();
  if (!shared) {
    shared = new Scope();
    shared.open();
    process.on('exit', closeIfIdle);
  }
  users++;
  try {
    return await work(shared.marker);
  } finally {
    users--;
    setImmediate(closeIfIdle);
  }
}
