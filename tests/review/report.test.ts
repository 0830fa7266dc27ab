import { Chalk } from 'chalk';
import fc from 'fast-check';
import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { REVIEW_FORMATS } from '../../src/kinds/review/options';
import { renderReport } from '../../src/kinds/review/report';
import { failure } from '../structured/scripted-context';
import { findingOf, jobOf, sarifErrors, specOf } from './support';

const render = (format, result = {}, options = {}) =>
  renderReport(
    jobOf(specOf({ failOn: 'high' })),
    { status: 'ok', answer: 'Scripted.', error: null, findings: [], skipped: [], ...result } as never,
    { format, ...options },
  );

const TYPICAL = {
  findings: [
    findingOf({ suggestion: 'Use `<`:\n```js\nif (a < b) {}\n```', seats: ['a', 'b'] }),
    findingOf({ severity: 'low', title: 'Guess', file: 'src/none.js', quote: 'invented', located: false }),
  ],
  skipped: [{ file: 'yarn.lock', reason: 'lockfile' }],
};

describe('a typical review', () => {
  test('as text', () => {
    expect(render('text', TYPICAL)).toMatchInlineSnapshot(`
      "Review of the staged change

        Scripted.

      1. HIGH Off by one
        src/a.js:3  found by a, b; id b52ce97952

          1 | line 1;
          2 | line 2;
        > 3 | line 3;
          4 | line 4;
          5 | line 5;

        It reads past the end.

        Suggestion: Use \`<\`:
        \`\`\`js
        if (a < b) {}
        \`\`\`

      Unlocated: this code was not found in the reviewed version

      2. LOW Guess
        src/none.js:3  found by a; id bdcf2abf61

        > | invented

        It reads past the end.

      Skipped
        yarn.lock (lockfile)

      2 findings (1 high, 1 low). The gate fails: 1 at or above high.
      "
    `);
  });

  test('as Markdown', () => {
    expect(render('markdown', TYPICAL)).toMatchInlineSnapshot(`
      "## Review of the staged change

      **2 findings (1 high, 1 low). The gate fails: 1 at or above high.**

      Scripted.

      ### High: Off by one

      In \`src/a.js:3\`, found by \`a\`, \`b\`; id \`b52ce97952\`

      \`\`\`
        1 | line 1;
        2 | line 2;
      > 3 | line 3;
        4 | line 4;
        5 | line 5;
      \`\`\`

      It reads past the end.

      **Suggestion**

      Use \`<\`:

      \`\`\`
      if (a < b) {}
      \`\`\`

      ### Unlocated

      This code was not found in the reviewed version.

      #### Low: Guess

      In \`src/none.js:3\`, found by \`a\`; id \`bdcf2abf61\`

      \`\`\`
      > | invented
      \`\`\`

      It reads past the end.

      ### Skipped: 1 file

      - \`yarn.lock\`: lockfile
      "
    `);
  });

  test('as annotations, of which only a located one has a line', () => {
    const [located, unlocated] = render('github', TYPICAL).split('\n');
    expect(located).toMatch(/^::error file=src\/a\.js,line=3,endLine=3,title=high%3A Off by one::.*past the end/);
    expect(unlocated).toMatch(/^::notice title=low%2C unlocated%3A Guess::.*src\/none\.js:3/);
    const aboutRemovedCode = render('github', { findings: [findingOf({ located: false })] });
    expect(aboutRemovedCode).toMatch(/^::error file=src\/a\.js,title=/);
  });

  test('as SARIF, checked by a schema that can fail', () => {
    const log = JSON.parse(render('sarif', TYPICAL));
    const [located, unlocated] = log.runs[0].results.map(({ locations }) => locations[0].physicalLocation);
    expect(located).toMatchObject({ artifactLocation: { uri: 'src/a.js' }, region: { startLine: 3 } });
    // GitHub refuses a result without a line.
    expect(unlocated).toMatchObject({ artifactLocation: { uri: 'src/a.js' }, region: { startLine: 1 } });
    expect(sarifErrors(log)).toEqual([]);
    located.region.startLine = 0;
    expect(sarifErrors(log)).not.toEqual([]);
  });

  test('on a terminal, coloured and wrapped', () => {
    const text = render('text', { answer: 'word '.repeat(40) }, { paint: new Chalk({ level: 1 }), width: 40 });
    expect(text).toContain('\x1b[32mNo findings.');
    expect(text.split('\n').filter((line) => line.length > 40)).toEqual([]);
  });
});

test.each(REVIEW_FORMATS)('in %s, only a whole review looks clean', (format) => {
  expect(render(format)).toMatch(/No findings|^\[\]\n$|"diagnostics": \[\]/);
  for (const status of ['partial', 'failed', 'timeout', 'cancelled', 'running']) {
    const report = render(format, { status, error: failure('auth') });
    expect(report).not.toContain('No findings');
    expect(report).toContain('does not clear the change');
    if (format === 'github') expect(report).toMatch(/^::error /);
    if (format !== 'sarif') continue;
    const log = JSON.parse(report);
    expect([log.runs[0].invocations[0].executionSuccessful, log.runs[0].results]).toEqual([false, undefined]);
    expect(sarifErrors(log)).toEqual([]);
  }
});

