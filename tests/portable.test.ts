import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testGroups } from './support/groups';

const LINUX_ONLY = [
  /\bscript -\w*c\b|'script', \[/,
  /\bsed (-\w+ )*-[a-zA-Z]*i /,
  /(?<![\w-])(setsid|sha256sum|md5sum|nproc|tac|prlimit)[ ']/,
  /\/dev\/(full|shm)|(?<![\w.])\/proc\b|\bprocTable\b(?!.*from ')/,
  /(?<![\w-])timeout (-\w|\d)/,
  /\b(stat -c|date -d|grep -\w*P|head -n -|base64 -w|sleep infinity)|\bfind .* -printf|(?<!usr)\/bin\/(true|false)\b/,
];
const IS_SKIPPED_ELSEWHERE = /needsLinux\(|needs\(context, .*'bwrap'|runIf\(process\.platform === 'linux'\)/;

/** The lines that need Linux, in tests and helpers that would run without it. */
const unportable = (text: string): string[] =>
  text
    // The rest of such a group is skipped without bubblewrap.
    .replace(/beforeEach\(\(context\) => needs\(context, 'bwrap'\)\).*?^\}\);/gms, '')
    .replace(/^describe\.(runIf\(process\.platform ===|skipIf\(process\.platform !==) 'linux'\).*?^\}\);/gms, '')
    .split(/^(?= *(?:test|it)[.(]|(?:export|const|function|async|describe)\b)/m)
    .filter((part) => !IS_SKIPPED_ELSEWHERE.test(part))
    .flatMap((part) => part.split('\n'))
    .filter((line) => !/^\s*(\/\/|\/?\*|test\W)/.test(line) && LINUX_ONLY.some((pattern) => pattern.test(line)));

test('a test that needs Linux says so, and the others use tests/support/portable.ts', () => {
  const files = testGroups().flatMap(({ name, include }) => (name.startsWith('slow') ? [] : include));
  const found = files
    .filter((file) => file !== 'tests/portable.test.ts')
    .flatMap((file) =>
      unportable(readFileSync(join(import.meta.dirname, '..', file), 'utf8')).map((line) => `${file}: ${line.trim()}`),
    );
  expect(found).toEqual([]);
});

test.each(['script -qec x', 'sed -i s/a/b/ f', 'setsid x', 'x > /dev/full', 'ls /proc', 'timeout 5 x', 'stat -c %s f'])(
  'control: %s is found, unless its own test is skipped',
  (line) => {
    const skipped = `test('a', (context) => {\n  needsLinux(context, 'it');\n  ${line}\n});\n`;
    expect(unportable(`${skipped}test('b', () => {\n  ${line}\n});`)).toEqual([`  ${line}`]);
  },
);
