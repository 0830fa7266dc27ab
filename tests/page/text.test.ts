import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskKeyShapes } from '../../src/core/key-shapes';
import { recommendationFirst } from '../../src/kinds/council/recommendation';
import { withoutDiffs } from '../../src/kinds/shared/without-diffs';
import { highlightLines } from '../../src/page/code';
import { html } from '../../src/page/html';
import { markdown } from '../../src/page/markdown';

const PIECES = [
  ...'<>"\'&`*_[]()!|#\\-: \n',
  '```js\n',
  '<img src=x>',
  '</code>',
  'http://a.example/',
  '&lt;',
  '/*',
  '|-|\n',
  '1. ',
  'a',
];
const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 60, size: 'max' }).map((each) => each.join(''));
const OUR_TAGS =
  /<\/?(div|p|h[45]|pre|code|span|blockquote|[ou]l|li|[hb]r|strong|em|del|a|t(able|head|body|[rhd]))( (class|dir|start|tabindex|rel)="[\w -]*"| href="https?:[^"<>]*")*>/g;

test('no Markdown yields a tag or an attribute of its own', () => {
  const law = (text: string) => void expect(html`${markdown(text)}`.source.replace(OUR_TAGS, '')).not.toMatch(/[<>]/);
  fc.assert(fc.property(texts, law), { seed: 1, numRuns: 1000 });
});

test('highlighting keeps every character on its line', () => {
  const law = (code: string, language: string) =>
    void expect(highlightLines(code, language).map((line) => html`${line}`.source.replace(/<[^>]*>/g, ''))).toEqual(
      code.split('\n').map((line) => html`${line}`.source),
    );
  fc.assert(fc.property(texts, fc.constantFrom('ts', 'html', 'md', 'sh', 'constructor'), law), {
    seed: 1,
    numRuns: 300,
  });
});

test('what cannot be parsed is shown as written, and what would reorder text is spelled out', () => {
  expect(html`${markdown(`${'>'.repeat(20_000)} deep`)}`.source).toContain('&gt; deep');
  expect(html`${markdown('a\u202eb')}`.source).toContain('a‹U+202E›b');
});

test('what looks like a key is masked, and names that begin like one are not', () => {
  const random = 'aB3'.repeat(12);
  for (const key of [
    `sk-ant-api03-${random}`,
    `AIza${random}`,
    `AKIA${'A1'.repeat(8)}`,
    `eyJ${random}.eyJ${random}.${random}`,
  ])
    expect(maskKeyShapes(`key = "${key}"`)).toMatch(/^key = "\[\*{3} [\w ]+\]"$/);
  expect(maskKeyShapes('postgres://app:hunter2@db/app')).toBe('postgres://app:[*** password]@db/app');
  const pem = (body: string) =>
    ['BEGIN', 'END'].map((edge) => `-----${edge} RSA PRIVATE KEY-----`).join(`\n${body}\n${body}\n`);
  expect(maskKeyShapes(pem(random))).toBe(pem('[*** private key]'));
  const harmless = `npm_config_local_prefix_for_v2 task-${random} ssh://git@host http://host:80/@me x://$user:$password@host`;
  expect(maskKeyShapes(harmless)).toBe(harmless);
});

const shown = (...args: Parameters<typeof markdown>) => html`${markdown(...args)}`.source.replace(/<[^>]*>/g, '');

test.for([
  'Pass *args and **kwargs, as in f(*args, **kwargs) or g(**kwargs)',
  'src/**/*.js',
  'Match **/*.js, **/*.ts and src/*/test/*.py',
  'Skip **/node_modules/** and dist/** or (lib/*), *.md, test_*.py and */*.c',
  String.raw`C:\Users\_me\.config\*.txt, \\server\share\(old)\ and D:\*\*.log`,
  String.raw`..\src\__tests__\a.js, node_modules\.bin and %APPDATA%\.x`,
])('%s keeps its characters', (text) => {
  expect(shown(text)).toBe(text);
  expect(shown(`\`${text}\``)).toBe(text);
  expect(shown(`**So ${text} it is**`)).toBe(`So ${text} it is`);
});

test('emphasis and escapes beside them still work', () => {
  expect(shown(String.raw`**src/** **/api/users** **.env** **a**/**b** *so*. **src/*.js** snake\_case 1\.`)).toBe(
    'src/ /api/users .env a/b so. src/*.js snake_case 1.',
  );
});

test('a block runs from the right if its words do, whatever it begins with', () => {
  const source = (text: string) => html`${markdown(text)}`.source;
  expect(source('## Redis أفضل هنا\n\n- `flock` מונע חפיפה\n\n- עוד שירות')).toMatch(/<h4 dir="rtl">.*<ul dir="rtl">/s);
  expect(source('שלום is the word that the test expects')).not.toContain('rtl');
});

test.for([
  ['## Consensus\nc\n## Divergence\n### Recommendation of B\nd\n## Recommendation\nr', 'rcd'],
  ['# Title\np\n## Konsens\nc\n## Divergenz\n### Recommendation\nd\n## 3. **Empfehlung**\nr\n## Quellen\nq', 'prcdq'],
  ['## الإجماع\nc\n## التوصية\nr', 'rc'],
  ['## Consensus\nc\n## Divergence\n### Recommendation\nd\n### Other\no', 'cdo'],
  ['## Consensus\nc\n## Recommendation of B\nd', 'cd'],
  ['## Divergence\nc\n## Recommendation\nd\n## Final recommendation\nr', 'cdr'],
  ['## Yksimielisyys\nc\n## Erimielisyys\nd\n## Suositus\nr', 'cdr'],
  ['## Consensus\nc\n```\n## Recommendation\n```\nd', 'cd'],
])('only the real recommendation is moved: %j', ([text, order]) => {
  const { source } = html`${markdown(text, String, recommendationFirst)}`;
  expect(source.match(/(?<=<p>)\w/g).join('')).toBe(order);
});

test.for([
  'diff --git a/a b/a\nindex 1..2 100644\n--- a/a\n+++ b/a\n@@ -1,3 +1,3 @@\n x\n\n-old\n+new\n\\ No newline at end of file',
  '\x1b[1mdiff --git a/a b/a\x1b[m\r\n\x1b[36m@@ -1 +1 @@\x1b[m\r\n[-old-]{+new+}',
  '--- a\t2024\n+++ b\t2024\n@@ -0,0 +1 @@\n+new',
  'diff --git a/a b/a\nnew file mode 100644\nGIT binary patch\nliteral 3\nKcmZQzWC8#H2LJ>B\n\nliteral 0\nHcmV?d00001',
])('a diff is taken out of the words around it: %j', (diff) => {
  expect(withoutDiffs(`Is it safe?\n${diff}\nAnd fast?\n- Say why.`)).toEqual({
    words: 'Is it safe?\nAnd fast?\n- Say why.',
    hasDiff: true,
  });
  expect(withoutDiffs('diff the two\n---\n- a\n+ b').hasDiff).toBe(false);
});
