// Runs before each file. A helper could not add these hooks, since files that share a worker import it only once.
import { afterAll, aroundEach } from 'vitest';
import { closeAll, closersOfFile, closersOfTest } from './lifetimes';

aroundEach(async (runTest) => {
  const closers = [];
  await closersOfTest.run(closers, runTest).finally(() => closeAll(closers));
});
afterAll(() => closeAll(closersOfFile));
