import { readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { REVIEW_FORMATS } from '../../src/kinds/review/options';
import { fakeWorld, json } from '../support/fake';
import { reviewWorld, SIGN, WRONG_SUM } from './command';
import { numberedLines } from './support';

const REWORDED = {
  ...SIGN,
  title: 'sum() returns the difference',
  explanation: 'It subtracts b from a instead of adding them.',
};
const OTHER_FAULT = { ...SIGN, title: 'No type check in sum', explanation: 'Strings are coerced without notice.' };
const GATED = ['--uncommitted', '--fail-on', 'high'];

test.concurrent('rules come from the base, for the changed folders, beside the claims of the author', async () => {
  const world = await reviewWorld();
  symlinkSync('../docs/rules.md', join(world.repo, 'src/CLAUDE.md'));
  world.put(world.root, { intent: 'THE-INTENT', outside: 'OUTSIDE' });
  symlinkSync('../../outside', join(world.repo, 'src/REVIEW.md'));
  world.commit({
    'REVIEW.md': `TOP-RULE ${'x'.repeat(90_000)}`,
    'AGENTS.md': 'SECOND-CHOICE',
    'docs/rules.md': 'SRC-RULE',
    'lib/REVIEW.md': 'LIB-RULE',
  });
  world.commit({ ...WRONG_SUM, 'src/AGENTS.md': 'OWN-RULE' }, 'THE-MESSAGE');
  const asked = ['--base', 'HEAD~1', '--exclude', '*.md', '--intent', '../intent'];
  const { prompts, warnings } = await world.review(...asked);
  expect(prompts[0].match(/[A-Z]+-[A-Z]+|OUTSIDE/g)).toEqual(['TOP-RULE', 'SRC-RULE', 'THE-INTENT', 'THE-MESSAGE']);
  expect([prompts[0].length < 40_000, warnings]).toEqual([true, [expect.stringContaining('of REVIEW.md')]]);
  expect((await world.review(...asked, '--no-rules')).prompts[0]).not.toContain('-RULE');
});

describe.concurrent('verifying', () => {
  async function found() {
    const world = await reviewWorld();
    world.write(WRONG_SUM);
    world.finds('a', SIGN);
    return { world, id: (await world.review(...GATED)).findings[0].id };
  }

  test.for([
    [{ verdict: 'refuted', file: 'README.md', quote: '# sample' }, 'refuted', 0],
    [{ verdict: 'refuted', file: 'src/sum.js', quote: '# sample' }, 'unsure', 3],
    [{ verdict: 'refuted', file: 'src/sum.js', quote: ';' }, 'unsure', 3],
    [{ verdict: 'refuted', file: 'README.md', quote: '# sample', id: 'another' }, 'unsure', 3],
    [{ verdict: 'Confirmed' }, 'confirmed', 3],
  ])('%j by the other seat gives %s', async ([ruling, verdict, code]) => {
    const { world, id } = await found();
    world.rules('b', { id, reason: 'Scripted.', ...ruling });
    const result = await world.review(...GATED, '--agents', 'a,b', '--verify');
    expect(result).toMatchObject({ code, findings: [{ id, verdict }], calls: [{}, {}, { seat: 'b', step: 'verify' }] });
  });

  test('a verifier that fails clears nothing, and a retry pays only for it', async () => {
    const { world, id } = await found();
    const failed = await world.review(...GATED, '--verify-with', 'b', '--min-seats', '2');
    expect(failed).toMatchObject({ code: 4, findings: [{ verdict: 'unsure' }] });
    world.rules('b', { id, verdict: 'confirmed', reason: 'Scripted.' });
    const retried = await json(world, ['runs', 'retry', failed.id]);
    expect([retried.code, retried.calls.map(({ step }) => step)]).toEqual([3, ['review', 'verify', 'verify']]);
  });

  test('--min-seats counts seats, and a seat that confirms itself is one', async () => {
    const { world, id } = await found();
    world.rules('a', { id, verdict: 'confirmed', reason: 'Scripted.' });
    expect((await world.review(...GATED, '--agents', 'a,b', '--min-seats', '2', '--verify-with', 'a')).code).toBe(0);
    expect((await world.review(...GATED, '--min-seats', '2')).code).toBe(2);
    world.finds('b', REWORDED);
    const both = await world.review(...GATED, '--agents', 'a,b', '--min-seats', '2');
    expect(both).toMatchObject({
      code: 3,
      findings: [{ accounts: [{ seat: 'a' }, { seat: 'b', explanation: REWORDED.explanation }] }],
    });
    for (const format of REVIEW_FORMATS)
      expect((await world.cli(['runs', 'show', both.id, '--format', format])).stdout, format).toContain(
        REWORDED.explanation,
      );
  });
});

describe.concurrent('dismissals', () => {
  test.for([[[]], [['--baseline', 'baseline.json']]])(
    'hold when lines move and words change, and hide no other fault %j',
    async ([where]) => {
      const world = await reviewWorld();
      world.write({ ...WRONG_SUM, '.gitignore': 'baseline.json' });
      world.finds('a', SIGN);
      const [{ id }] = (await world.review(...GATED)).findings;
      expect((await world.cli(['findings', 'dismiss', id.slice(0, 5), '--reason', 'Meant so', ...where])).code).toBe(0);
      expect((await world.cli(['findings', 'list', ...where])).stdout).toMatch(new RegExp(`^${id} .*\n  Meant so\n$`));
      world.write({ 'src/sum.js': `// moved\n${SIGN.quote}\n` });
      expect(await world.review(...GATED, ...where)).toMatchObject({
        code: 0,
        findings: [{ id, line: 2, dismissed: true }],
      });
      expect((await world.review(...GATED)).code).toBe(where.length ? 3 : 0);
      world.finds('a', { ...REWORDED, quote: '(a, b) => a - b' }, OTHER_FAULT);
      const later = await world.review(...GATED, ...where);
      expect([later.code, later.findings.map(({ dismissed }) => dismissed)]).toEqual([3, [true, false]]);
      expect((await world.cli(['runs', 'show', later.id])).stdout).toContain('Set aside: 1 dismissed.');
      await world.cli(['findings', 'restore', id, ...where]);
      expect((await world.review(...GATED, ...where)).findings[0].dismissed).toBe(false);
    },
  );

  test('cover one of two equal lines, and none is lost to another made at the same time', async () => {
    const world = await reviewWorld();
    world.write({ 'src/sum.js': `${SIGN.quote}\n`.repeat(5) });
    world.finds('a', ...[1, 2, 3, 4, 5].map((line) => ({ ...SIGN, line })));
    const { findings } = await world.review(...GATED);
    await Promise.all(
      findings.slice(1).map(({ id }) => world.cli(['findings', 'dismiss', id, '--reason', 'Meant so'])),
    );
    expect((await world.review(...GATED)).findings.map(({ dismissed }) => dismissed)).toEqual([
      false,
      true,
      true,
      true,
      true,
    ]);
  });

  test('a damaged baseline is named, and left as it is', async () => {
    const world = await reviewWorld();
    world.write({ 'baseline.json': '<<<<<<< HEAD\n{}' });
    expect((await world.review(...GATED, '--baseline', 'baseline.json')).error.message).toContain('merge conflict');
  });
});

describe.concurrent('a second look', () => {
  test('sends only what changed, carries the rest over, and lists what is gone', async () => {
    const world = await reviewWorld();
    world.write({
      ...WRONG_SUM,
      ...Object.fromEntries(Array.from({ length: 39 }, (_, n) => [`f${n}.js`, numberedLines(120, `f${n}`)])),
    });
    const inFile = { ...OTHER_FAULT, file: 'f1.js', line: 5, quote: 'f1 5;' };
    world.finds('a', SIGN, inFile);
    const first = await world.review(...GATED);
    const same = await world.review('-c', '--fail-on', 'high');
    expect(same).toMatchObject({
      code: 3,
      prompts: [],
      findings: first.findings.map(({ id }) => ({ id, state: 'open' })),
    });

    world.write({ 'src/sum.js': `// still wrong\n${SIGN.quote}\n` });
    world.finds('a', REWORDED, { ...OTHER_FAULT, severity: 'low' });
    const second = await world.review('-c');
    expect(second.prompts[0].length).toBeLessThan(first.prompts[0].length / 10);
    expect(second.findings).toMatchObject([
      ...first.findings.map(({ id }) => ({ id, state: 'open' })),
      { state: 'new' },
    ]);

    world.git('checkout', 'src/sum.js');
    expect(await world.review('-c')).toMatchObject({ prompts: [], findings: [{ file: 'f1.js' }], gone: [{}, {}] });
    for (const other of [['locking'], ['-m', 'b']])
      expect((await world.review('--run', first.id, ...other)).prompts[0].match(/^File:/gm)).toHaveLength(39);
  });

  test('clears nothing while its seat fails, and sends that file again', async () => {
    const world = await reviewWorld();
    world.write(WRONG_SUM);
    world.finds('a', SIGN);
    await world.review(...GATED);
    world.write({ 'src/sum.js': 'fixed();\n' });
    rmSync(join(world.root, 'a.review'));
    expect(await world.review('-c')).toMatchObject({ status: 'failed', findings: [{ state: 'open' }], gone: [] });
    world.finds('a');
    expect(await world.review('-c')).toMatchObject({ status: 'ok', findings: [], gone: [{ title: SIGN.title }] });
  });
});

test.concurrent('Markdown and the step summary fit, worst first, and say what is left out', async () => {
  const world = await reviewWorld();
  world.write({ 'long.js': numberedLines(400) });
  const severityOf = (n) => (n === 399 ? 'critical' : 'low');
  world.finds(
    'a',
    ...Array.from({ length: 400 }, (_, n) => ({
      ...{ severity: severityOf(n), title: `Fault ${n}`, file: 'long.js', line: n + 1, quote: `line ${n + 1};` },
      explanation: '誤り<'.repeat(n === 399 ? 50_000 : 300),
    })),
  );
  const summary = join(world.root, 'summary');
  await world.cli(['review', '--uncommitted', '--format', 'github'], { env: { GITHUB_STEP_SUMMARY: summary } });
  const [{ id }] = JSON.parse((await world.cli(['runs', '--json'])).stdout);
  const shown = async (format) => (await world.cli(['runs', 'show', id, '--format', format])).stdout;
  const comment = await shown('markdown');
  for (const report of [comment, readFileSync(summary, 'utf8')])
    expect(report).toMatch(
      /^[^#]*## Review[^#]*### Critical: Fault 399[\s\S]*Left out for lack of room:\*\* \d+ findings/,
    );
  const longest = Math.max(...JSON.parse(await shown('github-review')).comments.map(({ body }) => body.length));
  expect([comment.length < 65_536, longest < 65_536, statSync(summary).size < 2 ** 20]).toEqual([true, true, true]);
  const { results } = JSON.parse(await shown('sarif')).runs[0];
  expect(new Set(results.map((each) => each.partialFingerprints.primaryLocationLineHash)).size).toBe(400);
});

test.concurrent('a seat without credit gets no more parts, until a retry', async () => {
  const world = await fakeWorld(
    `read(); fs.existsSync('../credit') ? answer('{"findings":[]}') : fail('Credit balance is too low');`,
  );
  world.put(world.repo, { 'long.js': numberedLines(40_000) });
  const { id, calls } = await json(world, ['review', '--uncommitted', '--concurrency', '1']);
  world.put(world.root, { credit: '' });
  const retried = await json(world, ['runs', 'retry', id]);
  expect([calls.length, retried.status, retried.calls.length]).toEqual([1, 'ok', 5]);
});
