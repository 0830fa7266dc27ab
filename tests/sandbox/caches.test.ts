import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Scope } from '../../src/process/scope';
import { writableCaches } from '../../src/sandbox/caches';
import { createWorld } from '../support/world';

test('a file with the name of a cache is not taken for one', async () => {
  const { home, put } = await createWorld(undefined, { vendors: false });
  put(home, { go: '#!/bin/sh\n', '.m2': '', '.local/share/uv/kept': '' });
  const scope = new Scope();
  onTestFinished(() => scope.close());
  expect(writableCaches({ HOME: home }, scope).folders).toEqual([join(home, '.local/share/uv')]);
});
