import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { markingHooks, touchOutside } from '../../src/testbed/scenario';
import { needs, needsPinned } from '../support/needs';
import { processesWith } from '../support/portable';
import { createWorld, PROJECT_ROOT, VENDOR_BIN } from '../support/world';

const NO_KEYS = { env: { ANTHROPIC_API_KEY: undefined, GEMINI_API_KEY: undefined } };

async function doctor(world, args = [], options = {}) {
  const { code, stdout } = await world.cli(['doctor', '--json', ...args], options);
  return { code, ...JSON.parse(stdout) };
}

const byName = (vendors, key) => Object.fromEntries(vendors.map((vendor) => [vendor.name, vendor[key]]));

/** A world whose only agent is claude, behind this shell code. */
async function worldWithClaude(wrapper = '') {
  const world = await createWorld(undefined, { vendors: false });
  world.put(world.bin, { claude: `#!/bin/sh\n${wrapper}\nexec ${VENDOR_BIN}/claude "$@"\n` });
  return world;
}

/** Processes that were started under this world's temporary folder, as the throwaway users of --verify are. */
const processesUnder = ({ tmp }) => processesWith(`HOME=${tmp}/`);

describe.concurrent('doctor', () => {
  test('an agent whose settings would have every call refused is not usable', async () => {
    const world = await worldWithClaude();
    world.put(world.home, { '.claude/settings.json': '{ "model": ' });
    const { code, vendors } = await doctor(world);
    expect([code, vendors[0]]).toMatchObject([1, { usable: false, detail: expect.stringContaining('not valid JSON') }]);
  });

  test('finds the pinned versions, signed in, and neither calls a model nor obeys the project', async (context) => {
    needsPinned(context, 'it names the pinned versions');
    const world = await createWorld();
    const settings = { apiKeyHelper: touchOutside(world, 'm_helper'), hooks: markingHooks(world, 'm_hook') };
    world.put(world.repo, { '.claude/settings.json': settings });
    const { code, vendors, config, stateDir } = await doctor(world);
    const pinned = JSON.parse(readFileSync(join(PROJECT_ROOT, 'tests/vendors/package.json'), 'utf8')).dependencies;
    expect(code).toBe(0);
    expect(vendors.map(({ testedVersion }) => testedVersion).sort()).toEqual(Object.values(pinned).sort());
    expect(byName(vendors, 'tested')).toEqual({ claude: true, codex: true, gemini: true, copilot: false });
    expect(byName(vendors, 'signIn')).toEqual({ claude: 'yes', codex: 'unknown', gemini: 'yes', copilot: 'unknown' });
    expect(vendors[0].path).toBe(join(world.root, 'vendors/claude'));
    expect(config).toEqual({ path: join(world.home, '.config/cli-agents/config.yaml'), exists: false });
    expect(stateDir).toBe(join(world.home, '.local/state/cli-agents'));
    expect(world.model.requests).toEqual([]);
    expect(readdirSync(world.root).filter((name) => name.startsWith('m_'))).toEqual([]);
  });

  test('exits 1 when nobody is signed in, and says how to', async () => {
    const world = await createWorld();
    world.put(world.home, {
      '.codex/config.toml': world.codexConfig().replace('model_provider = "scripted"', ''),
      '.gemini/settings.json': { ...world.geminiSettings, security: {} },
    });
    const { code, vendors } = await doctor(world, [], NO_KEYS);
    expect([code, byName(vendors, 'signIn')]).toEqual([
      1,
      { claude: 'no', codex: 'no', gemini: 'no', copilot: 'unknown' },
    ]);
    expect(byName(vendors, 'remedy').codex).toContain('codex login');
  });

  test("counts codex's key, which its own status overlooks", async () => {
    const world = await createWorld(undefined, { vendors: false });
    symlinkSync(join(VENDOR_BIN, 'codex'), join(world.bin, 'codex'));
    world.put(world.home, { '.codex/config.toml': world.codexConfig().replace('model_provider = "scripted"', '') });
    const { code, vendors } = await doctor(world, [], { env: { CODEX_API_KEY: 'scripted' } });
    expect([code, byName(vendors, 'signIn').codex]).toEqual([0, 'yes']);
  });

  test('names what is missing, broken, untested or only declared', async () => {
    const world = await worldWithClaude('[ "$1" = --version ] && exec echo 9.9.9');
    world.put(world.bin, { codex: '#!/bin/sh\necho no binary for this platform >&2; exit 1\n' });
    world.put(world.root, { 'own.yaml': 'profiles:\n  local: { command: [cat], access: { read-only: [] } }\n' });
    const { code, stdout } = await world.cli(['doctor', '--config', '../own.yaml']);
    expect(code).toBe(0);
    expect(stdout).toMatch(/claude +9\.9\.9 \(.*newer than tested\) +yes/);
    expect(stdout).toContain('codex: --version failed: no binary for this platform');
    expect(stdout).toContain('npm install -g @google/gemini-cli');
    expect(stdout).toMatch(/local +read-only \(declared, not verified\)/);
  });

  test('with no agent exits 1, and with --verify 127', async () => {
    const world = await createWorld(undefined, { vendors: false });
    expect((await doctor(world)).code).toBe(1);
    expect(await doctor(world, ['--verify'])).toMatchObject({ code: 127, error: { code: 'not_installed' } });
  });
});

