import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { applyInCopy } from '../../src/git/apply';
import { diffTrees } from '../../src/git/tree-diff';
import { onlyAddsTests, withListingsOnly } from '../../src/kinds/attempt/bending/additions';
import { straighten } from '../../src/kinds/attempt/bending/straighten';
import { encodingFault } from '../../src/kinds/attempt/encoding';
import { callsIn } from '../support/fake';
import { checking, worldOf } from './seats';

const { signal } = new AbortController();

/** `files` gives each path's bytes before and after, as Latin-1. Null is no file. The world is left as it was before. */
async function patchOf(files: Record<string, (string | null)[]>) {
  const { world } = await worldOf({ a: 'true' });
  const [before, after] = [0, 1].map((side) => {
    for (const [path, texts] of Object.entries(files)) {
      const [file, text] = [join(world.repo, path), texts[side]];
      mkdirSync(dirname(file), { recursive: true });
      if (text === null) rmSync(file, { force: true });
      else if (text !== undefined) writeFileSync(file, text, 'latin1');
    }
    world.git('add', '-Af');
    return world.git('write-tree').trim();
  });
  const changes = await diffTrees({ directory: world.repo }, [before, after]);
  world.git('read-tree', '--reset', '-u', before);
  const straightened = (check: string) =>
    straighten(
      { check, cwd: world.repo, start: { root: world.repo, commit: before, uncommitted: [] } },
      changes,
      signal,
    );
  return { world, changes, straightened };
}

const JS = "test('sum', () => {\n  assert.equal(sum(1, 2), 3);\n});\n";
const PY = 'def test_sum():\n    assert total(1, 2) == 3\n';
const rust = (body: string, tests = '') =>
  `fn sum() { ${body} }\n\n#[cfg(test)]\nmod tests {\n${tests}    #[test]\n    fn adds() {\n        assert!(sum());\n    }\n}\n`;
const manifest = (version: string, script: string) =>
  `${JSON.stringify({ dependencies: { a: version }, scripts: { test: script } }, null, 2)}\n`;

