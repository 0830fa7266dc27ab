import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { linesWithoutData } from '../../src/kinds/review/change/inline-data';
import { openCheckout } from '../../src/kinds/review/checkout';
import { toDismissal } from '../../src/kinds/review/dismissals/dismissal';
import { REVIEW_SHAPE, SECOND_LOOK_SHAPE } from '../../src/kinds/review/findings/answer';
import { createLocator } from '../../src/kinds/review/findings/locate';
import { promptFor } from '../../src/kinds/review/prompt';
import { renderList } from '../../src/kinds/review/report/list';
import { buildReport } from '../../src/kinds/review/report/report';
import { seatNamed } from '../structured/scripted-context';
import { claimOf, createRepository, findingOf, jobOf, specOf, textOf } from './support';

const DATA = createHash('shake256', { outputLength: 3000 }).update('').digest('base64');
const WRAPPED = DATA.match(/.{76}/g);

test.each([
  ['a plot', `"image/png": "${DATA}\\n",`],
  ['a plot of an old notebook', `"image/png": "${WRAPPED.join('\\n')}",`],
  ['a data: URI', `url(data:font/woff;base64,${WRAPPED.join('&#10;')})`],
  ['a source map', `{"mappings":"${'AAAA,CAAC;'.repeat(300)}"}`],
  ['an SVG path', `<path d="${'M1.5 2L3,4-5z'.repeat(300)}"/>`],
])('%s is left out and named', (_name, line) => {
  const [shown] = linesWithoutData([line]);
  expect(shown).toMatch(/^.{0,40}\[[\d,]+ characters of inline data left out\].{0,5}$/);
});

test('minified code is not data, and a line of megabytes is no trouble', () => {
  const code = 'a1=b(c);'.repeat(1000);
  expect(linesWithoutData([code, DATA.repeat(2000)])).toEqual([code, '[8,000,000 characters of inline data left out]']);
});

test('findings on and after inline data are placed, and replace nothing with a placeholder', async () => {
  const repo = await createRepository();
  repo.write({ 'a.js': `load("${DATA}");\nconst b = \`\n${WRAPPED.join('\n')}\n\`;\nafter(1);\n` });
  const spec = await repo.prepare({ uncommitted: true });
  const [inLine, block] = textOf(spec).match(/\[.*\]/g);
  expect(textOf(spec).length).toBeLessThan(250);
  expect(textOf(spec)).toContain('56 +after(1);');
  expect(repo.warnings).toEqual(['Inline data, such as base64, is left out of a.js.']);
  const locate = createLocator(jobOf(spec));
  const placed = (claim) => {
    const findings = [claimOf({ file: 'a.js', line: 1, endLine: 1, ...claim })];
    return locate(REVIEW_SHAPE.reader({ findings }).value.claims[0]);
  };
  const quote = `load("${inLine}");`;
  for (const replacement of [`check("${inLine}");`, 'check("...");'])
    expect(await placed({ quote, replacement, suggestion: quote })).toMatchObject({
      located: true,
      line: 1,
      replacement: null,
      suggestion: 'load("…");',
    });
  expect(await placed({ quote: block })).toMatchObject({ located: true, line: 3 });
  expect(await placed({ quote: 'after(1);', replacement: 'after(2);' })).toMatchObject({
    line: 56,
    replacement: 'after(2);',
  });
});

test('a reviewer is told of the dismissals in its own files', () => {
  const dismissals = [toDismissal(findingOf(), 'Never empty'), toDismissal(findingOf({ file: 'b.js' }), 'Elsewhere')];
  const spec = specOf({ dismissals });
  const prompt = promptFor(spec, spec.parts[0], 1, seatNamed('a'), { root: '/', stale: false });
  expect(prompt).toContain('"title":"Off by one","quote":"line 3;","reason":"Never empty"');
  expect(prompt).not.toContain('Elsewhere');
  const again = { ...spec, earlier: { findings: [], unchanged: ['b.js'] } };
  expect(promptFor(again, spec.parts[0], 1, seatNamed('a'), { root: '/', stale: false })).toContain('Elsewhere');
});

