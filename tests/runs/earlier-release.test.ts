// What 4.0.0 stored after an eval, a review, a dismissal, an attempt and `fix 1 --apply`. Never regenerate the fixture.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { digest } from '../../src/core/digest';
import { fakeWorld, json, runsFolderOf } from '../support/fake';

async function upgraded() {
  const world = await fakeWorld();
  const text = readFileSync(new URL('../fixtures/state-of-4.0.0.json', import.meta.url), 'utf8');
  const { files, results } = JSON.parse(text.replaceAll('/example', world.root));
  const dismissals = `dismissals/${digest(join(world.repo, '.git')).slice(0, 24)}.json`;
  for (const [name, content] of Object.entries(files))
    world.put(dirname(runsFolderOf(world)), { [name.startsWith('dismissals/') ? dismissals : name]: content });
  return { world, results };
}

test.concurrent('its evals, reviews, attempts and fixes open whole', async () => {
  const { world, results } = await upgraded();
  expect(results.map(({ kind }) => kind)).toEqual(['eval', 'review', 'attempt', 'fix']);
  for (const result of results) {
    expect(await json(world, ['runs', 'show', result.id])).toMatchObject(result);
    const page = await world.cli(['runs', 'show', result.id, '--format', 'html']);
    expect(page.stdout).toContain('</html>');
  }
});

test.concurrent('its review is the current one, with its dismissal, and its fix counts while the patch is there', async () => {
  const { world } = await upgraded();
  const shown = async () =>
    JSON.parse((await world.cli(['findings', '--json'])).stdout).map(({ number, dismissed }) => [number, dismissed]);
  world.put(world.repo, {
    'a.js': 'call(goodoverflow);\n',
    'b.js': 'wait(BADdeadlock);\n',
    'c.js': 'drop(BADleak);\n',
  });
  expect(await shown()).toEqual([
    [2, false],
    [3, true],
  ]);
  world.put(world.repo, { 'a.js': 'call(BADoverflow);\n' });
  expect(await shown()).toEqual([
    [1, false],
    [2, false],
    [3, true],
  ]);
});
