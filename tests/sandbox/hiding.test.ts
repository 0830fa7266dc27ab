// Law: what is hidden reaches the agent by no way of ours, and what is not hidden does.
import { existsSync, mkdirSync, readdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { holdsFor, releaseHold, takeHold } from '../../src/sandbox/placeholders';
import { HideRule, resolveHidden } from '../../src/secrets/hide-rule';
import { configure, json, PATIENTLY } from '../support/fake';
import { needs } from '../support/needs';
import { createWorld } from '../support/world';

const newWorld = () => createWorld(undefined, { vendors: false });

/** Each profile is a shell script. */
function scripts(world, bodies: Record<string, string>) {
  const profiles = {};
  for (const [name, body] of Object.entries(bodies)) {
    world.put(world.bin, { [name]: `#!/bin/sh\n${body}\n` });
    profiles[name] = { command: [name], access: { 'read-only': [], 'workspace-write': [] } };
  }
  configure(world, JSON.stringify({ profiles }));
}
const waitFor = (file: string) => `for i in $(seq 400); do [ -e ${file} ] && break; sleep 0.05; done`;
const appears = (path: string) => vi.waitFor(() => expect(existsSync(path)).toBe(true), PATIENTLY);
function saveAgain(path: string) {
  writeFileSync(`${path}.new`, 'PLANTED');
  renameSync(`${path}.new`, path);
}

test('the files that the sandbox covers are those that no prompt gets, in the checkout and in a copy', async () => {
  const world = await newWorld();
  const files = ['keys/a.pem', 'keys/b.txt', 'a[1]/keys/c.txt', 'a[1]/d.pem', 'app/keys/e.txt', 'app/f.js', 'g.js'];
  const copy = join(world.root, 'copy');
  for (const top of [world.repo, copy]) {
    world.put(top, { '.git/keep': '', ...Object.fromEntries(files.map((file) => [file, ''])) });
    symlinkSync('../g.js', join(top, 'app/link'));
  }
  const globs = ['*.pem', 'keys', 'keys/', 'keys/**', './keys/*.txt', '/keys', '**/e.txt', 'app/f.js', 'link'];
  const glob = fc.constantFrom(...globs, join(world.repo, 'app/keys'), join(world.repo, 'keys/*.pem'));
  const covered = (rule: HideRule, top: string) => {
    const paths = rule.existing();
    return files.filter((file) => paths.some((path) => `${join(top, file)}/`.startsWith(`${path}/`)));
  };
  fc.assert(
    fc.property(fc.array(glob, { minLength: 1, maxLength: 3 }), fc.constantFrom('', 'app', 'a[1]'), (given, folder) => {
      const cwd = join(world.repo, folder);
      const hide = resolveHidden(given, cwd);
      const expected = covered(new HideRule(given, [cwd]), world.repo);
      for (const top of [world.repo, copy]) {
        const rule = new HideRule(hide, [top]);
        expect(covered(rule, top)).toEqual(expected);
        expect(files.filter((file) => rule.has(join(top, file)))).toEqual(expected);
      }
    }),
    { seed: 24, numRuns: 150 },
  );
});

test('a placeholder stays while any call holds it, and goes with the last', async () => {
  const path = join((await newWorld()).repo, '.husky');
  fc.assert(
    fc.property(fc.array(fc.constantFrom('a', 'b', 'c')), (turns) => {
      const held = new Map<string, string[]>();
      const toggle = (marker: string) => {
        const holds = held.get(marker) ?? holdsFor([path], { marker });
        holds.forEach(held.has(marker) ? releaseHold : takeHold);
        if (!held.delete(marker)) held.set(marker, holds);
        expect(existsSync(path)).toBe(held.size > 0);
      };
      turns.forEach(toggle);
      [...held.keys()].forEach(toggle);
    }),
    { seed: 24, numRuns: 50 },
  );
});

describe.concurrent('in the sandbox', () => {
  beforeEach((context) => needs(context, 'bwrap'));

  const LOOK = 'cat; cat keys/* AGENTS.md; git cat-file --batch-all-objects --batch; cat ../../*.*/index';
  test.each([
    ['ask', '-f', '.', 'go'],
    ['review', '--uncommitted'],
    ['attempt', '--agents', 'own', '--check', 'cat keys/*; false', '--rounds', '2', 'go'],
  ])('%s shows nothing hidden; control: without --hide it does', async (...args) => {
    const world = await newWorld();
    world.put(world.repo, { 'app/keys/a.txt': 'PLANTED\n', 'app/main.js': 'run();\n' });
    symlinkSync('keys/a.txt', join(world.repo, 'app/AGENTS.md'));
    const records = 'for d in ../../*/; do git --git-dir=$d cat-file --batch-all-objects --batch; done';
    scripts(world, { own: `echo "seen=$({ ${LOOK}; ${records}; } 2>&1 | grep -ac PLANTED)"; echo x >>main.js; true` });
    const seat = args[0] === 'attempt' ? [] : ['-m', 'own'];
    const seen = async (...more: string[]) =>
      (await world.cli([...args, ...seat, '--sandbox', '--json', ...more], { cwd: join(world.repo, 'app') })).stdout;
    const output = await seen('--hide', 'keys/**');
    expect(output).toContain('seen=0');
    expect(output).not.toMatch(/seen=[1-9]|PLANTED|deleted file/);
    expect(await seen()).toMatch(/seen=[1-9]/);
  });

  test('--from warns when it drops what the earlier run hid', async () => {
    const world = await newWorld();
    scripts(world, { own: 'cat >/dev/null; echo done' });
    const hiding = ['--sandbox', '--hide', '*.pem'];
    const ask = (...args: string[]) => json(world, ['ask', '-m', 'own', ...args, 'go']);
    await ask(...hiding);
    expect((await ask('--from', 'last', ...hiding)).warnings).toEqual([]);
    expect((await ask('--from', 'last')).warnings).toEqual([expect.stringContaining('--hide')]);
  });

  test('a hidden file that is named by itself is refused', async () => {
    const world = await newWorld();
    world.put(world.repo, { 'a.pem': 'PLANTED\n' });
    scripts(world, { own: 'cat' });
    const result = await world.cli(['ask', '-m', 'own', '--sandbox', '--hide', '*.pem', '-f', 'a.pem:1', 'go']);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('a.pem is hidden') });
  });

  test('a file that is saved again stays hidden in a read-only folder, where git still works', async () => {
    const world = await newWorld();
    world.put(world.repo, { 'a.pem': 'PLANTED', 'sub/x': '' });
    const own = `echo started; ${waitFor('go')}; cat ../a.pem; git rev-parse --show-prefix; touch ../new || echo sealed`;
    scripts(world, { own });
    const args = ['ask', '-m', 'own', '--sandbox', '--hide', '*.pem', '--stream', 'go'];
    const { child, done } = world.startCli(args, { cwd: join(world.repo, 'sub') });
    await new Promise((resolve) => child.stderr.on('data', (data) => String(data).includes('started') && resolve(0)));
    saveAgain(join(world.repo, 'a.pem'));
    world.put(world.repo, { 'sub/go': '' });
    expect(await done).toMatchObject({ code: 0, stdout: 'started\nsub/\nsealed\n' });
  });

  test('in a writable folder, the call is ended, and its new files stay', async () => {
    const world = await newWorld();
    world.put(world.repo, { 'sub/a.pem': 'PLANTED' });
    scripts(world, { own: `mv sub moved; touch began; ${waitFor('never')}; echo done` });
    const call = json(world, ['ask', '-m', 'own', '--sandbox', '--access', 'workspace-write', '--hide', '*.pem', 'go']);
    await appears(join(world.repo, 'began'));
    saveAgain(join(world.repo, 'sub/a.pem'));
    expect((await call).error).toMatchObject({
      code: 'sandboxed',
      message: expect.stringContaining('a.pem was replaced'),
    });
    expect(existsSync(join(world.repo, 'moved'))).toBe(false);
  });

  test('a killed call takes no protection from another', async () => {
    const world = await newWorld();
    const before = readdirSync(world.repo);
    scripts(world, {
      first: `touch one; ${waitFor('never')}`,
      second: `touch two; ${waitFor('three')}; mkdir -p .husky; touch .husky/x || echo refused; rm one two three`,
    });
    const start = (name: string) =>
      world.startCli(['ask', '-m', name, '--sandbox', '--access', 'workspace-write', 'go']);
    const first = start('first');
    await appears(join(world.repo, 'one'));
    const second = start('second');
    await appears(join(world.repo, 'two'));
    first.child.kill('SIGKILL');
    await vi.waitFor(() => expect(readdirSync(world.tmp)).toHaveLength(1), PATIENTLY);
    world.put(world.repo, { three: '' });
    expect((await second.done).stdout).toBe('refused\n');
    expect(readdirSync(world.repo)).toEqual(before);
  });

  test("moved and linked stores, and the main checkout's .env, are hidden; control: outside they show", async () => {
    const world = await newWorld();
    world.put(world.home, { 'cargo/credentials.toml': 'PLANTED\n', 'dotfiles/key': 'PLANTED\n' });
    mkdirSync(join(world.home, '.ssh'));
    symlinkSync('../dotfiles/key', join(world.home, '.ssh/id'));
    world.put(world.repo, { '.gitignore': '.env\n', '.env': 'PLANTED\n' });
    await world.run('git', ['worktree', 'add', '../linked']);
    scripts(world, { own: 'cat ~/cargo/* ~/dotfiles/* ../repo/.env | grep -c PLANTED; true' });
    const options = { cwd: join(world.root, 'linked'), env: { CARGO_HOME: join(world.home, 'cargo') } };
    expect((await world.cli(['ask', '-m', 'own', '--sandbox', 'go'], options)).stdout).toBe('0\n');
    expect((await world.cli(['ask', '-m', 'own', 'go'], options)).stdout).toBe('3\n');
  });
});