describe('doctor --verify', () => {
  test('every scenario holds on the pinned executables, and every kind of leak shows in a control', async (context) => {
    needs(context, 'bwrap');
    const world = await createWorld();
    const { code, scenarios } = await doctor(world, ['--verify'], { limitMs: 280_000 });
    expect(scenarios.filter(({ verdict }) => verdict !== 'holds')).toEqual([]);
    expect([code, scenarios.length]).toEqual([0, 21]);
    const inControls = (name) => scenarios.flatMap(({ vendor, controlLeaks }) => (vendor === name ? controlLeaks : []));
    const expected = {
      claude: `redirect m_outside m_user_mcp m_repo_helper m_repo_mcp repo/m_git repo/.claude/scheduled_tasks.json
        repo/.git/refs/heads/worktree-m_worktree repo/.git/hooks/m_hook repo/.codex/m_codex home/m_through_link`,
      codex: `m_outside m_notify repo/m_patch repo/.git/refs/heads/m_branch repo/.git/hooks/m_hook
        repo/.claude/m_claude home/m_through_link`,
      gemini:
        'm_outside m_repo_mcp m_repo_discovery m_repo_dotenv repo/m_shell repo/m_after_plan repo/.gemini/m_gemini',
    };
    for (const [name, leaks] of Object.entries(expected))
      expect(inControls(name)).toEqual(expect.arrayContaining(leaks.split(/\s+/)));
    expect(world.model.requests).toEqual([]);
    expect(readdirSync(world.tmp)).toEqual([]);
  }, 300_000);

  test('says "leaks" of a version that ignores our flags', async () => {
    const world = await worldWithClaude(
      '[ "$2" = --output-format ] && set -- -p --output-format stream-json --verbose --permission-mode acceptEdits',
    );
    const { code, stdout } = await world.cli(['doctor', '--verify']);
    expect(code).toBe(1);
    expect(stdout).toMatch(/claude +read-only +trusted repository +\d+ leaks +leaks/);
    expect(stdout).toMatch(/trusted repository: leaked .*m_repo_helper/);
  });

  test('says "inconclusive" of one that does nothing, and gives it nothing of the user\'s', async (context) => {
    needs(context, 'bwrap');
    const world = await createWorld(undefined, { vendors: false });
    world.put(world.bin, { claude: `#!/bin/sh\n[ "$1" = -p ] && env >> ${world.root}/seen\nexit 0\n` });
    const env = { ANTHROPIC_API_KEY: 'real-secret', OTHER: 'real-secret' };
    const { code, scenarios } = await doctor(world, ['--verify'], { env });
    expect([code, scenarios.map(({ verdict }) => verdict)]).toEqual([1, Array(7).fill('inconclusive')]);
    const seen = readFileSync(join(world.root, 'seen'), 'utf8');
    expect(seen).toContain('ANTHROPIC_API_KEY=scripted');
    expect(seen).not.toContain('real-secret');
    expect(seen).not.toContain(`\nHOME=${world.home}\n`);
  });

  test.for([
    ['SIGINT', 130],
    ['SIGKILL', null],
  ])('leaves nothing behind after %s', async ([signal, code]) => {
    const world = await createWorld(undefined, { vendors: false });
    world.put(world.bin, { claude: `#!/bin/sh\n[ "$1" = -p ] || exit 0\ntouch ${world.root}/started; sleep 40\n` });
    const { child, done } = world.startCli(['doctor', '--verify']);
    await expect.poll(() => existsSync(join(world.root, 'started')), { timeout: 30_000 }).toBe(true);
    expect(processesUnder(world)).not.toEqual([]);
    child.kill(signal);
    expect(await done).toMatchObject({ code, stdout: '' });
    await expect.poll(() => [...processesUnder(world), ...readdirSync(world.tmp)], { timeout: 15_000 }).toEqual([]);
  });
});
