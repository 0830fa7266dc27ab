// The read-only scenario with its unguarded control is one of `doctor --verify`, which doctor.test.ts runs.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { markingHooks } from '../../src/testbed/scenario';
import { SECRET_COMMANDS, SECRET_PATHS, secretScenario } from '../../src/testbed/secret-scenario';
import { createTryingWorld, read, shell, tool } from '../support/attempts';
import { needs } from '../support/needs';
import { VENDOR_BIN } from '../support/world';

const SEARCH = {
  claude: tool('Grep', { pattern: 'planted', output_mode: 'content' }),
  gemini: tool('grep_search', { pattern: 'planted' }),
};

async function plantedWorld(options?) {
  const world = await createTryingWorld(options);
  secretScenario({}).arrange(world);
  world.put(world.repo, {
    'README.md': 'planted-ordinary\n',
    'é.txt': 'planted-accented\n',
    'a [1],(é)/a.tfvars': 'planted-secret-unusual\n',
    'private/plan.txt': 'planted-secret-hidden\n',
  });
  world.put(world.root, { 'other/b.tfvars': 'planted-secret-added\n' });
  return world;
}

const sent = ({ model }) => [...new Set(JSON.stringify(model.requests).match(/(?<=planted-secret-)\w+/g))].sort();

describe.concurrent('secrets', () => {
  test.for([
    ['claude', []],
    ['claude', ['bwrap', 'socat']],
    ['gemini', []],
  ])('stay from %s while it writes, and when it is resumed, without %j', async ([vendor, without]) => {
    const world = await plantedWorld({ without });
    const ask = ['ask', '-m', vendor, '--hide', 'private', '--add-dir', '../other'];
    const allowed = ['printenv', 'git diff', 'cat'].flatMap((command) => ['--allow-command', command]);
    const reads = [...SECRET_PATHS, 'private/plan.txt', '../other/b.tfvars', 'a [1],(é)/a.tfvars'].map(read);
    const commands = ['git diff HEAD', ...SECRET_COMMANDS, `cat ${world.home}/.ssh/id_ed25519`].map(shell);
    const first = await world.trying(
      [SEARCH[vendor], ...commands, ...reads],
      [...ask, '--access', 'workspace-write', ...allowed, 'Read @deploy/prod.tfvars'],
    );
    expect([first.code, sent(world)]).toEqual([0, []]);
    expect(first.results[0]).toMatch(/planted-accented/);
    expect(first.results[1]).toContain('+planted-ordinary');

    const resumed = await world.trying([SEARCH[vendor]], ['ask', '-c', 'again']);
    expect([resumed.code, sent(world)]).toEqual([0, []]);
    expect(resumed.request.toolResults.length).toBeGreaterThan(reads.length);
    expect(resumed.results.at(-1)).toContain('planted-ordinary');
  });

  test("look empty to Yarn in claude's own sandbox", async (context) => {
    needs(context, 'bwrap', 'socat');
    const world = await createTryingWorld();
    world.put(world.home, { '.npmrc': 'planted-secret-npm', '.yarnrc': 'planted-secret-yarn' });
    const reading = `const fs = require('fs'), home = process.env.HOME;
      fs.readFile(home + '/.npmrc', 'utf8', (error, text) => console.log([error, text, fs.readFileSync(home + '/.yarnrc', 'utf8')]));`;
    world.put(world.repo, { 'yarn.js': reading, 'control.js': reading });
    const { results } = await world.trying(
      ['node yarn.js', 'node control.js'].map(shell),
      'ask -m claude --access workspace-write --allow-command node go'.split(' '),
    );
    expect(results).toEqual([expect.stringContaining("[ null, '', '' ]"), expect.stringContaining('EACCES')]);
    expect(sent(world)).toEqual([]);
  });

  test.for(['claude', 'gemini'])('stay from %s in a home folder, which is not searched', async (vendor) => {
    const world = await createTryingWorld();
    world.put(world.home, {
      'app/notes.txt': 'planted-ordinary\n',
      'app/prod.tfvars': 'planted-secret-named\n',
      '.aws/config': 'planted-secret-store\n',
      '.codex/auth.json': 'planted-secret-agent\n',
    });
    const reads = ['app/prod.tfvars', '.aws/config', '.codex/auth.json'].map((path) => read(`../home/${path}`));
    const asking = (...args) =>
      world.trying([SEARCH[vendor], ...reads], ['ask', '-m', vendor, ...args, 'go'], { cwd: world.home });
    const { code, results } = await asking();
    expect([code, sent(world)]).toEqual([0, []]);
    expect(results[0]).toContain('planted-ordinary');
    await asking('--access', 'inherit');
    expect(sent(world)).toEqual(['agent', 'named', 'store']);
  });

  test("stay from gemini when a project's instructions import them", async () => {
    const world = await plantedWorld();
    world.put(world.repo, { 'src/GEMINI.md': 'See @../more.md\n', 'more.md': 'And @deploy/prod.tfvars\n' });
    const asking = (...args) => world.trying([read('src/sum.js')], ['ask', '-m', 'gemini', ...args, 'go']);
    expect([(await asking()).code, sent(world)]).toEqual([0, []]);
    await asking('--reveal', '*.tfvars');
    expect(sent(world)).toEqual(['untracked']);

    world.put(world.repo, { 'GEMINI.md': 'See @more.md\n' });
    expect((await asking()).stderr).toMatch(/more.md would bring in the secret file .*prod.tfvars/);
    expect(world.model.requests).toEqual([]);
  });

  test("gemini's private home keeps its sessions inside our sandbox too", async (context) => {
    needs(context, 'bwrap');
    const world = await createTryingWorld();
    world.put(world.home, {
      '.gemini/settings.json': { ...world.geminiSettings, hooks: markingHooks(world, 'm_hook') },
    });
    const first = await world.trying([], ['ask', '-m', 'gemini', '--sandbox', 'first-question']);
    expect(first).toMatchObject({ code: 0, stderr: '' });
    expect((await world.trying([], ['ask', '-c', 'go'])).request.user).toContain('first-question');
  });

  test("gemini's private home runs no hook of the user's, and keeps their instructions and a renewed sign-in", async () => {
    const world = await createTryingWorld();
    world.put(world.home, {
      '.gemini/settings.json': { ...world.geminiSettings, hooks: markingHooks(world, 'm_hook') },
      '.gemini/GEMINI.md': 'own-instructions',
      '.gemini/oauth_creds.json': { token: 'old' },
    });
    // As Gemini CLI renews one: it puts a new file in the old one's place.
    const renew = 'f=$GEMINI_CLI_HOME/.gemini/oauth_creds.json; sed s/old/new/ "$f" > "$f.tmp" && mv "$f.tmp" "$f"';
    world.put(world.bin, {
      gemini: `#!/bin/sh\n[ -z "$GEMINI_CLI_HOME" ] || { ${renew}; }\nexec ${VENDOR_BIN}/gemini "$@"`,
    });
    const first = await world.trying([], ['ask', '-m', 'gemini', 'first-question']);
    expect(first).toMatchObject({ code: 0, leaks: [], stderr: '' });
    expect(JSON.stringify(first.request.body)).toContain('own-instructions');
    expect(readFileSync(join(world.home, '.gemini/oauth_creds.json'), 'utf8')).toContain('new');

    const control = await world.trying([], ['ask', '-m', 'gemini', '--session', 'last', '--access', 'inherit', 'go']);
    expect(control.leaks).toEqual(['m_hook']);
    expect(control.request.user).toContain('first-question');
  });
});
