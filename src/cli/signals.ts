import { skipGrace } from '../process/tree';

const SIGNALS = { SIGHUP: 1, SIGINT: 2, SIGTERM: 15 };

/** Turns signals into an abort whose reason holds the signal's number. Returns the function that undoes it. */
export function abortOnSignals(controller: AbortController): () => void {
  const listeners = Object.entries(SIGNALS).map(([name, signal]) => {
    const listener = (): void => {
      if (controller.signal.aborted && name === 'SIGINT') skipGrace();
      controller.abort({ signal });
    };
    process.on(name, listener);
    return { name, listener };
  });
  return () => {
    for (const { name, listener } of listeners) process.off(name, listener);
  };
}
