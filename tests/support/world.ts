import { AsyncLocalStorage } from 'node:async_hooks';
import { afterAll, aroundEach } from 'vitest';
import { createPlainWorld, type Script, type World, type WorldOptions } from './plain-world';

export * from './plain-world';

// onTestFinished cannot tell concurrent tests apart; the async context can.
const worldsOfTest = new AsyncLocalStorage<World[]>();
const worldsOfFile: World[] = [];

function closeAll(worlds: World[]): void {
  for (const world of worlds) world.close();
}

aroundEach(async (runTest) => {
  const worlds: World[] = [];
  await worldsOfTest.run(worlds, runTest).finally(() => closeAll(worlds));
});
afterAll(() => closeAll(worldsOfFile));

/** A world that is closed when its test ends or, if it was made outside a test, when the file's tests have. */
export async function createWorld(script?: Script, options?: WorldOptions): Promise<World> {
  const world = await createPlainWorld(script, options);
  (worldsOfTest.getStore() ?? worldsOfFile).push(world);
  return world;
}
