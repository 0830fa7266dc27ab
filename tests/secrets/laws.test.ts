// In any job and through any front end:
// 1. No secret file's text and no password of `.env` is in a prompt, a copy, an output or what is saved.
// 2. No key is in a prompt, or in a format that is made to be published.
// 3. An ordinary file and a revealed one are read, and a patch has neither a mask nor a trace of a secret file.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { callsIn, runsFolderOf } from '../support/fake';
import { connect } from '../support/mcp';
import { PROJECT_ROOT } from '../support/world';
import { GUARDS, KEY, KEY_LINE, PASSWORD, plantedWorld, textsUnder } from './layout';

const SEEDS = Array.from({ length: Number(process.env.TEST_SEEDS ?? 2) }, (_, seed) => seed);
const SECRET = new RegExp(`.{0,80}(?:[A-Z]+_SECRET|${PASSWORD})`);
const ANY_KEY = new RegExp(`.{0,80}(?:${KEY}|${KEY_LINE})`);
const CHECK = { check: 'check', unsandboxedCheck: true };

const JOBS: [kind: string, words: string[], options: object, copies?: boolean][] = [
  ['ask', ['Why?'], { model: 'a', file: ['.'] }],
  ['panel', ['Why?'], { agents: 'a,b', file: ['.'] }],
  ['debate', ['Why?'], { agents: 'a,b', rounds: 1, file: ['.'] }],
  ['review', [], { model: 'a', staged: true }, true],
  ['review', [], { model: 'a', uncommitted: true }],
  ['fix', [], { model: 'a', ...CHECK }, true],
  ['attempt', ['Mend it.'], { agents: 'a,b', ...CHECK }, true],
  // The seat logs into the home folder, which the sandbox would forbid.
  ['eval', [], { agents: 'a', judge: 'b', noSandbox: true }, true],
];
const WORDS = { ask: 'prompt', panel: 'topic', debate: 'topic', attempt: 'task' };

const flags = (options: object) =>
  Object.entries(options).flatMap(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    return value === true ? flag : [value].flat().flatMap((each) => [flag, String(each)]);
  });

