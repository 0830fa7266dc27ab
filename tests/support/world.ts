import { closeAtEnd } from './lifetimes';
import { createPlainWorld, type Script, type World, type WorldOptions } from './plain-world';

export * from './plain-world';

/** A world that is closed when its test ends or, if it was made outside a test, when the file's tests have. */
export async function createWorld(script?: Script, options?: WorldOptions): Promise<World> {
  const world = await createPlainWorld(script, options);
  closeAtEnd(() => world.close());
  return world;
}
