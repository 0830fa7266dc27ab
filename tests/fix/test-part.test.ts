import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { applyInCopy } from '../../src/git/apply';
import { diffTrees } from '../../src/git/tree-diff';
import { withNewTests } from '../../src/kinds/fix/inline-tests';
import { foundNoTest } from '../../src/kinds/fix/no-test';
import { testPartOf } from '../../src/kinds/fix/test-part';

/** Applies the test part of the change from `old` to `patched`. */
async function part(old: object, patched: object, command: string, faulty: string[] = []) {
  const directory = mkdtempSync(join(tmpdir(), 'test-part-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'core.autocrlf=false', ...args], { cwd: directory, encoding: 'utf8' }).trim();
  git('init', '-q');
  const trees = [old, patched].map((files) => {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(directory, path)), { recursive: true });
      writeFileSync(join(directory, path), text);
    }
    git('add', '-Af');
    return git('write-tree');
  });
  const tests = await testPartOf(await diffTrees({ directory }, trees), command, faulty);
  git('read-tree', '--reset', '-u', trees[0]);
  await applyInCopy({ directory }, tests);
  return Object.fromEntries(tests.files.map(({ path }) => [path, readFileSync(join(directory, path), 'utf8')]));
}

const named = (paths: string[], text: string) => Object.fromEntries(paths.map((path) => [path, `${text} ${path}\n`]));

test('tests and their data are taken under their usual names, and code is not', async () => {
  const tests = [
    'a_test.go',
    'fixtures/a.json',
    'testing/a.py',
    'internal/testutil/a.go',
    'App.Tests/Helper.cs',
    'src/androidTest/Helper.kt',
    't/a.t',
    'a.bats',
    'src/snapshots/a.snap',
    'base/a_unittest.cc',
  ];
  const all = [...tests, 'src/testing.py', 'src/latest/a.js', 'contests/a.js', 'lib/test.js'];
  const taken = await part(named(all, 'old'), named(all, 'new'), 'make check', ['lib/test.js']);
  expect(Object.keys(taken).sort()).toEqual(tests.sort());
});

test('a new file is taken if the command runs it or a test reads it, but not for sharing a name', async () => {
  const files = named(['lib/escape.js', 'data/in.txt', 'data/other.txt', 'web/repro.js', 'tools/again.py'], 'new');
  const patched = { ...files, 'test/escape.js': 'require("../lib/escape.js")(read("../data/in.txt"))' };
  const taken = await part({ a: '' }, patched, 'mocha test/escape.js; python -m tools.again; cd web; node ./repro.js');
  expect(Object.keys(taken).sort()).toEqual(['data/in.txt', 'test/escape.js', 'tools/again.py', 'web/repro.js']);
});

const code = (sign: string) => `pub fn f<'a>(a: i32) -> i32 {\n    a ${sign} 1 // é\n}\n`;
const module = (body: string) => `#[cfg(test)]\nmod tests {\n    #[test]\n    fn t() {\n${body}\n    }\n}\n`;

test.each(['\n', '\r\n'])('tests inside a Rust file go onto its old code, with lines that end in %j', async (end) => {
  const tests = `${module('include_str!("in.txt");')}#[cfg(test)]\nmod more;\n`;
  const lib = (text: string) => ({ 'src/lib.rs': text.replaceAll('\n', end) });
  const needed = { 'src/in.txt': 'in', 'src/more.rs': 'more' };
  const patched = { ...lib(`mod mend;\n${code('+')}${tests}`), ...needed, 'src/mend.rs': 'mend' };
  const taken = await part(lib(code('-') + module('').trimEnd()), patched, 'cargo test');
  expect(taken).toEqual({ ...lib(code('-') + tests), ...needed });
});

test.each([
  ['a.rs', module('r#"\n}\n"}"#; "\\"}"; \'}\'; \'"\'; // }\n/* } */')],
  ['a.rs', '#[should_panic]\n#[tokio::test(flavor = "x")]\nasync fn t() {\n    [0; 2];\n}\n'],
  ['a.rs', '#[cfg(all(unix, test))]\nuse a::{b, c};\n'],
  ['a.zig', 'test "a }" {\n    _ =\n        \\\\}\n    ;\n}\n'],
])('a test in %s ends before the code that follows it: %j', (path, added) => {
  const around = (sign: string, tests: string) => code(sign) + tests + code(sign);
  expect(withNewTests(path, around('-', ''), around('+', added))).toEqual({ text: around('-', added), tests: added });
});

test.each(['#[cfg(not(test))]\n', '#[cfg(feature = "test")]\n', 'const A: &str = "\n#[test]\n";\n'])(
  'code after %j is no test',
  (head) => expect(withNewTests('a.rs', head + code('-'), head + code('+'))).toBeUndefined(),
);

test.each([
  ['ERROR: file or directory not found: t.py\n', true],
  ['\n12 deselected in 0.02s\n', true],
  ['\x1b[31mError: No test files found: "t.js"\x1b[39m', true],
  ['npm error Missing script: "repro"\nnpm error', true],
  ['error: no test target named `a` in default-run packages', true],
  ["make: *** No rule to make target 'repro'.  Stop.", true],
  ["/bin/sh: 1: cd: can't cd to web", true],
  ['/bin/sh: 1: test: that: unexpected operator', true],
  ['sh: 0: cannot open test/a.sh: No such file', true],
  ["Error: Cannot find module '/p/t.js'\n  code: 'MODULE_NOT_FOUND',\n  requireStack: []\n}", true],
  ["go to: unknown command\nRun 'go help' for usage.", true],
  ["Error: Cannot find module './new'\n  requireStack: [ '/p/t.js' ]\n}", false],
  ["make: *** No rule to make target 'a.c', needed by 'a.o'.  Stop.", false],
  ['1 failed, 12 deselected in 0.02s', false],
  ['___ ERROR collecting t.py ___\nImportError\nERROR: not found: t.py::a', false],
  ['error[E0425]: cannot find function `f` in this scope', false],
])('whether %j says that no test ran', (output, expected) =>
  expect(foundNoTest({ passed: false, exitCode: 1, output })).toBe(expected),
);
