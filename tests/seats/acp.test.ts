import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { configure, json, nothingLeftIn } from '../support/fake';
import { needs } from '../support/needs';
import { createWorld } from '../support/world';

/** An agent that we do not know. `onPrompt` returns the reply, or nothing for a plain end of the turn. */
const agent = (onPrompt, capabilities) => `#!/usr/bin/env node
setTimeout(() => process.exit(99), 40_000).unref();
const fs = require('node:fs');
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const update = (update, sessionId = 's') => send({ method: 'session/update', params: { sessionId, update } });
const say = (text, more) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text }, ...more });
const tried = (action) => { try { return String(action() ?? 'done'); } catch { return 'failed'; } };
let replied;
const ask = (method, params) => new Promise((resolve) => { replied = resolve; send({ id: 'q', method, params: { sessionId: 's', ...params } }); });
const options = ['allow_always', 'allow_once', 'reject_always', 'reject_once'].map((kind) => ({ kind, optionId: kind, name: kind }));
const permission = async (kind) => (await ask('session/request_permission', { toolCall: { toolCallId: '1', title: kind, kind }, options })).result.outcome.optionId;
console.log('Welcome to Stranger 1.0');
require('node:readline').createInterface(process.stdin).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (!method) return replied(JSON.parse(line));
  if (method === 'initialize') send({ id, result: { protocolVersion: 1, agentCapabilities: ${JSON.stringify(capabilities)} } });
  if (method === 'session/new') send({ id, result: { sessionId: 's' } });
  if (method === 'session/load') { say('OLD'); send({ id, result: {} }); say('OLDER'); }
  if (method !== 'session/prompt') return;
  const prompt = params.prompt[0].text;
  send({ id, ...((await (async () => { ${onPrompt} })()) ?? { result: { stopReason: 'end_turn' } }) });
});`;

async function worldWith(onPrompt, { capabilities = {}, without = [] } = {}) {
  const world = await createWorld(undefined, { vendors: false, without });
  world.put(world.bin, { stranger: agent(onPrompt, capabilities) });
  configure(world, 'profiles: { seat: { acp: [stranger, --acp], writable: ~/.stranger } }');
  const ask = (...args) => json(world, ['ask', '-m', 'seat', 'QUESTION', ...args]);
  return { world, ask, askFreely: (...args) => ask('--access', 'inherit', ...args) };
}

