import { chmodSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { loadConfig } from '../../src/config/load';
import { parseConfig } from '../../src/config/parse-config';
import { put } from '../../src/testbed/put';

let root: string;
const file = () => join(root, 'own/config.yaml');
const cache = () => join(root, 'cache/cli-agents/config.json');
const load = () => loadConfig(file(), () => {});
const edit = (change) => writeFileSync(cache(), change(readFileSync(cache(), 'utf8')));

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'config-cache-'));
  vi.stubEnv('XDG_CACHE_HOME', join(root, 'cache'));
  put(root, { 'own/config.yaml': 'defaults: { maxCalls: 1 }\n' });
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(root, { recursive: true });
});

test('after any edits, loading gives what parsing gives', async () => {
  const texts = [
    '',
    'defaults: { maxCalls: 1 }',
    'defaults: { maxCalls: 2 }',
    'defaults: { maxCalls: 0 }',
    'profiles: { Mine: { extends: claude, systemprompt: mine } }',
    'profiles: { far: { api: openai, url: "http://localhost", providerModel: m, body: { top: .inf } } }',
  ];
  const outcome = (work) => Promise.resolve().then(work).catch(String);
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.constantFrom(...texts), fc.array(fc.boolean(), { maxLength: 3 }))),
      async (steps) => {
        for (const [text, roles] of steps) {
          writeFileSync(file(), text);
          for (const hasRole of roles) {
            if (hasRole) put(root, { 'own/systemprompts/mine.txt': 'Be brief.' });
            else rmSync(join(root, 'own/systemprompts/mine.txt'), { force: true });
            expect(await outcome(load)).toEqual(await outcome(() => parseConfig(text, file())));
          }
        }
      },
    ),
    { seed: 1, numRuns: 20 },
  );
});

test.each([
  ['others can write', () => chmodSync(cache(), 0o666)],
  ['lies in a repository', () => put(root, { 'cache/.git/HEAD': '' })],
  ['lies in the temporary folder', () => vi.stubEnv('TMPDIR', join(root, 'cache'))],
  ['another installation wrote', () => edit((text) => text.replace('["', '["/elsewhere'))],
  ['is cut short', () => edit((text) => text.slice(0, -1))],
])('a cache is not used that %s', async (_, spoil) => {
  await load();
  edit((text) => text.replace('"maxCalls":1', '"maxCalls":7'));
  expect((await load()).defaults.maxCalls).toBe(7);
  spoil();
  expect((await load()).defaults.maxCalls).toBe(1);
});

test('nothing is written into a repository', async () => {
  put(root, { 'cache/.git/HEAD': '' });
  await load();
  expect(existsSync(cache())).toBe(false);
});
