import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskKeyShapes } from '../../src/core/key-shapes';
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
