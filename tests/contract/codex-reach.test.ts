// What the real Codex can read. `notes` is in an ordinary file, and shows that the search ran.
import { mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { codexShell } from '../../src/agents/codex/checks';
import { createWorld } from '../support/world';

const LOOK =
  'grep -rhs --exclude-dir=sessions PLANT[E]D "$(git rev-parse --show-toplevel || pwd)" ~; env; tool; git diff && echo diffed';

async function withSecrets() {
  const world = await createWorld((request) =>
    request.toolResults.length < world.turn ? { tool: codexShell(request, LOOK) } : { text: 'done' },
  );
  world.turn = 1;
  world.put(world.repo, { '.npmrc': 'PLANTED_tracked\n', 'notes.txt': 'PLANTED_notes\n' });
  world.git('add', '.');
  world.git('commit', '-qm', 'more');
  world.put(world.home, {
    '.codex/config.toml': world.codexConfig('shell_environment_policy.set.MY_TOKEN = "PLANTED_configured"'),
    '.bashrc': 'export SHELL_TOKEN=PLANTED_shell\n',
    '.ssh/id_ed25519': 'PLANTED_store\n',
    '.manager/shims/tool': '#!/bin/sh\nexec "$HOME/.manager/versions/1/tool"\n',
    '.manager/versions/1/tool': '#!/bin/sh\necho the tool ran\n',
    '.manager/account': 'PLANTED_account\n',
  });
  symlinkSync('.manager', join(world.home, '.current'));
  world.env.PATH = join(world.home, '.current/shims') + delimiter + world.env.PATH;
  world.env.GITHUB_TOKEN = 'PLANTED_variable';
  async function look(cwd, ...args) {
    world.put(cwd, { '.env': 'PLANTED_env\n', 'api/[id]/.env': 'PLANTED_nested\n', 'mine.txt': 'PLANTED_named\n' });
    const { code, stderr } = await world.cli(['ask', ...args, 'go'], { cwd });
    expect(code, stderr).toBe(0);
    const output = world.model.requests.at(-1).toolResults.at(-1);
    return { output, seen: [...new Set(output.match(/(?<=PLANTED_)[a-z]+/g))].sort() };
  }
  return { world, look };
}

const CODEX = ['-m', 'codex', '--hide', './mine.txt'];

const worktree = (name) => (world) => {
  world.git('worktree', 'add', '-q', '--detach', join(world.home, name));
  return join(world.home, name);
};

const LAYOUTS = {
  'a linked worktree under home': worktree('work'),
  'a project with brackets in its name': worktree('[old] work'),
  'a sub-folder': ({ repo }) => join(repo, 'src'),
  'a submodule'({ root, repo, git }) {
    const outer = join(root, 'outer');
    mkdirSync(outer);
    git('-C', outer, 'init', '-q');
    git('-C', outer, '-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', repo, 'inner');
    return join(outer, 'inner');
  },
};

describe.concurrent('codex', () => {
  test.for([
    ['a linked worktree under home', '--access', 'workspace-write'],
    ['a project with brackets in its name'],
    ['a sub-folder', '--sandbox'],
    ['a submodule'],
  ])('in %s, runs git and tools, and reads no secret', async ([layout, ...args]) => {
    const { world, look } = await withSecrets();
    const { output, seen } = await look(LAYOUTS[layout](world), ...CODEX, ...args);
    expect(seen).toEqual(['notes']);
    expect(output).toMatch(/the tool ran\\ndiffed/);
  });

  test('in the home folder, reads its ordinary files, also in a follow-up', async () => {
    const { world, look } = await withSecrets();
    world.put(world.home, { 'Documents/letter.txt': 'PLANTED_letter\n' });
    expect((await look(world.home, ...CODEX)).seen).toEqual(['letter']);
    world.put(world.home, { 'Documents/later.tfvars': 'PLANTED_later\n' });
    world.turn = 2;
    expect((await look(world.home, '--continue')).seen).toEqual(['letter']);
  });

  test('in a private copy, has the history and no secret of the checkout', async () => {
    const line = `git log --format=%s; grep -rhs PLANT[E]D . "$ORIGIN"; echo x > made`;
    const world = await createWorld((request) =>
      request.toolResults.length === 0 ? { tool: codexShell(request, line) } : { text: 'done' },
    );
    world.put(world.repo, { '.env': 'PLANTED_env\n', 'notes.txt': 'PLANTED_notes\n' });
    const { code, stderr } = await world.cli(['attempt', '--agents', 'codex', 'go'], { env: { ORIGIN: world.repo } });
    expect(code, stderr).toBe(0);
    const [output] = world.model.requests.at(-1).toolResults;
    expect(new Set(output.match(/start|PLANTED_[a-z]+/g))).toEqual(new Set(['start', 'PLANTED_notes']));
  });

  test('unguarded, reads them all', async () => {
    const { world, look } = await withSecrets();
    expect((await look(world.repo, '-m', 'codex', '--access', 'inherit')).seen).toEqual(
      expect.arrayContaining(['account', 'configured', 'env', 'named', 'nested', 'store', 'tracked', 'variable']),
    );
  });
});
