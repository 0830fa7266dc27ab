import { expect, test } from 'vitest';
import { mergeFindings } from '../../src/review/findings/merge';
import { findingOf } from './support';

const QUERY = 'const user = db.query("SELECT * FROM users WHERE id = " + id)[0].name;';
const LOOP = 'for (let i = 0; i <= items.length; i++) total += items[i].price;';

/** Scripted accounts of the faults on two lines. Those in one list are the same fault. */
const FAULTS: [quote: string, accounts: [title: string, explanation: string][]][] = [
  [
    QUERY,
    [
      ['SQL injection in user lookup', 'The id is concatenated into the SQL string, so a caller can inject SQL.'],
      ['Unsanitized id allows SQL injection', 'An attacker who controls id can run any statement.'],
      ['Query is vulnerable to injection', 'Concatenating id lets SQL through. Use a parameterized query.'],
    ],
  ],
  [
    QUERY,
    [
      ['Crash in user lookup when no row matches', 'With an empty result, [0] is undefined and reading name throws.'],
      ['Empty result throws a TypeError', 'If no row matches the id, the lookup crashes on undefined.'],
    ],
  ],
  [QUERY, [['Missing await in user lookup', 'db.query returns a promise, so the result is never a list of rows.']]],
  [QUERY, [['Missing authorization check', 'Any caller can look up the name of any user by id.']]],
  [
    LOOP,
    [
      ['Off-by-one in loop bound', 'The loop runs once too often and reads past the end of items.'],
      ['Loop reads past the end of the array', 'The condition is off by one, so items[items.length] is read.'],
    ],
  ],
  [LOOP, [['Floating-point drift in the loop', 'Adding prices as floats loses cents over a long array.']]],
  [LOOP, [['Quantity is ignored', 'The loop adds each price once, so the total is too low.']]],
];

const ACCOUNTS = FAULTS.flatMap(([quote, accounts], fault) =>
  accounts.map(([title, explanation]) => ({ fault, quote, title, explanation })),
);
const PAIRS = ACCOUNTS.flatMap((a, index) => ACCOUNTS.slice(index + 1).map((b) => [a, b]));

const merged = (a, b) => mergeFindings([findingOf(a), findingOf({ seats: ['b'], ...b })], ['a', 'b']);

test('two accounts of one fault merge, and two faults on one line do not', () => {
  const wrong = PAIRS.filter(([a, b]) => a.quote === b.quote && (merged(a, b).length === 1) !== (a.fault === b.fault));
  expect(wrong.map(([a, b]) => [a.title, b.title])).toEqual([]);
});

test('a merged finding has the worst severity, a checked place, every seat and every title', () => {
  const findings = merged(
    { severity: 'low', suggestion: 'Use <.' },
    { severity: 'critical', title: 'Loop is off by one', line: 2, endLine: 4, quote: 'invented', located: false },
  );
  expect(findings).toMatchObject([
    { severity: 'critical', seats: ['a', 'b'], line: 3, quote: 'line 3;', located: true, suggestion: 'Use <.' },
  ]);
  expect(findings[0].explanation).toContain('As a put it: Off by one');
});

test('the same words stay apart on other lines, in other files, and from one seat', () => {
  expect(merged({}, {})).toHaveLength(1);
  expect(merged({}, { line: 4, endLine: 4 })).toHaveLength(2);
  expect(merged({}, { file: 'src/b.js' })).toHaveLength(2);
  expect(merged({}, { seats: ['a'], explanation: 'It also starts at 1.' })).toHaveLength(2);
});
