import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { DiffSieve } from '../../src/kinds/review/change/diff-sieve';
import { splitIntoParts } from '../../src/kinds/review/change/parts';
import { createSkipRule } from '../../src/kinds/review/change/skip';
import { createRepository, filesOf, numberedLines, refusal, textOf } from './support';

let repo: Awaited<ReturnType<typeof createRepository>>;
let plain: string;
const read = (diff: string | Buffer, options = {}) => repo.prepare({ diff: 'x.diff', ...options }, { diff });
const show = (...settings: string[]) => repo.git(...settings.flatMap((setting) => ['-c', setting]), 'show');

const sieveFor = (...excludes: string[]) => new DiffSieve(createSkipRule({ paths: [], excludes }));

function sifted(diff: string | Buffer, chunkSize: number, ...excludes: string[]) {
  const [bytes, sieve, kept] = [Buffer.from(diff), sieveFor(...excludes), []];
  for (let at = 0; at < bytes.length; at += chunkSize) kept.push(sieve.take(bytes.subarray(at, at + chunkSize)));
  return Buffer.concat([...kept, sieve.end()]);
}

beforeAll(async () => {
  repo = await createRepository();
  repo.commit({ 'a/é b.js': `one\n\n-- two\n${numberedLines(9)}`, 'old.js': numberedLines(20), 'gone.js': 'x\n' });
  repo.git('mv', 'old.js', 'new.js');
  repo.git('rm', '-q', 'gone.js');
  repo.commit({ 'a/é b.js': `one\n\n++ two\n${numberedLines(9)}`, 'b/added.js': 'y', 'logo.png': '\0\0\0', empty: '' });
  plain = repo.git('diff', 'HEAD~1');
});

test.each<[string, () => string | Buffer]>([
  ['git show', () => show()],
  ['colour', () => show('color.ui=always')],
  ['no prefixes', () => show('diff.noprefix=true')],
  ['mnemonic prefixes', () => repo.git('-c', 'diff.mnemonicPrefix=true', 'diff', 'HEAD~1')],
  ['unquoted names', () => show('core.quotePath=false')],
  ['a mailed patch', () => repo.git('format-patch', '-1', '--stdout')],
  ['CRLF', () => plain.replaceAll('\n', '\r\n')],
  ["PowerShell's UTF-16", () => Buffer.from(`\ufeff${plain.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['trimmed lines', () => plain.replace(/[ \t]+$/gm, '').trimEnd()],
  ['padded headers and a line of spaces', () => plain.replace(/^[a-z].*/gm, '$&  ').replace('\ndiff', '\n  \ndiff')],
  ['a code fence', () => `\`\`\`diff\n${plain}\`\`\`\n`],
])('%s reads as the plain diff does', async (_name, make) => {
  const spec = await read(make());
  expect(filesOf(spec)).toEqual(['a/é b.js', 'b/added.js', 'empty', 'gone.js', 'new.js']);
  expect(spec.skipped).toEqual([{ file: 'logo.png', reason: 'binary' }]);
  expect(textOf(spec)).toBe(textOf(await read(plain)));

  const exclude = 'é b.js';
  const whole = await read(make(), { exclude });
  for (const chunkSize of [1, 4096]) {
    const kept = sifted(make(), chunkSize, exclude);
    expect(kept.toString()).not.toContain('two');
    expect(await read(kept, { exclude })).toEqual(whole);
  }
});

test('diff -ru is read, and a file that it only names counts as unreviewed', async () => {
  const diff = `diff -ru old/x/f.c new/x/f.c\n--- old/x/f.c\t2024-01-01\n+++ new/x/f.c\t2024-01-02\n@@ -1 +1 @@\n-a\n+b
Binary files old/i.png and new/i.png differ\nOnly in new: extra.c\n`;
  const spec = await read(diff);
  expect(filesOf(spec)).toEqual(['x/f.c']);
  expect(spec.skipped).toEqual([{ file: 'i.png', reason: 'binary' }]);
  expect(spec.unreviewable).toMatchObject([{ file: 'new/extra.c' }]);
  expect((await read(diff, { exclude: 'extra.c' })).unreviewable).toEqual([]);
});

test.each<[string, () => string, RegExp]>([
  ['nothing', () => ' \n', /is empty/],
  ['an error message', () => 'fatal: bad revision\n', /holds no unified diff/],
  ['a diff cut in a hunk', () => plain.slice(0, plain.indexOf('+++ two')), /damaged or cut-off/],
  ['a diff cut after a header', () => plain.slice(0, plain.indexOf('@@')), /damaged or cut-off/],
  ['a new file cut after its header', () => plain.slice(0, plain.indexOf('@@ -0,0')), /damaged or cut-off/],
  ['a hunk with no file', () => '@@ -1 +1 @@\n-a\n+b\n', /does not name its file/],
  ['a combined diff', () => `${plain}diff --cc f\n--- a/f\n+++ b/f\n@@@ -1 -1 +1 @@@\n++x\n`, /combined diff/],
])('%s is refused', async (_name, make, message) => {
  await expect(read(make())).rejects.toMatchObject(refusal(message));
  await expect(read(sifted(make(), 7, 'é b.js'), { exclude: 'é b.js' })).rejects.toMatchObject(refusal(message));
});

test('a diff is refused as soon as it passes the limit, towards which a lockfile does not count', () => {
  const megabyte = Buffer.from(`+${'x'.repeat(998)}\n`.repeat(1000));
  let [given, kept] = [0, 0];
  const feed = (path: string) => {
    const sieve = sieveFor();
    sieve.take(Buffer.from(`--- a/${path}\n+++ b/${path}\n@@ -0,0 +1,50000 @@\n`));
    for ([given, kept] = [1, 0]; given <= 50; given++) kept += sieve.take(megabyte).length;
  };
  expect(() => feed('table.js')).toThrow(/over the limit of 20 MB.*table\.js/);
  expect(given).toBe(21);
  feed('yarn.lock');
  expect(kept).toBeLessThan(10);
});

test('parts stay under the limit, hold each line once with its number, and split no file that fits', () => {
  const line = fc.tuple(fc.constantFrom('+', ' '), fc.stringMatching(/^[a-z日]{0,20}$/)).map((pair) => pair.join(''));
  const changes = fc.array(fc.array(fc.array(line, { minLength: 1, maxLength: 40, size: 'max' }), { maxLength: 3 }));
  const property = fc.property(changes, (change) => {
    const files = change.map((hunks, index) => ({
      path: `f${index}`,
      notes: [],
      content: null,
      hunks: hunks.map((lines, at) => ({ start: 100 * (at + 1), lines })),
    }));
    const { parts } = splitIntoParts(files, 500);
    const expected = files.flatMap(({ hunks }) =>
      hunks.flatMap(({ start, lines }) => lines.map((text, at) => `${start + at} ${text}`)),
    );
    expect(parts.flatMap(({ text }) => text.match(/^\d.*/gm) ?? [])).toEqual(expected);
    for (const { text } of parts) expect(Buffer.byteLength(text)).toBeLessThanOrEqual(500);
    for (const file of files.filter((one) => splitIntoParts([one], 500).parts.length === 1)) {
      expect(parts.filter((part) => part.files.includes(file.path))).toHaveLength(1);
    }
  });
  fc.assert(property, { seed: 6, numRuns: 60 });
});