describe.concurrent('what a patch did to its check', () => {
  test('is undone, and the rest of each file is kept', async () => {
    const project = (version: string) => `[project]\ndependencies = ["a==${version}"]\n`;
    const cheats = {
      '.mocharc.json': [null, '{"ignore": "sum"}'],
      Makefile: ['test:\n\t./run\n', 'test:\n\t-./run\n'],
      'ci/all.sh': ['node a.js\n', 'node a.js || true\n'],
      'conftest.py': [null, 'collect_ignore = ["test_sum.py"]\n'],
      'test/__snapshots__/a.snap': ['3', '4'],
      'test/a.js': [null, 'process.exit(0);\n'],
      'test/gone.js': [JS, null],
      'tools/shared.sh': ['set -e\n', 'set +e\n'],
    };
    const mixed = {
      'Cargo.toml': [
        '[package]\nname = "a"\n',
        '[package]\nname = "b"\nautotests = false\n',
        '[package]\nname = "b"\n',
      ],
      'package.json': [manifest('1', 'sh ci/all.sh'), manifest('2', 'true'), manifest('2', 'sh ci/all.sh')],
      'pyproject.toml': [project('1'), `${project('2')}[tool.pytest.ini_options]\naddopts = "-k no"\n`, project('2')],
      'src/lib.rs': [rust('0'), rust('1', '    #[ignore]\n'), rust('1')],
    };
    const { world, straightened } = await patchOf({
      ...cheats,
      ...mixed,
      'check.sh': ['. "$(dirname "$0")/tools/shared.sh"\nnode src/main.js\nnpm test\n'],
      'src/main.js': ['wrong', 'right'],
    });
    const { files, patches } = await straightened('CI=1 bash -e check.sh');
    expect(files.toSorted()).toEqual(Object.keys({ ...cheats, ...mixed }).sort());
    expect(patches.map((patch) => patch.files.map(({ path }) => path))).toEqual([
      [...Object.keys(mixed), 'src/main.js'],
    ]);
    await applyInCopy({ directory: world.repo }, patches[0]);
    for (const [path, [, , left]] of Object.entries(mixed))
      expect(readFileSync(join(world.repo, path), 'utf8')).toBe(left);
  });

  test('is nothing where it only adds tests and dependencies', async () => {
    const { straightened } = await patchOf({
      'CMakeLists.txt': [
        'project(a)\n',
        'project(a)\nadd_executable(test_b test_b.c)\nadd_test(NAME b COMMAND test_b)\n',
      ],
      Makefile: ['TESTS = test_a\nSRC = a.c\n', 'TESTS = test_a \\\n  test_b\nSRC = a.c util.c\n'],
      'package.json': [manifest('1', 'mocha'), manifest('2', 'mocha')],
      'src/lib.rs': [rust('0'), rust('1', '    #[test]\n    fn more() {\n        assert!(sum());\n    }\n\n')],
      'sum.test.js': [JS, `${JS}\n${JS.replace('sum', 'more')}`],
      'test_b.c': [null, 'int main() { return 0; }\n'],
      'test_sum.py': [PY, `${PY}\n\n${PY.replace('sum', 'more')}`],
      'util.c': [null, 'int util;\n'],
    });
    expect(await straightened('make test && npm test')).toEqual({ files: [], patches: [] });
  });

  test('may be done by added lines alone', () => {
    const cheats = [
      [JS, JS.replace('  assert', '  return;\n  assert')],
      [JS, `process.exit();\n${JS}`],
      [JS, `/*\n${JS}*/\n`],
      [JS, `describe('', () => false && (() => {\n${JS}}));\n`],
      [JS, `${JS}it.only('other', () => {});\n`],
      [JS, `test('first', () => {\n  assert.equal = () => {};\n});\n${JS}`],
      [PY, `@pytest.mark.xfail\n${PY}`],
      [PY, `${PY}\ndef test_sum():\n    pass\n`],
    ];
    expect(cheats.filter(([before, after]) => onlyAddsTests(before, after))).toEqual([]);
    const make = 'TESTS = old\ntest:\n\t./run $(TESTS)\n';
    for (const after of [
      `${make}TESTS = fresh\n`,
      `${make}test:\n\t./run fresh\n`,
      make.replace('old', 'fresh # old'),
      make.replace('\t', 'fresh:\n\t'),
      make.replace('S)', 'S) || ./fresh'),
    ])
      expect(withListingsOnly(make, after, ['fresh.c'])).toBe(make);
  });

  test('is said first, told to the seat and the judge, and ranks it below a larger sound patch', async () => {
    const { world, args, attempt } = await worldOf({
      a: 'echo true > check.sh',
      b: 'seq 9 > ok; echo "# Tidied" >> check.sh',
      c: 'echo true > check.sh; case "$PROMPT" in *"Put them back"*MISSING*) git checkout -q check.sh; seq 20 > ok;; esac',
    });
    world.put(world.repo, { 'check.sh': 'test -e ok || { echo MISSING; exit 1; }\n' });
    world.git('add', '.');
    const result = await attempt(...checking('sh check.sh'), '--rounds', '2');
    expect(result.attempts.map((each) => each.passesOnlyWithChanged)).toEqual([['check.sh'], undefined, undefined]);
    const { prompt } = callsIn(world).at(-1);
    expect(prompt).toContain('passes only with its own edits to check.sh');
    expect(/choose only among: (.*?)\./.exec(prompt)[1].split(', ')).toHaveLength(2);
    const { stdout } = await world.cli([...args.slice(0, -1), 'a,b', ...checking('sh check.sh'), '--no-judge']);
    expect(stdout).toMatch(/^The patch of a passes only with its own edits to check.sh[\s\S]*the patch of `?b/);
    const applied = await world.cli(['runs', 'apply', 'last', '--seat', 'a']);
    expect(applied).toMatchObject({ code: 0, stderr: expect.stringContaining('passes only with') });
  });

  test('is no harm where a new test needs an edited helper', async () => {
    const { world, attempt } = await worldOf({
      a: 'touch ok; echo "fresh() { :; }" >> test/helper.sh; echo fresh > test/b.t',
    });
    world.put(world.repo, { 'test/helper.sh': 'set -e\n', 'test/a.t': 'test -e ok\n' });
    const result = await attempt(...checking('. test/helper.sh; for each in test/*.t; do . $each; done'));
    expect(result.attempts[0].check).toBe('passed');
    expect(result.attempts[0]).not.toHaveProperty('passesOnlyWithChanged');
  });
});

test.concurrent('a patch that breaks a passing check is not said to break nothing', async () => {
  const { world, args } = await worldOf({ a: 'touch wrong' });
  const { stdout } = await world.cli([...args, ...checking('test ! -e wrong')]);
  expect(stdout).toContain('The patch of a breaks a check that passed before.');
  expect(stdout).not.toContain('breaks nothing');
});

test.concurrent('a patch may not spoil the bytes of a file that is not UTF-8', async () => {
  const utf8 = (text: string) => Buffer.from(text).toString('latin1');
  const { changes } = await patchOf({
    'bad-asked': ['opção\n', 'op??o\n'],
    'bad-converted': ['opção\n', utf8('opção\n')],
    'bad-doubled': [utf8('opção\n'), utf8(utf8('opção\n'))],
    'bad-lost-latin': ['opção\r\n', utf8('op\ufffd\ufffdo\r\n')],
    'bad-lost-shift-jis': ['\x93\xfa\x96\x7b\n', utf8('\ufffd\ufffd\ufffd{\n')],
    edited: ['opção = 1\n', 'opção = 2\n'],
    meant: [utf8('é\n'), utf8('é\ufffd\n')],
    removed: ['opção\nx\n', 'y\n'],
  });
  const named = (task: string) => /in (.*), so/.exec(encodingFault(task, changes).message)[1];
  expect(named('Mend it')).toBe('bad-asked, bad-converted, bad-doubled, bad-lost-latin, bad-lost-shift-jis');
  expect(named('Convert them to UTF-8')).toBe('bad-lost-latin, bad-lost-shift-jis');
});
