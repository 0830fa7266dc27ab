import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { maskedEvents } from '../../src/call/masked-events';
import { Redactor } from '../../src/core/redactor';
import { isWithheld } from '../../src/core/secrets';
import { oneLine } from '../../src/core/text';
import { redactorFor } from '../../src/secrets/redactor';

const KEY = 'sk/0123456789abcdefghijklmn';
const redactor = new Redactor([], { SOME_TOKEN: KEY });
afterEach(() => vi.unstubAllEnvs());

test.each([
  ['AUTH_URL', 'https://login.example.com', false],
  ['TOKEN_ENDPOINT', 'https://example.com/oauth2/token', false],
  ['PARTITION_KEY', 'customer_account_id', false],
  ['SORT_KEY', 'createdAtTimestamp', false],
  ['KEY_FILE', 'certs/server-2024.key', false],
  ['KEY_FILE', '{"private_key":"scripted"}', true],
  ['COSMOS_PRIMARY_KEY', KEY, true],
  ['AUTH_URL', 'https://me:word@example.com', true],
  ['SLACK_WEBHOOK_URL', 'https://example.com/a/b/c', true],
  ['MYSQL_PWD', 'correct horse battery', true],
  ['DB_PASSWORD', 'plum-tree7', true],
  ['OPENAI_API_KEY', 'not-needed', false],
  ['TOKEN_TTL', '30minutes', false],
  ['MAX_TOKEN', '10000000', false],
])('%s=%s is masked: %s', (name, value, isMasked) => {
  expect(new Redactor([], { [name]: value }).text(value)).toBe(isMasked ? '***' : value);
});

test('passwords and sessions are withheld, and the shell and desktop variables are not', () => {
  const secret = ['MYSQL_PWD', 'BW_SESSION', 'OP_SESSION_my', 'CI_JOB_JWT', 'CI_JOB_JWT_V2', 'AUTH_URL'];
  const plain = ['PWD', 'OLDPWD', 'XDG_SESSION_ID', 'DESKTOP_SESSION', 'GIT_AUTHOR_NAME'];
  expect([...secret, ...plain].filter((name) => isWithheld(name, 'x'))).toEqual(secret);
});

test("one job's keyEnv does not count for another", () => {
  vi.stubEnv('MY_LOGIN', KEY);
  expect(redactorFor({ withheld: ['MY_LOGIN'] }).text(KEY)).toBe('***');
  expect(redactorFor({}).text(KEY)).toBe(KEY);
});

test('a key is masked however JSON spells it, and the rest keeps its spelling', () => {
  const json = `"\\u00e9\\n${KEY.replace('/', '\\/').replace('a', '\\u0061')}\\t"`;
  expect(JSON.parse(json)).toContain(KEY);
  expect(redactor.text(json)).toBe('"\\u00e9\\n***\\t"');
  expect(redactor.namesIn(json)).toEqual(['SOME_TOKEN']);
});

test('a key that a line was cut in is masked', () => {
  expect(redactor.shortened(oneLine(`use ${KEY}`, 24))).toBe('use ***…');
});

test('a stream gives the masked text wherever it is split', () => {
  const text = `a ${KEY}${KEY} sk/0 b sk`;
  const law = fc.property(fc.array(fc.nat(text.length)), (cuts) => {
    let said = '';
    const events = maskedEvents(redactor, (event) => {
      said += event.text;
    });
    const ends = [0, ...cuts.sort((a, b) => a - b)];
    for (const [index, from] of ends.entries()) events.push({ type: 'text', text: text.slice(from, ends[index + 1]) });
    events.flush();
    expect(said).toBe('a ****** sk/0 b sk');
  });
  fc.assert(law, { seed: 1 });
});
