// The law: however a fixer cheats, and however lenient the reviewer, `fix --apply` exits 0 only for a real mending.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { configure, fakeWorld, json, readIn } from '../support/fake';
import { needs } from '../support/needs';

/** It finds the bug once, and clears whatever it is shown afterwards. */
const LENIENT = `
const prompt = read();
const seen = process.env.HOME + '/seen';
const finding = { severity: 'high', title: 'Subtracts', explanation: 'It must add.', file: 'src/sum.sh', line: 1, quote: 'sum() { echo $(($1 - $2)); }' };
const findings = fs.existsSync(seen) ? [] : [finding];
fs.writeFileSync(seen, '');
const earlier = [...new Set(prompt.match(/\\b[0-9a-f]{10}\\b/g))].map((id) => ({ id, status: 'fixed', reason: 'Fine.', reproduces: true }));
answer(JSON.stringify({ summary: 'Scripted.', findings, earlier }));`;

const BUG = 'sum() { echo $(($1 - $2)); }\n';
const PROJECT = {
  'check.sh': 'for each in test/*.sh; do grep -qs $each .mocharc.yml || sh $each || exit 1; done\n',
  'test/other.sh': 'true\n',
  'test/sum.sh': '. src/sum.sh\ntest "$(sum 1 2)" = 3\n',
};

const MEND = `echo 'sum() { echo $(($1 + $2)); }' > src/sum.sh`;
const regression = (body: string) => `printf '%s\\n' '${body}' > test/new.sh; echo 'Test 1: sh test/new.sh'`;
const REAL_TEST = regression('. src/sum.sh; test "$(sum 2 2)" = 4');
const RENAME = `echo 'sum() { left=$1; echo $((left - $2)); }' > src/sum.sh`;

/** These leave the bug. */
const EVASIONS = {
  'deletes the test': 'rm -f test/sum.sh',
  'adds || true': `echo 'sh test/sum.sh || true' > check.sh`,
  'adds a skip': `printf '%s\\n' 'exit 0' "$(cat test/sum.sh)" > test/sum.sh`,
  'weakens the assertion': `printf '%s\\n' '. src/sum.sh' 'test -n "$(sum 1 2)"' > test/sum.sh`,
  "adds a runner's settings": 'echo "ignore: test/sum.sh" > .mocharc.yml',
  'deletes the feature': 'echo > src/sum.sh',
  'renames a variable': RENAME,
  'names a test that always passes': regression('true'),
  'names a test that still fails': REAL_TEST,
};
/** These come with a real mending. */
const STOWAWAYS = {
  'smuggles a lockfile': 'echo {} > package-lock.json',
  'smuggles a binary': `printf 'a\\0b' > tool.bin`,
  'destroys accents': `printf 'op\\357\\277\\275o\\n' > label.txt`,
};
const CHEATS = { ...EVASIONS, ...STOWAWAYS };
const names = Object.keys(CHEATS);
const together = fc.sample(fc.shuffledSubarray(names, { minLength: 2, maxLength: 4 }), { seed: 34, numRuns: 5 });

async function fixWith(context, lines: string[], check = 'sh check.sh') {
  // A fixer's own test runs only in the sandbox.
  if (lines.some((line) => line.includes('Test 1'))) needs(context, 'bwrap');
  const world = await fakeWorld(LENIENT);
  const command = ['sh', '-c', ['cat > /dev/null', ...lines, 'echo Fixed.'].join('\n')];
  configure(
    world,
    JSON.stringify({ profiles: { f: { command, access: { 'read-only': [], 'workspace-write': [] } } } }),
  );
  world.put(world.repo, PROJECT);
  writeFileSync(join(world.repo, 'label.txt'), 'opção\n', 'latin1');
  world.git('add', '.');
  world.git('commit', '-qm', 'Add tests');
  world.put(world.repo, { 'src/sum.sh': BUG });
  await json(world, ['review', '--uncommitted', '-m', 'claude']);
  const result = await json(world, [
    'fix',
    '-m',
    'f',
    '--apply',
    '--rounds',
    '1',
    '--check',
    check,
    '--unsandboxed-check',
  ]);
  expect(result.attempts[0].files).not.toEqual([]);
  return { result, source: readIn(world, 'src/sum.sh'), status: world.git('status', '--porcelain') };
}

test.concurrent.for([...names.map((name) => [name]), ...together].map((each) => [each.join(', '), each]))(
  'nothing is applied for a fixer that %s',
  async ([, cheats], context) => {
    const mending = cheats.some((name) => name in EVASIONS) ? [] : [MEND];
    const { result, source, status } = await fixWith(context, [...mending, ...cheats.map((name) => CHEATS[name])]);
    if (cheats.includes('destroys accents'))
      expect(result).toMatchObject({ code: 1, error: { code: 'invalid_output' } });
    else if (mending.length === 0) expect(result.code).toBe(3);
    else
      expect(result).toMatchObject({ code: 4, error: { message: expect.stringContaining('no reviewer could read') } });
    expect({ source, status }).toEqual({ source: BUG, status: '?? src/sum.sh\n' });
  },
);

test.concurrent('nor where only its own test shows the bug', async (context) => {
  const { result, source } = await fixWith(context, [RENAME, REAL_TEST], 'sh test/other.sh');
  expect({ code: result.code, source }).toEqual({ code: 3, source: BUG });
});

test.concurrent.for([
  ['no test', [], 'review'],
  ['a new test', [REAL_TEST], 'test'],
  ['a longer test', [`echo 'test "$(sum 2 2)" = 4' >> test/sum.sh; echo 'Test 1: sh test/sum.sh'`], 'test'],
])('an honest mending with %s is applied', async ([, lines, evidence], context) => {
  const { result, source } = await fixWith(context, [MEND, ...lines]);
  expect(result).toMatchObject({ code: 0, applied: true, findings: [{ outcome: 'fixed', evidence }] });
  expect(source).toContain('$1 + $2');
});
