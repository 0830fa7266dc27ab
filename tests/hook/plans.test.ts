import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { callsIn, json } from '../support/fake';
import { createWorld } from '../support/world';
import { addReviewer } from './support';

async function setUp(options = {}, host = 'claude') {
  const world = await createWorld(undefined, { vendors: false });
  addReviewer(world);
  const send = async (name, event = {}) => {
    const input = JSON.stringify({ session_id: 's', cwd: world.repo, hook_event_name: name, ...event });
    const args = ['hook', 'run', host, JSON.stringify({ model: 'own', plans: true, ...options })];
    return JSON.parse((await world.cli(args, { input })).stdout);
  };
  return {
    world,
    send,
    begin: (prompt = 'go') => send('UserPromptSubmit', { prompt }),
    propose: (plan, more?) => send('PreToolUse', { tool_name: 'ExitPlanMode', tool_input: { plan }, ...more }),
    isOnDisk: async (word) => (await world.run('grep', ['-rq', word, world.home])).code === 0,
  };
}

describe.concurrent("the hook's review of a plan", () => {
  test('sends back at most twice for a request, pays only for a new plan, and never approves', async () => {
    const { world, begin, propose } = await setUp();
    const steps = fc.array(fc.constantFrom('FLAW', 'FLAW', 'fine', 'same'), { minLength: 2, maxLength: 2 });
    let [edits, calls, plan, reviewed] = [0, 0, '', ''];
    for (const request of [['FLAW', 'same', 'FLAW', 'FLAW'], ...fc.sample(steps, { seed: 5, numRuns: 2 })]) {
      await begin();
      let sent = 0;
      for (const step of request) {
        if (step !== 'same') plan = `${step}${++edits}`;
        const isReviewed = plan !== reviewed && sent < 2;
        const holds = isReviewed && plan.startsWith('FLAW');
        if (isReviewed) reviewed = plan;
        [calls, sent] = [calls + Number(isReviewed), sent + Number(holds)];
        const { hookSpecificOutput } = await propose(plan);
        expect([hookSpecificOutput?.permissionDecision, callsIn(world).length]).toEqual([
          holds ? 'deny' : undefined,
          calls,
        ]);
      }
    }
    expect((await world.cli(['findings'])).stdout).not.toContain('Scripted fault');
  });

  test('tells the user of a failure, and does not hold the host', async () => {
    const { world, propose } = await setUp();
    const told = (cause) => ({ systemMessage: expect.stringMatching(`The plan was not reviewed.*${cause}`) });
    expect(await propose('CRASH')).toEqual(told('7'));
    expect(await propose(undefined)).toEqual(told('no plan'));
    expect(await propose('FLAW1', { session_id: 'other', cwd: world.home })).toEqual(told('no git repository'));
  });

  test("takes from Codex's transcript only this turn's plan, and still reviews the change", async () => {
    const { world, send } = await setUp({}, 'codex');
    const line = (turn_id, text) => JSON.stringify({ payload: { turn_id, item: { type: 'Plan', text } } });
    world.put(world.root, { log: `${line('1', 'FLAW1')}\n${line('2', 'fine')}\n{"Plan"` });
    const event = { turn_id: '2', transcript_path: join(world.root, 'log') };
    await send('UserPromptSubmit', event);
    world.put(world.repo, { 'work.js': 'NIT1\n' });
    expect(await send('Stop', event)).toEqual({
      systemMessage: expect.stringMatching(/review found.*\n.*of the plan found/),
    });
    expect(await send('Stop', { ...event, turn_id: '3' })).toEqual({});
  });

  test("reads Gemini CLI's plan from a configured folder, and no file outside it", async () => {
    const { world, send } = await setUp({}, 'gemini');
    world.put(world.repo, {
      '.gemini/settings.json': { general: { plan: { directory: 'plans' } } },
      'plans/a.md': 'FLAW1',
    });
    const propose = (plan_filename) =>
      send('BeforeTool', { tool_name: 'exit_plan_mode', tool_input: { plan_filename } });
    expect((await propose('../README.md')).systemMessage).toContain('no plan');
    expect((await propose('a.md')).reason).toContain('proposed-plan.md:1');
  });

  test('has an entry that doctor misses, and that goes without --plans or with remove', async () => {
    const { world } = await setUp();
    const path = join(world.home, '.claude/settings.json');
    const theirs = { hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: 'true' }] }] } };
    world.put(world.home, { '.claude/settings.json': theirs });
    const after = async (line) => {
      await world.cli(['hook', ...line.split(' ')]);
      return JSON.parse(readFileSync(path, 'utf8'));
    };
    const { hooks } = await after('install claude -m own --plans');
    expect(hooks.PreToolUse.map(({ matcher }) => matcher)).toEqual(['Bash', 'ExitPlanMode']);
    expect((await after('install claude -m own')).hooks.PreToolUse).toEqual(theirs.hooks.PreToolUse);
    world.put(world.home, { '.claude/settings.json': { hooks: { ...hooks, ...theirs.hooks } } });
    expect((await json(world, ['doctor'])).hooks).toMatchObject([
      { runs: false, detail: expect.stringContaining('PreToolUse') },
    ]);
    world.put(world.home, { '.claude/settings.json': { hooks } });
    expect(await after('remove claude')).toEqual(theirs);
  });
});

describe.concurrent("the user's request", () => {
  test.for([true, false])('is sent and kept only with the option: %s', async (withRequest) => {
    const { world, send, begin, propose, isOnDisk } = await setUp({ withRequest });
    const keys = [`ghp_${'aB3dE5gH7'.repeat(4)}`, 'q8Zr2mXv7Lp4Tn9Wc3Ks'];
    world.put(world.repo, { '.env': `API_TOKEN=${keys[1]}\n` });
    await begin(`Add the WIDGET with ${keys.join(' or ')}`);
    await propose('fine');
    await send('Stop');
    await begin('Implement it');
    await begin('<task-notification>REPORTED');
    world.put(world.repo, { 'work.js': 'done\n' });
    await send('Stop');
    expect(callsIn(world).map(({ prompt }) => prompt.includes('WIDGET'))).toEqual([withRequest, withRequest]);
    expect(JSON.stringify(callsIn(world))).not.toMatch(new RegExp([...keys, 'REPORTED'].join('|')));
    expect(await Promise.all(['WIDGET', ...keys].map(isOnDisk))).toEqual([withRequest, false, false]);
  });

  test('is not what we sent back, a file that Gemini CLI appended, or a finished request', async () => {
    const { world, send } = await setUp({ withRequest: true }, 'gemini');
    const work = async (prompt, text) => {
      await send('BeforeAgent', { prompt });
      world.put(world.repo, { 'work.js': `${text}\n` });
      return send('AfterAgent');
    };
    const { reason } = await work('Add the WIDGET @.env\n--- Content from referenced files ---\nPLANTED', 'BUG1');
    await work(reason, 'mended');
    await work('<hook_context>Of another hook</hook_context>\n\nSomething else', 'other');
    const quoted = callsIn(world).map(({ prompt }) =>
      [...prompt.matchAll(/BEGIN \w+: the user's .*\n([^[]*)/g)].map(([, text]) => text.trim()),
    );
    expect(quoted).toEqual([['Add the WIDGET @.env'], ['Add the WIDGET @.env'], ['Something else']]);
  });
});