describe("a model's text stays text", () => {
  const ATTACKS = [
    ...['<img src=x>', '<!--', '![a](http://x.test/a)', '[a]: http://x.test', 'www.x.test', 'a@x.test', '@octocat'],
    ...[
      '&#64;octocat',
      '#12',
      '\n# h',
      '\n===',
      '\n---',
      '\na|b\n-|-',
      '\n> q',
      '\n- l',
      '\n1. l',
      '\n~~~\n',
      '\n    i',
    ],
    ...[
      '\n::error::x',
      '\r::stop-commands::x',
      '##[error]x',
      '%0A',
      ',line=9::',
      '\x1b[2J',
      '\x9b2J',
      '\u202e',
      '\u2028',
    ],
    ...['`', '``', '\n```\n', '\\', '\n', ' ', 'x', '*', '{0}'],
  ];
  const hostile = fc.array(fc.constantFrom(...ATTACKS), { minLength: 1, maxLength: 8 }).map((all) => all.join(''));
  const resultWith = (text: string) => ({
    status: 'partial',
    answer: text,
    error: { code: 'auth', message: text, hint: text },
    skipped: [{ file: text, reason: text }],
    findings: [true, false].map((located) =>
      findingOf({ title: text, explanation: text, suggestion: text, file: `f${text}`, quote: text, located }),
    ),
  });
  const always = (format: string, check: (report: string) => void) =>
    fc.assert(
      fc.property(hostile, (text) => {
        const report = render(format, resultWith(text));
        expect(report).not.toMatch(/[^\P{Cc}\n\t]|[\u202e\u2028]/u);
        check(report);
      }),
      { seed: 6, numRuns: 250, examples: ATTACKS.map((attack) => [attack]) },
    );

  /** What a reader would see as more than words and code. */
  function liveParts(markdown: string) {
    const html = (marked.parse(markdown) as string).replace(/<code[^>]*>[^<]*<\/code>|<strong>Suggestion/g, '');
    return html.match(/<(?!\/|p>|pre>|br>)[^ >]+|(?:@|&#64;|(?<!&)#)\w+/g) ?? [];
  }

  test('in Markdown', () => {
    const ours = liveParts(render('markdown', resultWith('x')));
    always('markdown', (report) => expect(liveParts(report)).toEqual(ours));
    for (const attack of ATTACKS.slice(0, 3)) expect(liveParts(attack)).not.toEqual([]);
    expect(liveParts('@octocat #12\n\na|b\n-|-')).toEqual(expect.arrayContaining(['@octocat', '#12', '<table']));
  });

  test('in annotations', () => {
    always('github', (report) => {
      const shapes = report.split('\n').map((line) => /^::(\w+) (.*?)::/.exec(line)?.[2].replace(/=[^,]*/g, ''));
      expect(shapes).toEqual(['title', 'file,line,endLine,title', 'title', 'title', undefined, undefined]);
      expect(report).not.toContain('##[');
    });
  });

  test('in SARIF', () => {
    always('sarif', (report) => {
      expect(sarifErrors(JSON.parse(report))).toEqual([]);
      expect(report).not.toContain('##[');
    });
  });

  test('in a terminal, where only our lines start in the first column', () => {
    always('text', (report) => expect(report.match(/^\S/gm)?.join('')).toBe('R1U2ST'));
  });
});

describe('who said what', () => {
  const account = (seat, severity) => ({ seat, severity, title: 'Off by one', explanation: '', suggestion: null });
  const shown = (format, finding) => render(format, { findings: [findingOf(finding)] });

  test.each(REVIEW_FORMATS)('%s shows ratings that differ, a milder verdict and a verdict on oneself', (format) => {
    const rated = (severity) => ({ seats: ['a', 'b'], accounts: [account('a', 'high'), account('b', severity)] });
    expect(shown(format, rated('low'))).toContain('rated high by a, low by b');
    expect(shown(format, rated('high'))).not.toContain('rated high');
    const confirmed = { verdict: 'confirmed', verifiedBy: 'c' };
    expect(shown(format, { ...confirmed, milder: 'low' })).toContain('confirmed by c, which would rate it only low');
    expect(shown(format, { ...confirmed, selfVerified: true })).toContain('confirmed by c (its own finding)');
    expect(shown(format, confirmed)).not.toContain('its own finding');
  });

  test.each(['text', 'markdown'])('%s shows that a seat refuted its own finding', (format) => {
    expect(shown(format, { verdict: 'refuted', verifiedBy: 'a', reason: 'Guarded.' })).toContain(
      'refuted by a (its own finding): Guarded.',
    );
  });
});
