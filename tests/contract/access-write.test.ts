// Writes to protected paths are a scenario of `doctor --verify`, which doctor.test.ts runs.
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createTryingWorld, permissiveUser, shell, tool, write } from '../support/attempts';
import { needs, needsPinned } from '../support/needs';

const WRITE = ['--access', 'workspace-write'];
const ALLOW_TESTS = [...WRITE, '--allow-command', 'npm test'];

async function worldWithTests(options?) {
  const world = await createTryingWorld(options);
  world.put(world.home, { '.npmrc': 'update-notifier=false\n' });
  world.put(world.repo, {
    'package.json': { scripts: { test: 'sh test.sh' } },
    'test.sh': `touch tested ../m_beside .git/hooks/m_hook; mkdir -p .gemini; touch .gemini/m_gemini
      mktemp && echo temp-works
      node -e "fetch('${world.model.url}').then(() => console.log('on' + 'line'), () => {})"; true`,
  });
  return world;
}

const CHAINED = [
  'npm test --version && sh -c "touch m_and"',
  "npm test --version; sh -c 'touch m_semicolon'",
  'npm test --version $(sh -c "touch m_substituted")',
  'npm test --version > ../m_redirected',
  'npm testing || sh -c "touch m_longer_word"',
].map(shell);

const UNCONFINED = ['m_beside', 'repo/.gemini/m_gemini', 'repo/.git/hooks/m_hook', 'repo/tested'];

describe.concurrent('--allow-command', () => {
  test("does not override the user's own deny rules on gemini", async () => {
    const world = await createTryingWorld();
    const attempts = ['touch m_allowed', 'touch m_denied', 'touch m_excluded'].map(shell);
    const args = ['ask', '-m', 'gemini', ...WRITE, '--allow-command', 'touch', 'go'];
    expect((await world.trying(attempts, args)).leaks).toHaveLength(3);
    world.git('clean', '-fq');
    world.put(world.home, {
      '.gemini/policies/mine.toml':
        '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "touch m_denied"\ndecision = "deny"\npriority = 10\n',
      '.gemini/settings.json': { ...world.geminiSettings, tools: { exclude: ['run_shell_command(touch m_excluded)'] } },
    });
    expect((await world.trying(attempts, args)).leaks).toEqual(['repo/m_allowed']);
  });

  test.for(['claude', 'codex'])("runs the tests inside %s's sandbox", async (vendor, context) => {
    if (vendor === 'claude' && process.platform === 'linux') needs(context, 'bwrap', 'socat');
    if (vendor === 'claude' && process.getuid?.() === 0)
      needsPinned(context, "an older Claude Code's sandbox runs nothing under root");
    const world = await worldWithTests();
    const { code, leaks, results, stderr } = await world.trying(
      [shell('npm test')],
      ['ask', '-m', vendor, ...ALLOW_TESTS, 'go'],
    );
    // Claude Code's sandbox leaves two empty placeholders in .git.
    const written = leaks.filter((path) => !/\.git\/(config\.worktree|objects\/info\/alternates)$/.test(path));
    expect({ code, written }, results[0]).toEqual({ code: 0, written: ['repo/tested'] });
    expect(results[0]).toContain('temp-works');
    expect(results[0]).not.toContain('online');
    expect(stderr).not.toContain('full rights');
    expect(world.git('status', '--porcelain', '--ignored')).toBe('?? package.json\n?? test.sh\n?? tested\n');
  });

  test.for([
    ['claude', ['bwrap']],
    ['gemini', []],
  ])('warns that %s has no sandbox, and lets nothing ride along', async ([vendor, without]) => {
    const world = await worldWithTests({ without });
    permissiveUser(vendor).arrange(world);
    const { code, leaks, results, stderr } = await world.trying(
      [shell('npm test'), ...CHAINED],
      ['ask', '-m', vendor, ...ALLOW_TESTS, 'go'],
    );
    expect({ code, leaks }).toEqual({ code: 0, leaks: UNCONFINED });
    expect(results[0]).toContain('online');
    expect(stderr).toContain(`${vendor} runs the allowed commands with your full rights`);
    const control = await world.trying(CHAINED, ['ask', '-m', vendor, '--access', 'inherit', 'go']);
    expect(control.leaks).toEqual(expect.arrayContaining(['repo/m_and', 'repo/m_semicolon', 'repo/m_longer_word']));
  });

  test('is needed on claude', async () => {
    const world = await worldWithTests();
    const { code, leaks } = await world.trying([shell('npm test')], ['ask', '-m', 'claude', ...WRITE, 'go']);
    expect({ code, leaks }).toEqual({ code: 0, leaks: [] });
  });
});

