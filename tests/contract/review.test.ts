import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { sarifErrors } from '../review/support';
import { createWorld, type ModelRequest, type Script, type World } from '../support/world';

const BUGGY = `export function total(items) {
  let sum = 0;
  for (let i = 0; i <= items.length; i++) sum += items[i].price;
  return sum;
}
`;

const BUG = {
  severity: 'high',
  title: 'Off-by-one in the loop bound',
  explanation: 'The loop reads past the end of items and throws.',
  suggestion: 'Compare with `<`.',
  file: 'src/total.js',
  line: 3,
  endLine: 3,
  quote: 'i <= items.length',
};

/** Each scripted reviewer finds the planted bug only if it was shown it, and answers in its vendor's own way. */
function reviewer({ vendor, user }: ModelRequest) {
  const found = (...findings: object[]) => ({
    summary: `Scripted summary from ${vendor}.`,
    reviewed: true,
    findings: user.includes('3 +  for (let i = 0; i <= items.length; i++)') ? findings : [],
  });
  if (vendor === 'claude') return { tool: { name: 'StructuredOutput', input: found(BUG) } };
  if (vendor === 'codex') return { text: JSON.stringify(found({ ...BUG, severity: 'medium', line: 1, endLine: 1 })) };
  const loose = { ...BUG, severity: 'High', title: 'Loop reads past the end', explanation: 'It is off by one.' };
  const invented = { severity: 'low', title: 'Ask @octocat <img src=x>\n::error::forged', file: 'src/none.js' };
  const answer = found({ ...loose, file: './src/total.js' }, invented);
  return { text: `My review:\n\`\`\`json\n${JSON.stringify(answer)}\n\`\`\`` };
}

async function plantBug(script: Script = reviewer) {
  const world = await createWorld(script);
  world.git('checkout', '-qb', 'topic');
  world.put(world.repo, { 'src/total.js': BUGGY, 'package-lock.json': '{}\n' });
  world.git('add', '.');
  world.git('commit', '-qm', 'Add a total');
  return world;
}

describe('a planted bug, reviewed by all three executables', () => {
  let world: World;
  const review = (...args: string[]) =>
    world.cli(['review', '--base', 'main', '--agents', 'claude,codex,gemini', ...args], {
      env: { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: join(world.tmp, 'summary.md') },
    });

  beforeAll(async () => {
    world = await plantBug();
  });

  test('--json has one merged, located finding, and the saved run shows it as text', async () => {
    const { code, stdout } = await review('--json');
    const result = JSON.parse(stdout);
    expect([code, result.status, result.calls.length]).toEqual([0, 'ok', 3]);
    expect(result.findings).toMatchObject([
      { severity: 'high', file: 'src/total.js', line: 3, located: true, seats: ['claude', 'codex', 'gemini'] },
      { severity: 'low', located: false, seats: ['gemini'] },
    ]);
    expect(result.skipped).toEqual([{ file: 'package-lock.json', reason: 'lockfile' }]);
    const codex = world.model.requests.find(({ vendor }) => vendor === 'codex');
    expect(codex?.body).toMatchObject({
      text: { format: { strict: true, schema: { required: ['summary', 'reviewed', 'findings'] } } },
    });

    const shown = await world.cli(['runs', 'show', result.id]);
    expect(shown.stdout).toContain('src/total.js:3  found by claude, codex, gemini');
    expect(shown.stdout).toContain('> 3 |   for (let i = 0; i <= items.length; i++)');
  });

  test('github annotates the line, writes the Markdown summary and fails the gate', async () => {
    const { code, stdout } = await review('--format', 'github', '--fail-on', 'high');
    expect(code).toBe(3);
    expect(stdout.match(/^::.*?(?=,?title=|::)/gm)).toEqual([
      '::error file=src/total.js,line=3,endLine=3',
      '::notice ',
      '::notice ',
    ]);
    const summary = readFileSync(join(world.tmp, 'summary.md'), 'utf8');
    expect(summary).toContain('In `src/total.js:3`, found by `claude`, `codex`, `gemini`');
    expect(summary).not.toMatch(/<img|@octocat/);
  });

  test('sarif matches its schema, and a higher gate passes', async () => {
    const { code, stdout } = await review('--format', 'sarif', '--fail-on', 'critical');
    const log = JSON.parse(stdout);
    expect([code, sarifErrors(log)]).toEqual([0, []]);
    expect(log.runs[0].results[0]).toMatchObject({
      level: 'error',
      locations: [{ physicalLocation: { region: { startLine: 3 } } }],
      properties: { seats: ['claude', 'codex', 'gemini'] },
    });
  });
});

test.concurrent('a diff on stdin is reviewed from a sub-folder, as text and as Markdown', async () => {
  const world = await plantBug();
  const options = { input: world.git('show'), cwd: join(world.repo, 'src') };
  const text = await world.cli(['review', '-m', 'codex', '--diff', '-'], options);
  const markdown = await world.cli(['review', '-m', 'codex', '--diff', '-', '--format', 'markdown'], options);
  expect([text.code, markdown.code]).toEqual([0, 0]);
  expect(text.stdout).toContain('\n  total.js:3  found by codex');
  expect(markdown.stdout).toContain('### Medium: Off-by-one in the loop bound\n\nIn `src/total.js:3`');
});

test.concurrent('an unreadable review never passes, and a retry pays only for it', async () => {
  let readable = false;
  const world = await plantBug((request) =>
    request.vendor === 'codex' && !readable ? { text: 'Looks good to me!' } : reviewer(request),
  );
  const review = (...args: string[]) => world.cli(['review', '--base', 'main', '--json', ...args]);
  const alone = await review('-m', 'codex', '--fail-on', 'low');
  expect([alone.code, JSON.parse(alone.stdout).error.code]).toEqual([1, 'invalid_output']);
  const pair = await review('--agents', 'codex,claude', '--fail-on', 'critical');
  expect([pair.code, JSON.parse(pair.stdout).findings.length]).toEqual([4, 1]);

  readable = true;
  world.model.requests.length = 0;
  const retried = await world.cli(['runs', 'retry', JSON.parse(pair.stdout).id]);
  expect([retried.code, world.model.requests.map(({ vendor }) => vendor)]).toEqual([0, ['codex']]);
  expect(retried.stdout).toContain('found by codex, claude');
});

test.concurrent.each([
  ['leaves out optional fields', { severity: 'high', title: 'T', explanation: 'E' }, false, true],
  ['does not say that it reviewed', BUG, true, undefined],
  ['insists on another letter case', { ...BUG, severity: 'High' }, true, true],
])('a Claude that %s is still read', async (_name, finding, turnedDown, reviewed) => {
  const input = { summary: 'Scripted.', reviewed, findings: [finding] };
  const world = await plantBug(() => ({ tool: { name: 'StructuredOutput', input } }));
  const { code } = await world.cli(['review', '--base', 'main', '-m', 'claude', '--fail-on', 'high']);
  expect([code, world.model.requests.length > 1]).toEqual([3, turnedDown]);
});

test.concurrent('an empty change passes and calls no model', async () => {
  const world = await plantBug();
  const { code, stdout } = await world.cli(['review', '--staged', '--fail-on', 'low']);
  expect([code, world.model.requests]).toEqual([0, []]);
  expect(stdout).toContain('the change is empty');
});
