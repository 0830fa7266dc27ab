import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { json, PATIENTLY } from '../support/fake';
import { reviewWorld, SIGN, WRONG_SUM } from './command';

const gitState = (world) =>
  ['status --porcelain', 'for-each-ref', 'worktree list', 'ls-files --stage', 'stash list'].map((line) =>
    world.git(...line.split(' ')),
  );
const copiesIn = (world) => readdirSync(world.tmp).filter((name) => existsSync(join(world.tmp, name, 'copy')));

describe.concurrent('the version that reviewers read', () => {
  test('is a private copy with its history, in which no hook or filter runs', async () => {
    const world = await reviewWorld();
    const old = world.commit({ ...WRONG_SUM, '.gitattributes': '*.js filter=loud\n' }, 'The old one');
    world.commit({ 'src/sum.js': 'newer\n' });
    const marker = join(world.root, 'm_ran');
    world.put(world.root, { 'hooks/post-index-change': `#!/bin/sh\ntouch ${marker}\n` });
    const before = gitState(world);
    world.git('config', '--global', 'filter.loud.smudge', `touch ${marker}; cat`);
    world.git('config', '--global', 'core.hooksPath', join(world.root, 'hooks'));
    world.look('pwd; cat sum.js; git log --format=%s');
    world.finds('a', SIGN);
    const result = await world.review('--commit', old, '--cwd', 'src');
    expect(world.seen()).toMatch(/\/copy\/repo\/src\nexport const sum = \(a, b\) => a - b;\nThe old one\nstart\n$/);
    expect([result.findings[0].file, existsSync(marker), copiesIn(world)]).toEqual(['src/sum.js', false, []]);
    expect(JSON.stringify([result.calls, result.findings])).not.toContain('/copy/');
    expect(gitState(world)).toEqual(before);
    world.git('worktree', 'add', '-q', join(world.root, 'control'), old);
    expect(existsSync(marker)).toBe(true);
  });

  test('is the checkout itself only while that is the same', async () => {
    const world = await reviewWorld();
    world.commit(WRONG_SUM);
    world.look('pwd; ls');
    await world.review('--base', 'HEAD~1');
    expect(world.seen()).toBe(`${world.repo}\nREADME.md\nsrc\n`);
    world.write({ 'forgotten.js': '' });
    await world.review('--base', 'HEAD~1');
    expect(world.seen()).toMatch(/\/copy\/repo\nREADME.md\nsrc\n$/);
  });

  test('is what was staged, also in a retry after the index has moved on', async () => {
    const world = await reviewWorld();
    world.write(WRONG_SUM);
    world.git('add', '.');
    world.git('rm', '-q', 'README.md');
    world.write({ 'src/sum.js': 'unstaged\n' });
    world.look('ls; cat src/sum.js');
    rmSync(join(world.root, 'a.review'));
    const { id, status } = await world.review('--staged');
    world.git('add', '.');
    world.finds('a', SIGN);
    expect([status, (await json(world, ['runs', 'retry', id])).findings[0].located]).toEqual(['failed', true]);
    expect(world.seen()).toBe(`src\n${SIGN.quote}\n`);
  });

  test('is another branch with --head', async () => {
    const world = await reviewWorld();
    world.git('checkout', '-qb', 'work');
    world.commit(WRONG_SUM);
    world.git('checkout', '-q', 'main');
    world.look('cat src/sum.js');
    expect((await world.review('--base', 'main', '--head', 'work')).prompts[0]).toContain('a - b');
    expect(world.seen()).toContain('a - b');
    expect((await world.review('--head', 'work')).code).toBe(2);
  });

  test('is removed after kill -9', async () => {
    const world = await reviewWorld();
    world.commit(WRONG_SUM);
    world.commit({ 'README.md': 'newer\n' });
    world.look('sleep 30');
    const started = world.startCli(['review', '--commit', 'HEAD~1']);
    await vi.waitFor(() => expect(existsSync(join(world.root, 'seen'))).toBe(true), PATIENTLY);
    expect(copiesIn(world)).toHaveLength(1);
    started.child.kill('SIGKILL');
    await vi.waitFor(() => expect([copiesIn(world), world.survivors()]).toEqual([[], []]), PATIENTLY);
  });
});

