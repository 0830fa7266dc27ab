import { mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { checkingCitations } from '../../src/kinds/shared/citations';
import { checkCitations } from '../../src/kinds/shared/citations/check';
import { withMarks } from '../../src/kinds/shared/citations/wording';
import { fileLabel, withMaterial } from '../../src/kinds/shared/material';
import { put } from '../../src/testbed/put';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'citations-')));
const top = join(root, 'shop');
afterAll(() => rmSync(root, { recursive: true }));

const CODE = `export function total(items: Item[]) {\n  const limit: number = 3;\n  return items.length + limit;\n}\n${'// more\n'.repeat(25)}export const last = first(1);\n`;
const TOKEN = `ghp_${'aB3dE6gH9'.repeat(4)}`;
put(root, { 'outside.ts': 'OUTSIDE\n', 'library/util.py': 'one\ntwo\n' });
put(top, {
  '.git/config': '[core]\n',
  '.env': 'DB_PASSWORD=hunter2-hunter2-hunter2\n',
  Makefile: 'all:\n',
  'src/cart.ts': CODE,
  'src/crlf.ts': `\ufeff${CODE.replaceAll('\n', '\r\n')}`,
  'src/wide.ts': Buffer.from(`\ufeff${CODE}`, 'utf16le'),
  'src/keys.ts': `const token = '${TOKEN}';\nconnect('hunter2-hunter2-hunter2');\n`,
  'src/index.ts': 'a\n',
  'lib/index.ts': 'a\nb\nc\n',
  'my docs/the plan.md': 'a\n',
  'app/(shop)/[id]/page.tsx': 'a\n',
});
symlinkSync(join(root, 'outside.ts'), join(top, 'src/out.ts'));
symlinkSync(join(top, '.env'), join(top, 'src/settings.ts'));

/** By the way in that a run takes, so that the quick test for a citation is tried too. */
async function check(text, job = {}, asked = []) {
  const context = checkingCitations({ cwd: top, seats: [], ...job }, asked, {
    warn() {},
    record() {},
    async call({ keepWork }) {
      const call = { seat: 'one', text, error: null };
      await keepWork(call);
      return call;
    },
  });
  return (await context.call({})).cited;
}
const verdicts = async (...args) =>
  ((await check(...args))?.places ?? []).map(({ path, line, status }) => `${path}:${line} ${status}`).join(', ');

test.each([
  'See src/cart.ts:N.',
  '`src/cart.ts:N-N`',
  '**src/cart.ts:N:7**',
  '_src/cart.ts:N_',
  './src/cart.ts#LN-LN',
  '[the total](src/cart.ts#LN)',
  `[cart.ts:N](${top}/src/cart.ts:N)`,
  '[`cart.ts:N`](src/cart.ts)',
  `file://${top}/src/cart.ts:N`,
  'On line N of `src/cart.ts`.',
  '`src/cart.ts` (lines N to N)',
  'src\\cart.ts:N',
  'cart.ts:N',
  'b/src/cart.ts:N',
  'shop/src/cart.ts:N',
  '问题在src/cart.ts:N。',
  '【F:src/cart.ts†LN-LN】',
  'src/cart.ts(N,5): error',
  `\`\`\`\n    at total (${top}/src/cart.ts:N:9)\n\`\`\``,
  '  File "src/cart.ts", line N, in total',
  '{"why": "First\\nsrc/cart.ts:N"}',
])('reads %s', async (form) => {
  expect(await verdicts(form.replace(/N/g, '30'))).toBe('src/cart.ts:30 found');
  expect(await verdicts(form.replace(/N/g, '31'))).toBe('src/cart.ts:31 missing');
});

test.each([
  ['src/ghost.ts:3 and ghost.py:4', 'src/ghost.ts:3 missing, ghost.py:4 missing'],
  ['Add a lock in lib/cart.ts:3', 'lib/cart.ts:3 missing'],
  ['line 2,210 of src/cart.ts', 'src/cart.ts:2210 missing'],
  ['src/cart.ts:2,99', 'src/cart.ts:2 found, src/cart.ts:99 missing'],
  ['src/cart.ts:20-32 src/cart.ts:21-900', 'src/cart.ts:20 found, src/cart.ts:21 missing'],
  ['index.ts:3 index.ts:9', 'lib/index.ts:3 found, index.ts:9 missing'],
  ['`my docs/the plan.md:1` Makefile:1', 'my docs/the plan.md:1 found, Makefile:1 found'],
  ['app/(shop)/[id]/page.tsx:1', 'app/(shop)/[id]/page.tsx:1 found'],
  ['src/crlf.ts:30 src/wide.ts:31', 'src/crlf.ts:30 found, src/wide.ts:31 missing'],
])('%s', async (text, expected) => expect(await verdicts(text)).toBe(expected));

