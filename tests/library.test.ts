import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fakeWorld, nothingLeftIn } from './support/fake';
import { PROJECT_ROOT } from './support/world';

/** Runs a program that imports the package. Whatever the library printed would spoil the JSON. */
async function program(world, body) {
  mkdirSync(join(world.root, 'node_modules'));
  symlinkSync(PROJECT_ROOT, join(world.root, 'node_modules/cli-agents'));
  world.put(world.root, {
    'program.mjs': `import { ask, attempt, panel, debate, review } from 'cli-agents';\nconsole.log(JSON.stringify(await (async () => { ${body} })()));`,
  });
  const { stdout, stderr, code } = await world.run('node', [join(world.root, 'program.mjs')], { input: 'open' });
  expect([code, stderr]).toEqual([0, '']);
  return JSON.parse(stdout);
}

describe.concurrent('the library', () => {
  test('resolves to results, reports events, and leaves no handler or process behind', async () => {
    const world = await fakeWorld(
      'const prompt = read(); say(\'a\'); answer(prompt.includes(\'"findings"\') ? \'{"summary":"Fine.","findings":[]}\' : \'a\');',
    );
    world.put(world.repo, { 'README.md': 'changed\n' });
    const seen = await program(
      world,
      `const listeners = () => process.eventNames().map((name) => String(name) + process.listenerCount(name)).join();
      const [before, events] = [listeners(), []];
      const results = [await ask({ prompt: 'p', onEvent: ({ type }) => events.push(type) }), await panel({ topic: 't', noSynthesis: true }), await debate({ topic: 't', rounds: 1, minLen: 0 }), await review()];
      return { results: results.map(({ kind, status }) => kind + ' ' + status), events, unchanged: listeners() === before, exports: Object.keys((await import('cli-agents')).default) };`,
    );
    expect(seen).toEqual({
      results: ['ask ok', 'panel ok', 'debate ok', 'review ok'],
      events: ['run-started', 'call-started', 'text', 'call-finished'],
      unchanged: true,
      exports: ['ask', 'attempt', 'debate', 'evaluate', 'fix', 'panel', 'review'],
    });
    await nothingLeftIn(world);
  });

  test('makes an attempt', async () => {
    const world = await fakeWorld("read(); fs.writeFileSync('new', 'x'); answer('Done.');");
    const options = "{ task: 't', agents: ['claude'], check: 'test -e new', unsandboxedCheck: true }";
    expect(await program(world, `return attempt(${options});`)).toMatchObject({
      status: 'ok',
      winner: 'claude',
      attempts: [{ files: ['new'], check: 'passed' }],
    });
  });

  test('a signal cancels the call and ends the agent', async () => {
    const world = await fakeWorld("say('half'); stay();");
    const result = await program(
      world,
      "const stop = new AbortController(); return ask({ prompt: 'p', signal: stop.signal, onEvent: ({ type }) => type === 'text' && stop.abort() });",
    );
    expect(result).toMatchObject({ status: 'cancelled', answer: null, calls: [{ text: 'half' }] });
    await nothingLeftIn(world);
  });

  test('a bad request is a result, and a listener that throws costs no answer', async () => {
    const results = await program(
      await fakeWorld(),
      "return [await ask({ promt: 'p' }), await ask({ prompt: 5 }), await ask(), await ask({ prompt: 'p', onEvent() { throw new Error('mine'); } }), await ask({ prompt: 'p', async onEvent() { throw new Error('later'); } })];",
    );
    expect(results).toMatchObject([
      { status: 'failed', error: { code: 'usage', hint: expect.stringContaining('Did you mean prompt') } },
      { error: { message: 'The option prompt must be a string.' } },
      { error: { code: 'usage' } },
      { answer: 'fake answer', warnings: ['onEvent threw: mine'] },
      { answer: 'fake answer', warnings: ['onEvent threw: later'] },
    ]);
  });
});
