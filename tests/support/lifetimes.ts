import { AsyncLocalStorage } from 'node:async_hooks';

type Closer = () => void;

// onTestFinished cannot tell concurrent tests apart; the async context can.
export const closersOfTest = new AsyncLocalStorage<Closer[]>();
export const closersOfFile: Closer[] = [];

/** It is called when this test ends or, outside a test, when the file's tests have. */
export const closeAtEnd = (close: Closer): void => void (closersOfTest.getStore() ?? closersOfFile).push(close);

export function closeAll(closers: Closer[]): void {
  for (const close of closers.splice(0)) close();
}
