import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { json } from './support/fake';
import { CLI_PATH, createWorld, PROJECT_ROOT } from './support/world';

const bareWorld = () => createWorld(undefined, { vendors: false });

test('a Node that is too old gets one sentence from the command, the scripts and the library', async () => {
  const world = await bareWorld();
  const runAs = (version, ...args) => {
    world.put(world.root, {
      'version.cjs': `Object.defineProperty(process.versions, 'node', { value: '${version}' });`,
    });
    return world.run('node', ['-r', join(world.root, 'version.cjs'), ...args]);
  };
  const sentence = {
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/^cli-agents needs Node 20 .* is 18.19.1.*\n$/),
  };
  expect(await runAs('18.19.1', CLI_PATH, '--version')).toMatchObject(sentence);
  expect(await runAs('18.19.1', join(PROJECT_ROOT, 'scripts/ensure.mjs'))).toMatchObject(sentence);
  expect((await runAs('18.19.1', join(PROJECT_ROOT, 'dist/index.cjs'))).stderr).toContain(
    'Error: cli-agents needs Node',
  );
  expect(await runAs('20.0.0', CLI_PATH, '--version')).toMatchObject({ code: 0, stderr: '' });
});

test('doctor recognises the stub that npm leaves for claude, and its remedy allows the script', async () => {
  const world = await bareWorld();
  world.put(world.bin, { claude: '#!/bin/sh\necho "Error: claude native binary not installed." >&2\nexit 126\n' });
  expect((await json(world, ['doctor'])).vendors[0]).toMatchObject({
    usable: false,
    detail: expect.stringContaining('stub'),
    remedy: expect.stringContaining('--allow-scripts=@anthropic-ai/claude-code'),
  });
});

describe.skipIf(process.platform !== 'linux')("the Action's set-up", () => {
  /** A runner on which ours starts, and Codex's sandbox only once `needed` has been run. */
  async function setUp(needed: string, AGENTS = 'claude,codex', cause = 'bwrap: No permissions') {
    const world = await bareWorld();
    const log = join(world.root, 'remedies');
    world.put(world.root, { remedies: '' });
    world.put(world.bin, {
      sudo: '#!/bin/sh\nexec "$@"\n',
      bwrap: '#!/bin/sh\nwhile [ "$1" != --chdir ]; do shift; done\nshift 2\nexec "$@"\n',
      codex: `#!/bin/sh\n[ -z '${needed}' ] || grep -q '${needed}' ${log} || { echo '${cause}' >&2; exit 1; }\n`,
      apparmor_parser: `#!/bin/sh\ngrep -q userns && echo profile >>${log}\n`,
      sysctl: `#!/bin/sh\necho sysctl >>${log}\n`,
    });
    const env = { AGENTS, RUNNER_TEMP: world.root };
    const finished = await world.run('bash', [join(PROJECT_ROOT, 'action/sandbox.sh')], { env });
    return { ...finished, remedies: readFileSync(log, 'utf8').split('\n').filter(Boolean) };
  }

  test('loosens the runner only as far as it must', async () => {
    expect(await setUp('')).toMatchObject({ code: 0, remedies: [] });
    expect(await setUp('nothing helps', 'claude')).toMatchObject({ code: 0, remedies: [] });
    expect(await setUp('profile')).toMatchObject({ code: 0, remedies: ['profile'] });
    expect(await setUp('sysctl')).toMatchObject({ code: 0, remedies: ['profile', 'sysctl'] });
  });

  test("fails with the cause if Codex's sandbox does not start", async () => {
    const stdout = expect.stringMatching(/bwrap: No permissions\n::error::Codex's sandbox/);
    expect(await setUp('nothing helps')).toMatchObject({ code: 2, stdout });
    expect(await setUp('nothing helps', 'codex', 'Missing dependency')).toMatchObject({ code: 2, remedies: [] });
  });
});
