import { appendFileSync, cpSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fake } from '../support/fake';
import { needs } from '../support/needs';
import { createWorld, PROJECT_ROOT } from '../support/world';

const PINNED = join(PROJECT_ROOT, 'tests/vendors/node_modules/@openai');
const PLATFORM = `codex-${process.platform}-${process.arch}`;
const REPORTER = `const variables = Object.entries(process.env).filter(([name]) => /^(CODEX_MANAGED|OSC7577|PROGRAM_RESUME)/.test(name));
const text = JSON.stringify({ variables: Object.fromEntries(variables), viaNode: fs.existsSync(process.env.TMPDIR + '/launched') });
if (args[0] === 'report') return console.log(text);
if (args[0] !== 'exec') return;
fs.readFileSync(0);
emit({ type: 'item.completed', item: { id: '1', type: 'agent_message', text } });
emit({ type: 'turn.completed', usage: { input_tokens: 1, output_tokens: 1 } });`;

/** The pinned launcher, installed as npm does, over a fake that reports how it was started. */
async function installed() {
  const world = await createWorld(undefined, { vendors: false });
  const modules = join(world.root, 'prefix/node_modules');
  const launcher = join(modules, '@openai/codex/bin/codex.js');
  const [triple] = readdirSync(join(PINNED, PLATFORM, 'vendor'));
  cpSync(join(PINNED, 'codex'), join(modules, '@openai/codex'), { recursive: true });
  world.put(modules, { [`@openai/${PLATFORM}/package.json`]: '{}' });
  fake({ ...world, bin: join(modules, '@openai', PLATFORM, 'vendor', triple, 'bin') }, REPORTER, 'codex');
  symlinkSync(launcher, join(world.bin, 'codex'));
  const noteLauncher = `case "$1" in *codex.js | ${world.bin}/codex) : > "$TMPDIR/launched";; esac`;
  world.put(world.bin, { node: `#!/bin/sh\n${noteLauncher}\nexec '${process.execPath}' "$@"\n` });
  Object.assign(world.env, { CODEX_MANAGED_BY_BUN: '1', OSC7577_TOKEN: 'of the terminal' });
  const ask = async (...options: string[]) => {
    const { stdout, stderr, code } = await world.cli(['ask', '-m', 'codex', ...options, 'hello']);
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  };
  return { world, modules, launcher, ask };
}

describe("npm's launcher of Codex", () => {
  test('is skipped, and Codex gets the variables that it would have set', async () => {
    const { world, ask } = await installed();
    const direct = await ask();
    const launched = JSON.parse((await world.run('codex', ['report'])).stdout);
    expect(launched).toMatchObject({ viaNode: true, variables: { CODEX_MANAGED_BY_NPM: '1' } });
    expect(direct).toEqual({ viaNode: false, variables: launched.variables });
  });

  test('is skipped in the sandbox', async (context) => {
    needs(context, 'bwrap');
    const { ask } = await installed();
    expect(await ask('--sandbox')).toMatchObject({ viaNode: false, variables: { CODEX_MANAGED_BY_NPM: '1' } });
  });

  test.for(
    Object.entries({
      'it was edited': ({ launcher }) => appendFileSync(launcher, '\n// edited\n'),
      'pnpm installed it': ({ world, modules }) => world.put(modules, { '.modules.yaml': '' }),
      'Bun runs us': ({ world }) => Object.assign(world.env, { npm_config_user_agent: 'bun/1.3.0' }),
      'a wrapper calls it': ({ world, launcher }) => {
        rmSync(join(world.bin, 'codex'));
        world.put(world.bin, { codex: `#!/bin/sh\nexec '${launcher}' "$@"\n` });
      },
    }),
  )('runs if %s', async ([, change]) => {
    const installation = await installed();
    change(installation);
    expect(await installation.ask()).toMatchObject({ viaNode: true });
  });

  test('says itself that the native package is missing', async () => {
    const { world, modules } = await installed();
    rmSync(join(modules, '@openai', PLATFORM), { recursive: true });
    expect((await world.cli(['ask', '-m', 'codex', 'hello'])).stderr).toContain('Missing optional dependency');
  });
});
