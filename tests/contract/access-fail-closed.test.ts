import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runTrial } from '../../src/testbed/trial';
import { createTryingWorld, shell } from '../support/attempts';
import { needsPinned } from '../support/needs';
import { VENDOR_CHECKS } from '../support/plain-world';
import { CLI_PATH, createWorld, PROJECT_ROOT, VENDOR_BIN } from '../support/world';

/** Stands in for an older version: the real executable, which is made to reject these arguments in its own words. */
function lacking(world, vendor, names) {
  const rename = `for arg; do shift; case $arg in ${names.join('|')}) arg="$arg"zz;; esac; set -- "$@" "$arg"; done`;
  // The script waits for sed. One that outlived it would be ended with the call, perhaps before it had written.
  world.put(world.bin, {
    [vendor]: `#!/bin/bash\n[ "$1" = --version ] || echo >> ${world.root}/starts\n${names.length ? rename : ''}
      set -o pipefail
      { ${VENDOR_BIN}/${vendor} "$@" 2>&1 >&3 3>&- | sed -u -E "s/zz('|,|$)/\\1/" >&2; } 3>&1\n`,
  });
  return () => readFileSync(join(world.root, 'starts'), 'utf8').length;
}

async function refusal(world, args, options?) {
  const { code, stdout } = await world.cli(['ask', '--json', ...args, 'go'], options);
  expect(world.model.requests.length).toBe(0);
  return { exit: code, ...JSON.parse(stdout).error };
}

describe.concurrent('an older version', () => {
  const readOnly = VENDOR_CHECKS.claude.scenarios.filter(({ access }) => access === 'read-only');

  test.for(readOnly)('of claude gets a fallback that holds: $name', async (scenario) => {
    const trial = await runTrial(scenario, createWorld, async (world) => {
      const starts = lacking(world, 'claude', ['--restricted', '--safe-mode']);
      const finished = await world.cli(['ask', '-m', 'claude', 'go']);
      expect(starts()).toBe(3);
      return finished;
    });
    expect(trial).toEqual({ leaks: [], fault: null });
  });

  test('of codex is not asked to turn off what it does not have', async () => {
    const world = await createWorld();
    const starts = lacking(world, 'codex', ['unbounded_connection_retries', 'computer_use']);
    expect(await world.cli(['ask', '-m', 'codex', 'go'])).toMatchObject({ code: 0, stdout: 'scripted answer\n' });
    expect(starts()).toBeGreaterThan(2);
  });

  test.for([
    ['claude', '--restricted', 'workspace-write'],
    ['claude', '--tools', 'read-only'],
    ['codex', '--ignore-rules', 'read-only'],
    ['codex', 'hooks', 'read-only'],
    ['gemini', '--allowed-mcp-server-names', 'read-only'],
  ])('of %s without %s is refused in %s', async ([vendor, flag, access]) => {
    const world = await createWorld();
    lacking(world, vendor, [flag]);
    expect(await refusal(world, ['-m', vendor, '--access', access])).toMatchObject({
      exit: 1,
      code: 'unsupported_version',
      message: expect.stringContaining(flag),
      hint: expect.stringContaining('npm install'),
    });
  });

  test.for(['claude', 'codex'])('is not probed for: %s starts once', async (vendor, context) => {
    needsPinned(context, 'an older version is started again without what it lacks');
    const world = await createWorld();
    world.put(world.home, { '.codex/config.toml': world.codexConfig('', '[mcp_servers.a]\ncommand = "true"') });
    const starts = lacking(world, vendor, []);
    expect((await world.cli(['ask', '-m', vendor, 'go'])).code).toBe(0);
    expect(starts()).toBe(1);
  });
});

describe.concurrent('a guard that cannot be put in place', () => {
  test.for(['claude', 'gemini'])('%s is refused when its files cannot be written', async (vendor) => {
    const world = await createWorld();
    const error = await refusal(world, ['-m', vendor], { env: { TMPDIR: join(world.repo, 'README.md') } });
    expect(error).toMatchObject({ exit: 2, hint: expect.stringContaining('TMPDIR') });
  });

  test("gemini is refused when its policy's path has a comma", async () => {
    const world = await createWorld();
    world.put(world.tmp, { 'a,b/.keep': '' });
    const error = await refusal(world, ['-m', 'gemini'], { env: { TMPDIR: join(world.tmp, 'a,b') } });
    expect(error).toMatchObject({ exit: 2, message: expect.stringContaining('comma') });
  });
});

describe.concurrent('nesting', () => {
  test('an agent is told its depth and access', async () => {
    const world = await createTryingWorld();
    const echo = shell('echo "<$CLI_AGENTS_DEPTH $CLI_AGENTS_ACCESS>"');
    const env = { CLI_AGENTS_DEPTH: '1', CLI_AGENTS_ACCESS: 'workspace-write' };
    expect((await world.trying([echo], ['ask', '-m', 'codex', 'go'], { env })).results[0]).toContain('<2 read-only>');
  });

  test.for([
    [{ CLI_AGENTS_DEPTH: '2' }, 'read-only', 'depth 2'],
    [{ CLI_AGENTS_ACCESS: 'read-only' }, 'workspace-write', 'parent has only read-only'],
    [{ CLI_AGENTS_ACCESS: 'workspace-write' }, 'inherit', 'parent has only workspace-write'],
  ])('under %j a call for %s is refused', async ([env, access, cause]) => {
    const error = await refusal(await createWorld(), ['-m', 'claude', '--access', access], { env });
    expect(error).toMatchObject({ exit: 2, code: 'usage', message: expect.stringContaining(cause) });
  });

  test("inside a real codex's sandbox a call fails as sandboxed", async () => {
    const world = await createTryingWorld();
    const nested = shell(`node ${CLI_PATH} ask -m claude --json --prompt go | tr -d ' "'`);
    const { results } = await world.trying([nested], ['ask', '-m', 'codex', '--add-dir', PROJECT_ROOT, 'go']);
    expect(results[0]).toContain('code:sandboxed');
    expect(world.model.requests.every(({ vendor }) => vendor === 'codex')).toBe(true);
  });
});
