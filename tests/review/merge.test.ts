import { describe, expect, test } from 'vitest';
import { mergeFindings } from '../../src/kinds/review/findings/merge';
import { isSameFault } from '../../src/kinds/review/findings/same-problem';
import { findingOf } from './support';

const QUERY = 'const user = db.query("SELECT * FROM users WHERE id = " + id)[0].name;';
const LOOP = 'for (let i = 0; i <= items.length; i++) total += items[i].price;';
const SUM = 'export const sum = (a, b) => a - b;';
const FILE = 'res.send(fs.readFileSync(path.join(root, req.query.name)));';
const LOGIN = 'if (md5(password) == user.hash) console.log("login", user.name, password);';

/** Scripted accounts of the faults on a few lines. Those in one list are the same fault. */
const FAULTS: [quote: string, accounts: [title: string, explanation: string][]][] = [
  [
    QUERY,
    [
      ['SQL injection in user lookup', 'The id is concatenated into the SQL string, so a caller can inject SQL.'],
      ['Unsanitized id allows SQL injection', 'An attacker who controls id can run any statement.'],
      ['Query is vulnerable to injection', 'Concatenating id lets SQL through. Use a parameterized query.'],
      ['SQL injection', 'id goes into the statement unescaped.'],
      ['User input concatenated into SQL', 'An attacker who controls id can inject SQL into the statement.'],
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
  [
    SUM,
    [
      ['sum subtracts instead of adding', 'It returns a - b, so sum(2, 3) gives -1 and not 5.'],
      ['Wrong operator in sum', 'The function uses subtraction where addition is meant, and returns a - b.'],
      ['sum() returns the difference', 'It subtracts b from a instead of adding them.'],
    ],
  ],
  [SUM, [['No type check in sum', 'Strings are coerced without notice, and undefined gives NaN.']]],
  [SUM, [['sum has no test', 'Nothing in the test folder imports the function.']]],
  [
    FILE,
    [
      ['Path traversal', 'A name with ../ leaves root, so an attacker can read any file on the server.'],
      ['Arbitrary file read', 'The name is not validated: ../ segments let an attacker read files outside root.'],
      ['Directory traversal through the name parameter', 'An attacker can pass ../../etc/passwd and read that file.'],
    ],
  ],
  [
    FILE,
    [
      ['Synchronous read blocks the event loop', 'Every other request waits while the file is read.'],
      ['Blocking I/O in a request handler', 'readFileSync stalls the event loop for all requests.'],
    ],
  ],
  [
    FILE,
    [['Missing file crashes the request', 'If the file does not exist, ENOENT is thrown and nothing catches it.']],
  ],
  [FILE, [['Whole file is held in memory', 'A large file is read at once, so an attacker can exhaust the server.']]],
  [
    LOGIN,
    [
      ['Password is written to the log', 'Anyone who can read the logs sees the plaintext password.'],
      ['Credentials leak', 'The plaintext password is logged, and anyone with the logs can read it.'],
    ],
  ],
  [
    LOGIN,
    [
      ['Weak password hash', 'MD5 is fast and unsalted, so leaked hashes are cracked quickly. Use bcrypt.'],
      ['MD5 used for passwords', 'It is a weak, unsalted hash that can be cracked. Use bcrypt or argon2.'],
    ],
  ],
  [LOGIN, [['Comparison is not constant-time', 'An attacker can time == to learn the password hash.']]],
];

const ACCOUNTS = FAULTS.flatMap(([quote, accounts], fault) =>
  accounts.map(([title, explanation]) => ({ fault, quote, title, explanation })),
);
const PAIRS = ACCOUNTS.flatMap((a, index) => ACCOUNTS.slice(index + 1).map((b) => [a, b]));

const merged = (a, b) => mergeFindings([findingOf(a), findingOf({ seats: ['b'], ...b })], ['a', 'b']);

const pairsOn = (sameFault) => PAIRS.filter(([a, b]) => a.quote === b.quote && (a.fault === b.fault) === sameFault);
const titlesOf = (pairs) => pairs.map(([a, b]) => `${a.title} | ${b.title}`);

test('two faults on one line stay apart, even with one explanation', () => {
  expect(titlesOf(pairsOn(false).filter(([a, b]) => merged(a, b).length === 1))).toEqual([]);
  expect(merged({ title: 'Race' }, { title: 'Leak' })).toHaveLength(2);
});

test('most pairs of brief accounts of one fault merge by their words', () => {
  const pairs = pairsOn(true);
  expect(pairs.filter(([a, b]) => merged(a, b).length === 1).length / pairs.length).toBeGreaterThan(0.7);
});

test('every pair of accounts of one fault merges when they give the same fix', () => {
  const withFix = (account) => ({ ...account, replacement: 'mended();' });
  expect(titlesOf(pairsOn(true).filter(([a, b]) => merged(withFix(a), withFix(b)).length === 2))).toEqual([]);
});

describe('under one title', () => {
  const EMPTY = 'An empty string gives a confusing message.';
  const INJECTION = 'Any visitor can inject SQL and drop every table.';
  const under = (title, ...explanations) => explanations.map((explanation) => ({ title, explanation, quote: QUERY }));

  test.each([
    [true, EMPTY, EMPTY],
    [true, EMPTY, 'The message is confusing if the string is empty.'],
    [true, EMPTY, ''],
    [false, EMPTY, INJECTION],
    [false, `The name is unchecked. ${EMPTY}`, `The name is unchecked. ${INJECTION}`],
  ])('the same fault is %s of "%s" and "%s"', (expected, ...explanations) => {
    for (const title of ['Unchecked name', 'Lookup trusts its caller']) {
      const [a, b] = under(title, ...explanations);
      expect([isSameFault(a, b), isSameFault(b, a)]).toEqual([expected, expected]);
    }
  });

  test.each([
    ['Unchecked name', 'Name is unchecked'],
    ['Missing validation', 'Missing input validation'],
  ])('"%s" is no more telling as "%s"', (title, reworded) => {
    expect(isSameFault(under(title, EMPTY)[0], under(reworded, INJECTION)[0])).toBe(false);
  });

  test('seats merge on a title that names the fault, and not on a vague one', () => {
    expect(merged(...under('SQL injection', 'id goes in unescaped.', INJECTION))).toHaveLength(1);
    expect(merged(...under('Missing validation', EMPTY, INJECTION))).toHaveLength(2);
  });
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
  expect(merged({ title: 'Stale cache' }, { title: 'Stale  cache.', explanation: 'None.' })).toHaveLength(1);
  expect(merged({}, { line: 4, endLine: 4 })).toHaveLength(2);
  expect(merged({}, { file: 'src/b.js' })).toHaveLength(2);
  expect(merged({}, { seats: ['a'], explanation: 'It also starts at 1.' })).toHaveLength(2);
});
