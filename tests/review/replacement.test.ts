import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createLocator } from '../../src/kinds/review/findings/locate';
import { mergeFindings } from '../../src/kinds/review/findings/merge';
import { renderReport } from '../../src/kinds/review/report';
import { claimOf, findingOf, jobOf, numberedLines, specOf } from './support';

const jobOn = (text) =>
  jobOf(
    specOf({
      snapshots: [{ path: 'src/a.js', whole: true, stretches: [{ start: 1, text }], shown: [{ line: 1, endLine: 8 }] }],
    }),
  );
const JOB = jobOn(numberedLines(9).trimEnd());
const on = (line, endLine, replacement, more = {}) => ({ line, endLine, quote: `line ${line};`, replacement, ...more });

/** Each claim is another seat's, and has words of its own unless it brings some. */
async function merged(...claims) {
  const seats = ['a', 'b', 'c'];
  const findings = claims.map(async (claim, at) => ({
    ...(await createLocator(JOB)(claimOf({ title: ['Race', 'Leak', 'Typo'][at], explanation: '', ...claim }))),
    seats: [seats[at]],
  }));
  return mergeFindings(await Promise.all(findings), seats);
}

describe('merging', () => {
  test.each([
    ['on the same lines', on(3, 3, 'f(a, b);'), on(3, 3, 'f(a,b);')],
    ['within a wider span', on(2, 4, 'line 2;\nf();\nline 4;'), on(3, 3, 'f();')],
    ['on crossing spans', on(2, 3, 'line 2;\nf();'), on(3, 4, 'f();\nline 4;')],
    ['added between neighbours', on(2, 2, 'line 2;\nf();'), on(3, 3, 'f();\nline 3;')],
  ])('the same code %s is one fault', async (_name, a, b) => {
    for (const findings of [await merged(a, b), await merged(b, a)]) {
      expect(findings).toMatchObject([{ seats: ['a', 'b'] }]);
      expect(findings[0]).not.toHaveProperty('replaced');
    }
  });

  test.each([
    ['other code', on(3, 3, 'f();'), on(3, 3, 'g();')],
    ['the same text for more lines', on(3, 3, 'f();'), on(3, 4, 'f();')],
    ['the same text for the next line', on(3, 3, 'f();'), on(4, 4, 'f();')],
    ['no change at all', on(3, 3, 'line 3;'), on(3, 3, 'line 3;')],
    ['two changes of layout', on(3, 3, 'line  3;'), on(3, 3, '  line 3;')],
  ])('%s is not', async (_name, a, b) => {
    expect(await merged(a, b)).toHaveLength(2);
  });

  test('a third seat joins by the words of either', async () => {
    const findings = await merged(on(3, 3, 'f();'), on(3, 3, 'f();'), on(3, 3, null, { title: 'Leak' }));
    expect(findings).toMatchObject([{ seats: ['a', 'b', 'c'] }]);
  });

  test("a lesser seat's replacement is kept, on its own lines", async () => {
    expect(await merged(on(2, 4, null), on(3, 3, 'f();', { title: 'Race', severity: 'low' }))).toMatchObject([
      { severity: 'high', line: 3, endLine: 3, quote: 'line 3;', replacement: 'f();' },
    ]);
  });
});

describe('indentation', () => {
  async function fitted(old, replacement) {
    const claim = claimOf({ line: 1, endLine: old.split('\n').length, quote: old.trim(), replacement });
    return (await createLocator(jobOn(old))(claim)).replacement;
  }

  test('comes back when it is dropped from the first line or from all', async () => {
    const bodies = [['pay()'], ['check()', 'pay()'], ['if ok:', '>pay()'], ['if (ok) {', '>pay();', '}']];
    const body = fc.constantFrom(...bodies);
    const [unit, ending] = [fc.constantFrom('\t', '  ', '    '), fc.constantFrom('\n', '\r\n')];
    const slips = fc.constantFrom('none', 'first', 'all');
    await fc.assert(
      fc.asyncProperty(body, body, unit, fc.nat(3), slips, ending, async (before, after, step, depth, slip, end) => {
        const at = (level, lines) => lines.map((line) => step.repeat(level) + line.replace('>', step));
        const given = at(slip === 'all' ? 0 : depth, after).join(end);
        const old = at(depth, before).join('\n').replace('pay', 'charge');
        expect(await fitted(old, slip === 'first' ? given.trimStart() : given)).toBe(at(depth, after).join('\n'));
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test.each([
    ['spaces become tabs', '\t\tcharge()', '    if ok:\n      pay()', '\t\tif ok:\n\t\t\tpay()'],
    ['tabs become spaces', '    charge()', '\tif ok:\n\t\tpay()', '    if ok:\n        pay()'],
    ['a miscount is put right', '        charge()', '    pay()', '        pay()'],
    ['flat lines take the old places', '  if a:\n    charge()', 'if b:\npay()', '  if b:\n    pay()'],
    ['a span may leave its block', '    charge();\n  }', 'pay();\n  }', '    pay();\n  }'],
    ['a new first line may be deeper', '  }\n  done();', '    pay();\n  }\n  done();', '    pay();\n  }\n  done();'],
    ['blank lines stay blank', '  charge()', 'check()\n\npay()', '  check()\n\n  pay()'],
    ['a fix of the indentation stands', '        return total', '    return total', '    return total'],
    ['a flattened new block is not offered', '  charge()', 'if ok:\npay()', null],
    ['the old line without its indentation is not offered', '  charge()', 'charge()', null],
  ])('%s', async (_name, old, replacement, expected) => {
    expect(await fitted(old, replacement)).toBe(expected);
  });
});

describe('suggestions', () => {
  const render = (format, ...claims) => {
    const result = { status: 'ok', answer: '', error: null, findings: claims.map(findingOf), skipped: [] };
    return JSON.parse(renderReport(JOB, result as never, { format }));
  };
  const CLAIMS = [on(2, 3, 'worst();'), on(3, 4, 'lesser();'), on(4, 4, 'apart();')];
  const suggesting = ({ comments }) => comments.map(({ body }) => body.includes('```suggestion'));

  test('never overlap, and the lesser one is shown as plain code', () => {
    const [review, { diagnostics }] = [render('github-review', ...CLAIMS), render('rdjson', ...CLAIMS)];
    expect(suggesting(review)).toEqual([true, false, true]);
    expect(diagnostics.map(({ suggestions }) => suggestions?.[0].text)).toEqual(['worst();', undefined, 'apart();']);
    for (const text of [review.comments[1].body, diagnostics[1].message]) expect(text).toContain('\nlesser();\n```');
  });

  test('one that is already posted holds its lines, and one that cannot be posted does not', () => {
    expect(suggesting(render('github-review', on(3, 3, 'f();'), on(3, 3, 'g();', { state: 'open' })))).toEqual([false]);
    expect(suggesting(render('github-review', on(8, 9, 'f();'), on(8, 8, 'g();')))).toEqual([false, true]);
  });
});
