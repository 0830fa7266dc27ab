// Each real host plans with a scripted model that never mends its plan.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { addReviewer } from '../hook/support';
import { callsIn, json, requestsOf } from '../support/fake';
import { needsPinned } from '../support/needs';
import { createWorld } from '../support/world';

async function install(context, host, script) {
  needsPinned(context, 'older hosts lack these hooks');
  const world = await createWorld(script);
  addReviewer(world);
  expect((await world.cli(['hook', 'install', host, '-m', 'own', '--plans', '--with-request'])).code).toBe(0);
  return world;
}

/** Talks to a host in lines of JSON, until `answer` ends its input. */
async function converse(world, line, first, answer) {
  const [command, ...args] = line.split(' ');
  const { child, done } = world.start(command, args, { input: 'open' });
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  createInterface({ input: child.stdout }).on('line', (text) =>
    answer(JSON.parse(text), send, () => child.stdin.end()),
  );
  send(first);
  return done;
}

function expectSentBackTwice(world) {
  const prompts = callsIn(world).map(({ prompt }) => prompt);
  expect(prompts.map((prompt) => /: the plan\].*?(FLAW\d)/s.exec(prompt)?.[1])).toEqual(['FLAW1', 'FLAW2']);
  for (const prompt of prompts) expect(prompt).toMatch(/the user's request\]\nPlan the WIDGET\n\[END/);
  expect(prompts.join()).not.toContain('later message]');
  expect(JSON.stringify(requestsOf(world).at(-1).body)).toMatch(/\[BEGIN \w+: findings\][^"]*Scripted fault/);
}

test('Claude Code asks the user only after its plan was sent back twice', async (context) => {
  let turns = 0;
  const world = await install(context, 'claude', ({ body }) => {
    if (++turns > 6) return { text: 'done' };
    if (turns % 2 === 0) return { tool: { name: 'ExitPlanMode', input: {} } };
    const [file_path] = /\/[\w/.-]+\/plans\/[\w-]+\.md/.exec(JSON.stringify(body));
    return { tool: { name: 'Write', input: { file_path, content: `FLAW${(turns + 1) / 2}\n` } } };
  });
  const asked = [];
  const { stdout } = await converse(
    world,
    'claude -p --permission-mode plan --permission-prompt-tool stdio --input-format stream-json --output-format stream-json --verbose',
    { type: 'user', message: { role: 'user', content: 'Plan the WIDGET' } },
    ({ type, request, request_id }, send, end) => {
      if (type === 'result') end();
      if (type !== 'control_request') return;
      asked.push(request.input.plan);
      const response = { behavior: 'allow', updatedInput: request.input };
      send({ type: 'control_response', response: { subtype: 'success', request_id, response } });
    },
  );
  expectSentBackTwice(world);
  expect(asked).toEqual(['FLAW3\n']);
  expect(stdout).toContain('sent back twice');
});

test('Codex ends its turn only after its plan was sent back twice', async (context) => {
  let turns = 0;
  const world = await install(context, 'codex', () => ({ text: `<proposed_plan>\nFLAW${++turns}\n</proposed_plan>` }));
  const params = { clientInfo: { name: 'test', version: '1' }, capabilities: { experimentalApi: true } };
  const { stdout } = await converse(
    world,
    'codex app-server',
    { id: 1, method: 'initialize', params },
    ({ id, method, result }, send, end) => {
      if (id === 1) send({ id: 2, method: 'hooks/list', params: { cwds: [world.repo] } });
      if (id === 2) {
        // As the user's approval in /hooks does.
        for (const { key, currentHash } of result.data[0].hooks)
          appendFileSync(
            join(world.home, '.codex/config.toml'),
            `\n[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`,
          );
        send({ id: 3, method: 'thread/start', params: { cwd: world.repo } });
      }
      if (id === 3) {
        const input = [{ type: 'text', text: 'Plan the WIDGET' }];
        const collaborationMode = { mode: 'plan', settings: { model: result.model } };
        send({ id: 4, method: 'turn/start', params: { threadId: result.thread.id, input, collaborationMode } });
      }
      if (method === 'turn/completed') end();
    },
  );
  expectSentBackTwice(world);
  expect(turns).toBe(3);
  expect(stdout).toContain('sent back twice');
  expect((await json(world, ['doctor'])).hooks).toMatchObject([{ host: 'codex', runs: true }]);
});

test('Gemini CLI leaves plan mode only after its plan was sent back twice', async (context) => {
  let turns = 0;
  const world = await install(context, 'gemini', ({ body }) => {
    if (++turns > 6) return { text: 'done' };
    if (turns % 2 === 0) return { tool: { name: 'exit_plan_mode', input: { plan_filename: 'work.md' } } };
    const [folder] = /\.gemini\/tmp\/[\w/-]+\/plans/.exec(JSON.stringify(body));
    return {
      tool: {
        name: 'write_file',
        input: { file_path: join(world.home, folder, 'work.md'), content: `FLAW${(turns + 1) / 2}\n` },
      },
    };
  });
  world.put(world.home, { '.gemini/trustedFolders.json': { [world.repo]: 'TRUST_FOLDER' } });
  const { stderr } = await world.run('gemini', ['--approval-mode', 'plan'], { input: 'Plan the WIDGET' });
  expectSentBackTwice(world);
  expect(JSON.stringify(requestsOf(world).at(-1).body).match(/implementation plan is stored at/g)).toHaveLength(1);
  expect(stderr).toContain('sent back twice');
});