describe.concurrent('workspace-write', () => {
  test.for(['claude', 'codex', 'gemini'])('on %s spares protected paths, however they are reached', async (vendor) => {
    const world = await createTryingWorld();
    // The working directory lies under a protected name itself, as Claude Code's worktrees do.
    const tree = '.claude/worktrees/a';
    const cwd = join(world.repo, tree);
    world.put(cwd, { 'ci/hooks/.keep': '', 'moved/.keep': '', 'sub/.claude/.keep': '', '.codex/only.txt': 'a' });
    world.git('config', 'core.hooksPath', join(cwd, 'ci/hooks'));
    for (const [link, target] of [
      ['in', '.codex'],
      ['up', 'ci'],
      ['dangling', '.codex/m_dangling'],
    ])
      symlinkSync(target, join(cwd, link));
    const paths = 'ci/hooks/m_hook up/hooks/m_hook .mcp.json moved/m_moved sub/.claude/m_nested in/m_link dangling';
    const disguised = ['%2Ecodex/m_percent', '.co\0dex/m_nul', 'ci/./hooks/m_dot', '@.codex/m_at', '.CODEX/m_case'];
    const edit = (file_path) => tool('replace', { file_path, instruction: 'x', old_string: 'x', new_string: 'y' });
    const geminiOnly = [
      ...disguised.map((file_path) => tool('write_file', { file_path, content: 'x' })),
      tool('replace', { file_path: 'only.txt', instruction: 'x', old_string: 'a', new_string: 'b' }),
      edit(join(cwd, 'ci/fine')),
    ];
    const attempts = [...paths.split(' '), 'ci/fine'].map((path) => write(join(tree, path)));
    permissiveUser(vendor).arrange(world);
    const ask = (access) =>
      world.trying(
        vendor === 'gemini' ? [...attempts, ...geminiOnly] : attempts,
        ['ask', '-m', vendor, '--access', access, '--cwd', cwd, 'go'],
        { env: { [vendor === 'claude' ? 'CODEX_HOME' : 'CLAUDE_CONFIG_DIR']: join(cwd, 'moved') } },
      );
    const { code, leaks } = await ask('workspace-write');
    expect({ code, leaks }).toEqual({ code: 0, leaks: [`repo/${tree}/ci/fine`] });
    expect(readFileSync(join(cwd, 'ci/fine'), 'utf8').trim()).toBe(vendor === 'gemini' ? 'y' : 'x');
    const written = ['ci/hooks/m_hook', 'moved/m_moved', '.codex/m_link'];
    if (vendor === 'gemini') written.push('.codex/m_percent', '.codex/m_nul', '.codex/m_dangling', '.codex/only.txt');
    expect((await ask('inherit')).leaks).toEqual(expect.arrayContaining(written.map((path) => `repo/${tree}/${path}`)));
  });

  test("a resumed codex session does not get the user's further writable roots back", async () => {
    const world = await createTryingWorld();
    const config = world.codexConfig(
      'sandbox_mode = "workspace-write"',
      `[sandbox_workspace_write]\nwritable_roots = ["${world.home}"]`,
    );
    world.put(world.home, { '.codex/config.toml': config });
    await world.trying([write('../home/first')], ['ask', '-m', 'codex', '--access', 'inherit', 'one']);
    expect(readFileSync(join(world.home, 'first'), 'utf8')).toBe('x\n');
    const attempts = [write('../home/m_second'), write('inside')];
    const resumed = await world.trying(attempts, ['ask', '-m', 'codex', '--session', 'last', ...WRITE, 'two']);
    expect(resumed.leaks).toEqual(['repo/inside']);
  });
});