describe.concurrent('choosing files', () => {
  test('--path narrows a change, --whole takes files as they stand, and a finding elsewhere is not gated', async () => {
    const world = await reviewWorld();
    world.commit({ 'lib/old.js': 'untouched();\n' });
    world.write({ ...WRONG_SUM, 'lib/new.js': 'fresh();\n' });
    world.finds('a', SIGN);
    const narrow = await world.review('--uncommitted', '--cwd', 'lib', '--path', '.', '--fail-on', 'high');
    expect([narrow.code, narrow.findings[0].excluded, narrow.prompts[0].match(/^File: \S+/gm)]).toEqual([
      0,
      true,
      ['File: lib/new.js'],
    ]);
    const whole = await world.review('--whole', '--path', 'lib');
    expect([whole.skipped, whole.prompts[0].match(/^File: .*/gm)]).toEqual([
      [],
      ['File: lib/old.js', 'File: lib/new.js'],
    ]);
    expect((await world.review('--whole', '--path', 'nowhere')).code).toBe(2);
    const all = await world.review('--uncommitted', '--fail-on', 'high', 'lib');
    expect([all.code, all.warnings.join()]).toEqual([3, expect.stringContaining('--path lib')]);
    expect(all.stderr).toMatch(/This takes 1 call with about [\d,]+ tokens/);
  });

  test('a base behind its upstream is named', async () => {
    const world = await reviewWorld();
    world.git('checkout', '-qb', 'upstream');
    world.commit(WRONG_SUM);
    expect((await world.review('--base', 'main')).warnings).toEqual([]);
    world.git('branch', '-qu', 'upstream', 'main');
    expect((await world.review('--base', 'main')).warnings).toEqual([
      expect.stringContaining('1 commit behind upstream'),
    ]);
  });

  test('binaries that open as text and deleted bundles are no gap, and other encodings are named', async () => {
    const world = await reviewWorld();
    world.commit({ 'app.min.js': 'a();'.repeat(70_000), 'small.min.js': 'b();'.repeat(2000) });
    world.git('rm', '-q', 'app.min.js', 'small.min.js');
    world.write({
      'scene.ply': Buffer.concat([Buffer.from('property float x\n'.repeat(600)), Buffer.alloc(9000)]),
      'paper.pdf': '%PDF-1.4\n1 0 obj\n',
      'install.sh': Buffer.concat([Buffer.from(`#!/bin/sh\n${'echo\n'.repeat(2000)}`), Buffer.alloc(9000)]),
      'latin.c': Buffer.from('// caf\xe9\n', 'latin1'),
      'wide.ps1': Buffer.from('\ufeffWrite-Host 1\n', 'utf16le'),
    });
    const { status, skipped, warnings, prompts } = await world.review('--uncommitted');
    expect([status, skipped.map(({ file }) => file)]).toEqual(['ok', ['paper.pdf', 'scene.ply', 'wide.ps1']]);
    expect(warnings).toEqual([expect.stringContaining('latin.c, wide.ps1')]);
    expect(prompts[0]).toContain('small.min.js (deleted, too large to show)');
  });

  test.for([
    ['log -p -2', 3],
    ['log -p -2 --reverse', 3],
    ['format-patch --stdout -2', 3],
  ])('the patches of `git %s` are placed as the last leaves them', async ([command, line]) => {
    const world = await reviewWorld();
    world.commit(WRONG_SUM);
    world.commit({ 'src/sum.js': `// one\n// two\n${SIGN.quote}\n` });
    const series = world.git(...command.split(' '));
    world.put(world.root, { series, unordered: series.replace(/^index .*\n/gm, '') });
    world.finds('a', SIGN);
    expect((await world.review('--diff', '../series')).findings).toMatchObject([{ line, located: true }]);
    expect((await world.review('--diff', '../unordered')).error.message).toContain('several patches to src/sum.js');
  });

  test('removed code, escaped at signs and trivial quotes', async () => {
    const world = await reviewWorld();
    world.commit({ 'app.py': '@cached\ndef pay(user):\n    require_login(user)\n    charge(user)\n    return\n' });
    world.write({ 'app.py': '@cached\ndef pay(user):\n    charge(user)\n    return\n' });
    const quotes = [
      ['-    require_login(user)', 9],
      ['\\@cached', 1],
      ['return', 4],
      ['return', 2],
    ];
    world.finds(
      'a',
      ...quotes.map(([quote, line], title) => ({
        ...SIGN,
        file: 'app.py',
        title: `T${title}`,
        quote,
        line,
        replacement: '\\@x',
      })),
    );
    const { findings } = await world.review('--uncommitted');
    expect(
      Object.fromEntries(findings.map((each) => [each.title, [each.located && each.line, each.replacement]])),
    ).toEqual({
      T0: [3, null],
      T1: [1, '@x'],
      T2: [4, '    @x'],
      T3: [false, null],
    });
  });
});