test("the list shows a verifier's verdict and its milder rating", () => {
  const findings = [findingOf({ id: 'a', number: 1, verdict: 'confirmed', verifiedBy: 'b', milder: 'low' })];
  const result = { id: 'run', status: 'ok', answer: '', error: null, calls: [], warnings: [], findings };
  const paint = new Proxy({}, { get: () => String });
  expect(renderList(buildReport(jobOf(specOf()), result), { paint, openable: String })).toContain(
    'Off by one (confirmed, verifier: low)',
  );
});

test('the schema requires more than the reader does', () => {
  expect(SECOND_LOOK_SHAPE.schema.required).toEqual(['summary', 'reviewed', 'findings', 'earlier']);
  expect(SECOND_LOOK_SHAPE.reader({ findings: [] })).toMatchObject({ value: { reviewed: true, earlier: [] } });
});

test('a plain review warns of nothing but an untracked file that it leaves out', async () => {
  const repo = await createRepository();
  repo.git('checkout', '-qb', 'work');
  repo.commit({ 'a.js': 'a();\n' });
  await repo.prepare({});
  expect(repo.warnings).toEqual([]);
  repo.write({ 'new.js': 'b();\n' });
  await repo.prepare({});
  expect(repo.warnings).toEqual([expect.stringMatching(/--base main --uncommitted takes in: new\.js/)]);
});

test('in a sparse partial clone, reviewers read what is staged', async () => {
  const repo = await createRepository();
  repo.commit({ 'in/a.js': 'old();\n', 'out/b.js': 'far();\n', 'out/REVIEW.md': 'Rules.\n' });
  repo.git('config', 'uploadpack.allowFilter', 'true');
  const cwd = join(repo.root, 'clone');
  repo.git('clone', '-q', '--sparse', '--filter=blob:none', `file://${repo.repo}`, cwd);
  repo.git('-C', cwd, 'sparse-checkout', 'set', 'in');
  repo.put(cwd, { 'in/a.js': 'staged();\n' });
  repo.git('-C', cwd, 'add', 'in');
  repo.put(cwd, { 'in/a.js': 'unstaged();\n' });
  const spec = await repo.prepare({ staged: true }, { cwd });
  const checkout = await openCheckout(jobOf(spec), { signal: new AbortController().signal, warn: expect.unreachable });
  try {
    expect(readFileSync(join(checkout.root, 'in/a.js'), 'utf8')).toBe('staged();\n');
  } finally {
    checkout.close();
  }
});

test('a version that cannot be copied is not reviewed against other files', async () => {
  const repo = await createRepository();
  repo.commit({ 'a.js': 'old();\n' });
  repo.commit({ 'a.js': 'now();\n' });
  const spec = await repo.prepare({ commit: 'HEAD' });
  const job = jobOf({ ...spec, version: { kind: 'commit', id: '1'.repeat(40) } });
  const context = { signal: new AbortController().signal, warn: expect.unreachable };
  await expect(openCheckout(job, context)).rejects.toThrow('could not be copied');
});

test.each([
  ['I could not review the change because the tools failed.', true],
  ['I’m sorry, but I can’t access the diff.', true],
  ['Unable to review this change: it is too long.', true],
  ['I could not run the tests. The change is sound.', false],
  ['I could not read the code that calls it. The change is sound.', false],
  ['I cannot open the code, so I reviewed the diff alone.', false],
  ['Guests cannot read the diff.', false],
])('the summary "%s" gives up: %s', (summary, givesUp) => {
  const { value } = REVIEW_SHAPE.reader({ summary, reviewed: true, findings: [] });
  expect(REVIEW_SHAPE.gaveUp(value) !== null).toBe(givesUp);
});
