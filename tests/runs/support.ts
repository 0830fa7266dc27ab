import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { json, PATIENTLY, runsFolderOf } from '../support/fake';

/** Seats are told apart by model. The seat `slow` answers only once the file `go` exists. */
export const GATED = `const prompt = read();
if (model === 'slow') await until('go');
if (model === 'flaky' && !fs.existsSync('go')) return fail('overloaded');
answer(prompt.includes('Write the synthesis') ? 'SYNTHESIS' : 'The answer of ' + model + ', long enough to count as a turn.');`;

export const list = async (world) => JSON.parse((await world.cli(['runs', 'list', '--json'])).stdout);
export const detach = async (world, ...args) => (await world.cli([...args, '--detach'])).stdout.trim();
export const headerOf = (world, id) => JSON.parse(readFileSync(join(runsFolderOf(world), id, 'run.json'), 'utf8'));
export const editHeader = (world, id, changes) =>
  world.put(runsFolderOf(world), { [`${id}/run.json`]: { ...headerOf(world, id), ...changes } });
export const finishedCalls = (world, id, amount) =>
  vi.waitFor(async () => expect((await json(world, ['runs', 'show', id])).calls).toHaveLength(amount), PATIENTLY);
export const open = (world) => world.put(world.repo, { go: '' });