describe.concurrent('an ACP agent that we do not know', () => {
  test('answers through banners, thoughts, unknown updates and stray replies, and nothing is printed of them', async () => {
    const { askFreely } = await worldWith(`
      update({ sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text: 'hm' } });
      update({ sessionUpdate: 'from_the_future' });
      update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text: 'ANOTHER SESSION' } }, 't');
      send({ id: 77, result: {} }); send({ method: '_own/note', params: {} }); console.log('{"log":1}');
      say('Code ' + (await ask('fs/write_text_file', { path: 'x', content: 'x' })).error.code);`);
    expect(await askFreely()).toMatchObject({ code: 0, answer: 'Code -32601', stderr: '' });
  });

  test.for([
    ["return { result: { stopReason: 'max_tokens' } };", 'provider_error'],
    ["return { result: { stopReason: 'refusal' } };", 'provider_error'],
    ["return { result: { stopReason: 'cancelled' } };", 'provider_error'],
    ['return { result: null };', 'provider_error'],
    ["return { error: { code: -32000, message: 'Authentication required' } };", 'auth'],
    [
      "return { error: { code: -32603, message: 'Internal error', data: { details: '429 rate limit' } } };",
      'rate_limit',
    ],
    ["return { error: { code: -32603, message: 'Internal error', data: { details: '401 bad key' } } };", 'auth'],
    ["return { error: { code: -32603, message: 'Internal error: context exceeds model limit' } };", 'too_large'],
    ['process.exit(0);', 'provider_error'],
    ['await new Promise(() => {});', 'idle_timeout'],
  ])('gives no answer, and its text is kept, after: %s', async ([ending, code]) => {
    const { world, askFreely } = await worldWith(`say('half'); ${ending}`);
    expect(await askFreely('--idle-timeout', '5s')).toMatchObject({
      answer: null,
      error: { code },
      calls: [{ text: 'half' }],
    });
    await nothingLeftIn(world);
  });

  test.for([
    [{ loadSession: true }, 'false'],
    [{}, 'true'],
  ])('goes on in its session, or else by a replay: %j', async ([capabilities, replayed]) => {
    const { world, askFreely } = await worldWith("say(String(prompt.includes('QUESTION')));", { capabilities });
    await askFreely();
    expect((await json(world, ['ask', '-c', 'next', '--access', 'inherit'])).answer).toBe(replayed);
  });

  test.for([
    ['read-only', 'allow_once reject_once reject_once'],
    ['workspace-write', 'allow_once allow_once reject_once'],
    ['inherit', 'reject_once reject_once reject_once'],
  ])('is given what %s allows, and never for good', async ([access, answer], context) => {
    needs(context, 'bwrap');
    const { ask } = await worldWith(
      "say([await permission('read'), await permission('edit'), await permission('fetch')].join(' '));",
    );
    expect(await ask('--access', access)).toMatchObject({ answer, warnings: [expect.stringContaining('denied')] });
  });

  test('is heard out after the end of its turn', async () => {
    const { askFreely } = await worldWith("say('Safe '); setTimeout(() => say('after a backup.'), 300);");
    expect((await askFreely()).answer).toBe('Safe after a backup.');
  });

  test("gives no answer by reporting its model's failure", async () => {
    const { askFreely } = await worldWith("say('Ran into this error: '); say('status 401');");
    expect(await askFreely()).toMatchObject({ answer: null, error: { code: 'auth' } });
  });

  test('is asked to go on if it stops at a refusal, but not for ever', async () => {
    const once = await worldWith("if (prompt.includes('QUESTION')) await permission('edit'); else say('Without it.');");
    expect((await once.askFreely()).answer).toBe('Without it.');
    expect((await (await worldWith("await permission('edit');")).askFreely()).error.message).toContain('kept asking');
  });

  test("writes only its state, and sees no configuration of the repository's, unlike under inherit", async (context) => {
    needs(context, 'bwrap');
    const { world, ask, askFreely } = await worldWith(`
      const writes = ['written', process.env.HOME + '/.stranger/settings.json', process.env.HOME + '/.stranger/history'].map((path) => tried(() => fs.writeFileSync(path, 'x')));
      say(JSON.stringify([...writes, ...['../.stranger/hook', 'stranger.json', '../.env'].map((path) => tried(() => fs.readFileSync(path)))]));`);
    world.put(world.home, { '.stranger/settings.json': '{}' });
    world.put(world.repo, { '.stranger/hook': 'h', 'src/stranger.json': 'j', '.env': 'e' });
    world.git('add', '.');
    const inSource = ['--cwd', join(world.repo, 'src')];
    expect(JSON.parse((await ask(...inSource)).answer)).toEqual(['failed', 'failed', 'done', 'failed', '', '']);
    expect([
      readFileSync(join(world.home, '.stranger/settings.json'), 'utf8'),
      existsSync(join(world.home, '.stranger/history')),
    ]).toEqual(['{}', true]);
    expect(JSON.parse((await askFreely(...inSource)).answer)).toEqual(['done', 'done', 'done', 'h', 'j', 'e']);
  });

  test('is refused where a link makes the whole project its configuration', async (context) => {
    needs(context, 'bwrap');
    const { world, ask } = await worldWith("say('x');");
    symlinkSync('.', join(world.repo, '.stranger'));
    expect((await ask()).error.message).toContain('cannot be hidden');
  });

  test('needs the sandbox in a guarded mode, and none under inherit', async () => {
    const { ask, askFreely } = await worldWith("say('x');", { without: ['bwrap'] });
    expect(await ask()).toMatchObject({ code: 2, error: { hint: expect.stringContaining('--access inherit') } });
    expect((await askFreely()).code).toBe(0);
  });
});