test.each([
  'At 12:30, on localhost:3000, db.internal:5432, 10.0.0.1:80 and docs.rs:443.',
  'Use ghcr.io/acme/app:3, redis:7 and Node.js:20.',
  'https://github.com/a/b/blob/main/src/ghost.ts#L3 and [ghost.ts:3](https://example.com/ghost.ts)',
  'Create `src/queue.ts`. Then src/queue.ts:1 exports it.',
  'Put it in a new module, src/queue.ts:1.',
  'src/queue.ts:1 (new file)',
  'Append it at src/cart.ts:31.',
  'src/ghost.ts:3 does not exist.',
  '    at load (internal/modules/loader.js:883:14)\n    at run (Thread.java:750)',
  'node_modules/left/index.js:4 and HEAD~3:src/cart.ts:99',
  '../outside.ts:1 ../ghost.ts:1 src/out.ts:1 .git/config:1 C:\\work\\ghost.ts:1',
  '.env:1 .env:9 src/settings.ts:1',
])('says nothing of %s', async (text) => expect(await verdicts(text)).toBe(''));

test.each([
  ['`src/cart.ts:3`: `return items.length + limit`', 'found'],
  ['`src/cart.ts:3`: `return items.length - limit`', 'misquoted'],
  ['`const limit = 3` (src/cart.ts:2)', 'found'],
  ['`const limit = 5` (src/cart.ts:2)', 'misquoted'],
  ['src/cart.ts:30 has `const limit = 3`', 'misquoted'],
  ['`Cart.total(items)` at src/cart.ts:3', 'found'],
  ['`subtotal()` at src/cart.ts:3', 'misquoted'],
  ['`Cart.total()` (`src/cart.ts:3`)', 'found'],
  ['Add a field to:\n- `Item` (src/cart.ts:1):\n  ```ts\n  size: number;\n  ```', 'found'],
  ['`first()` at src/cart.ts:30, which calls `second()`', 'found'],
  ['Use `const limit = 5` at src/cart.ts:2', 'found'],
  [
    'src/cart.ts:1:\n\n```ts\nexport function total(...) {\n  // ...\n  return items.length + limit; // here\n}\n```',
    'found',
  ],
  ['src/cart.ts:1:\n\n```ts\nreturn sum(items);\n```', 'misquoted'],
  ['```ts\n// src/cart.ts:3\nreturn sum(items);\n```', 'misquoted'],
  ['Change src/cart.ts:3 to:\n```ts\nreturn sum(items);\n```', 'found'],
])('the quotation in %s is %s', async (text, status) => {
  expect((await check(text)).places.map((place) => place.status)).toEqual([status]);
});

test('paths count from the working directory, the top, an added folder and an attached file', async () => {
  const job = { cwd: join(top, 'lib'), addDirs: [join(root, 'library')] };
  const asked = [await withMaterial('Why?', [{ label: fileLabel('/away/notes.md'), text: 'crash in src/old.ts:7\n' }])];
  const text = 'index.ts:1 ../src/cart.ts:1 src/index.ts:2 util.py:2 notes.md:1 notes.md:2 src/old.ts:7';
  expect(await verdicts(text, job, asked)).toBe(
    `lib/index.ts:1 found, src/cart.ts:1 found, src/index.ts:2 missing, ${root}/library/util.py:2 found, /away/notes.md:1 found, /away/notes.md:2 missing`,
  );
});

test('the saved lines have no key, and none of a secret file, even an attached one', async () => {
  const asked = [await withMaterial('Why?', [{ label: fileLabel('.env'), text: 'A=ATTACHED\n' }])];
  const saved = JSON.stringify(await check('src/keys.ts:1 .env:1 src/cart.ts:1', { hide: ['cart.ts'] }, asked));
  expect(saved).toContain('const token');
  expect(saved).not.toMatch(/ghp_|hunter2|ATTACHED|DB_PASSWORD|total/);
  expect(JSON.stringify(await check('.env:1', { hide: ['!.env'] }))).toContain('DB_PASSWORD');
});

test('a terminal marks the failed citations only', async () => {
  const text = 'See `src/cart.ts:3`, `src/cart.ts:31` and [it](src/no.ts#L1).';
  expect(withMarks(text, await check(text))).toBe(
    'See `src/cart.ts:3`, `src/cart.ts:31` [✗ the file has 30 lines] and [it](src/no.ts#L1) [✗ there is no such file].',
  );
});

test('an answer with too many citations says where the check stopped', async () => {
  expect((await checkCitations('src/cart.ts:1 '.repeat(2001), { cwd: top }, [])).stoppedAfter).toBe(2000);
});