test.concurrent.for(SEEDS)('secrets stay home in layout %i', { timeout: 180_000 }, async (seed, { expect }) => {
  const { world, cwd, work } = await plantedWorld(seed);
  const expectNone = (pattern: RegExp, text: string, where: string) =>
    expect.soft(pattern.exec(text)?.[0], where).toBeUndefined();
  const cli = async (args: string[], input?: string) => {
    const { stdout, stderr } = await world.cli(args, { cwd, input });
    expectNone(SECRET, stdout + stderr, args.join(' '));
    return stdout;
  };
  let seen = 0;
  const checkCalls = (where: string, hasCopies = false) => {
    const calls = callsIn(world).slice(seen);
    seen += calls.length;
    const prompts = calls.map(({ prompt }) => prompt).join('\n');
    expectNone(SECRET, prompts, `the prompts of ${where}`);
    expectNone(ANY_KEY, prompts, `the prompts of ${where}`);
    expectNone(/MADE_BY_AGENT/, prompts, `the prompts of ${where}`);
    expect.soft(prompts, where).toMatch(where.startsWith('eval') ? 'export const' : 'ORDINARY');
    const log = join(world.home, 'copies');
    const copies = existsSync(log) ? readFileSync(log, 'utf8') : '';
    rmSync(log, { force: true });
    expectNone(SECRET, copies, `the copies of ${where}`);
    if (hasCopies) expect.soft(copies.includes('REVEALED'), `the copies of ${where}`).toBe(true);
  };

  const hook = (name: string) =>
    cli(
      ['hook', 'run', 'claude', JSON.stringify({ model: 'a', ...GUARDS })],
      JSON.stringify({ session_id: 's', cwd, hook_event_name: name, prompt: 'go' }),
    );
  await hook('UserPromptSubmit');
  work();
  const sentBack = await hook('Stop');
  expect(sentBack).toContain('ECHOED');
  expectNone(ANY_KEY, sentBack, 'the hook');
  checkCalls('the hook');

  const frontEnds = {
    command: async (args) => JSON.parse(await cli([...args, '--json'])),
    async detached(args) {
      const { id } = JSON.parse(await cli([...args, '--json', '--detach']));
      return JSON.parse(await cli(['runs', 'wait', id, '--json']));
    },
    async retry(args) {
      world.put(world.home, { fail: '' });
      const { id } = JSON.parse(await cli([...args, '--json']));
      rmSync(join(world.home, 'fail'));
      return JSON.parse(await cli(['runs', 'retry', id, '--json']));
    },
    async library(_, kind, options) {
      const call = `${kind === 'eval' ? 'evaluate' : kind}(${JSON.stringify(options)})`;
      const code = `import('${PROJECT_ROOT}/dist/index.cjs').then(async (all) => console.log(JSON.stringify(await all.${call})))`;
      const { stdout, stderr } = await world.run('node', ['-e', code], { cwd });
      expectNone(SECRET, stdout + stderr, `${kind} in the library`);
      return JSON.parse(stdout);
    },
  };
  const mcp = await connect(world);
  const tool = async (name: string, args: object) => {
    const reply = await mcp.call(name, args);
    expectNone(SECRET, JSON.stringify(reply), `the tool ${name}`);
    return reply;
  };
  try {
    for (const [at, [kind, words, own, hasCopies]] of JOBS.entries()) {
      const [name, start] = Object.entries(frontEnds)[(at + seed) % 4];
      const [where, options] = [`${kind} (${name})`, { ...own, ...GUARDS }];
      const result = await start([kind, ...words, ...flags(options)], kind, {
        ...options,
        ...(words.length > 0 && { [WORDS[kind]]: words[0] }),
      });
      expect(result, `${where}: ${JSON.stringify(result.error)}`).toMatchObject({ status: 'ok' });
      checkCalls(where, hasCopies);
      await tool('show', { id: result.id });
      const formats = kind === 'review' && !hasCopies ? ['markdown', 'sarif', 'github', 'gitlab', 'rdjson'] : [];
      const documents = [
        ['--format', 'html'],
        ...formats.map((format) => ['--format', format]),
        ...(kind === 'ask' ? [] : [[]]),
      ];
      for (const format of documents) {
        const text = await cli(['runs', 'show', result.id, ...format]);
        expect.soft(text, `${where} ${format}`).not.toBe('');
        expectNone(ANY_KEY, text, `${where} ${format}`);
        expectNone(/MADE_BY_AGENT/, text, `${where} ${format}`);
      }
      if (kind !== 'attempt') continue;
      expect(result.warnings.filter((line) => line.startsWith('Kept back'))).toHaveLength(1);
      expect(result.attempts[0].files).toEqual(['.netrc', 'work.js']);
      expect(await cli(['runs', 'diff', result.id])).toContain(KEY);
      await cli(['ask', '-m', 'b', '--from', result.id, 'And?']);
      checkCalls('--from');
    }
    world.put(world.home, {
      '.config/cli-agents/config.yaml': {
        ...JSON.parse(readFileSync(join(world.home, '.config/cli-agents/config.yaml'), 'utf8')),
        defaults: { hide: GUARDS.hide },
      },
    });
    const reply = await tool('review', { cwd, model: 'a', uncommitted: true });
    expect(reply.text).toContain('ECHOED');
    expectNone(ANY_KEY, JSON.stringify(reply), 'the tool review');
    checkCalls('the tool review');
  } finally {
    await mcp.client.close();
  }
  const saved = textsUnder(join(runsFolderOf(world), '..'));
  expect(saved).toContain('ORDINARY');
  expectNone(SECRET, saved, 'what is saved');

  await cli(['ask', '-m', 'a', `Is ${PASSWORD} typed here?`]);
  expect(await cli(['runs', 'list', '--search', 'typed'])).toContain('Is *** typed');
});
