import { describe, expect, test } from 'vitest';
import { CopilotDecoder } from '../../src/agents/copilot/decoder';
import { createWorld } from '../support/world';

const START = { type: 'model.call_start', data: { model: 'm' } };
const FAILURE = { type: 'model.call_failure', data: { errorMessage: 'reset' } };
const says = (deltaContent) => ({ type: 'assistant.message_delta', data: { deltaContent } });

function decode(events, reasons, exitCode = 0) {
  const emitted = [];
  const calls = reasons.map((finishReason) => ({ finishReason, inputTokens: 1, outputTokens: 1 }));
  const decoder = new CopilotDecoder(
    (event) => emitted.push(event),
    () => calls,
  );
  for (const event of [...events, { type: 'result', exitCode }]) decoder.event(event);
  const { ending } = emitted.find(({ type }) => type === 'finished');
  return { ...(ending.ok ? decoder.confirm(ending) : ending), partial: decoder.partial() };
}

describe("copilot's reply", () => {
  test('leaves out a start that was abandoned', () => {
    const events = [START, says('one '), START, says('tw'), FAILURE, START, says('two')];
    expect(decode(events, ['length', 'error', 'stop'])).toMatchObject({ ok: true, answer: 'one two' });
  });

  test.each([
    ['still at the limit', [START, says('one'), START, says(' two')], ['length', 'length'], 'one two'],
    ['continued with nothing', [START, says('one'), START], ['length', 'stop'], 'one'],
  ])('is cut off when %s', (_, events, reasons, partial) => {
    expect(decode(events, reasons)).toMatchObject({ ok: false, message: expect.stringContaining('cut off'), partial });
  });

  test('is kept when the turn fails', () => {
    const error = { type: 'session.error', data: { errorType: 'authentication', message: 'no' } };
    const ending = decode([START, says('half'), FAILURE, error], ['error'], 1);
    expect(ending).toMatchObject({ ok: false, code: 'auth', partial: 'half' });
  });
});

describe.concurrent('copilot as a seat', () => {
  async function having(...names) {
    const world = await createWorld(undefined, { vendors: false });
    world.put(world.bin, Object.fromEntries(names.map((name) => [name, '#!/bin/sh\necho 9.9.9\n'])));
    return world;
  }

  test('is a default only when it is alone', async () => {
    const beside = await (await having('copilot', 'gemini')).cli(['panel', '--info', 'go']);
    expect(beside.stdout).toContain('gemini');
    expect(beside.stdout).not.toContain('--no-ask-user');
    expect((await (await having('copilot')).cli(['ask', '--info', 'go'])).stdout).toContain('--no-ask-user');
  });

  test('refuses --allow-command', async () => {
    const args = ['ask', '-m', 'copilot', '--access', 'workspace-write', '--allow-command', 'make', 'go'];
    const { code, stderr } = await (await having('copilot')).cli(args);
    expect([code, stderr]).toEqual([2, expect.stringContaining('cannot be held to --allow-command')]);
  });

  test("gives way to a user's own profile of that name", async () => {
    const world = await having();
    const config = 'profiles:\n  copilot: { command: [echo, mine], access: { read-only: [] } }\n';
    world.put(world.home, { '.config/cli-agents/config.yaml': config });
    expect((await world.cli(['ask', '-m', 'copilot', 'go'])).stdout).toContain('mine');
  });
});
