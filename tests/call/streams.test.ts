import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { claudeProgram as claude } from '../../src/agents/claude';
import { codexProgram as codex } from '../../src/agents/codex';
import { geminiProgram as gemini } from '../../src/agents/gemini';
import { judge } from '../../src/call/judge';
import { processEnding } from '../../src/transports/process/ending';
import { EventReader } from '../../src/transports/process/event-reader';

const PROVIDERS = { claude, codex, gemini };
const FOLDER = new URL('../fixtures/streams/', import.meta.url);
const recording = (name) => readFileSync(new URL(`${name}.jsonl`, FOLDER));
const vendorOf = (name) => name.split('/')[0];
const linesOf = (name) => recording(name).toString().trimEnd().split('\n');
const jsonl = (...events) => Buffer.from(events.map((event) => `${JSON.stringify(event)}\n`).join(''));

function decode(vendor, chunks, { resumed = false, variant = 'plain' } = {}) {
  const provider = PROVIDERS[vendor];
  const events = [];
  const reader = new EventReader(
    (emit) =>
      provider.createDecoder(emit, {
        variant,
        resumed,
        allowCommands: [],
        cwd: '/',
        env: { GEMINI_CLI_HOME: '/dev/null' },
      }),
    (event) => events.push(event),
  );
  const watch = { isInterrupted: false, done() {}, stop: () => Object.assign(watch, { isInterrupted: true }) };
  for (const chunk of chunks) if (chunk.length > 0) reader.readStdout(chunk, watch);
  reader.end();
  const agent = { provider: vendor, profile: vendor, command: null };
  const { answer, error } = judge(
    agent,
    processEnding(agent, provider, { reason: 'exited', exitCode: 0, detail: null }, reader),
  );
  return { answer, error, events, reader, verdict: answer ?? `!${error.code}` };
}

/** The answer, or `!` and the error code, with a part of the vendor's message. */
const EXPECTED = {
  'claude/budget': ['!provider_error', 'Reached maximum budget'],
  'claude/credit': ['!rate_limit', 'Credit balance is too low'],
  'claude/empty-reply': ['!empty_answer'],
  'claude/http-401-default-first-6s': ['!auth', '401'],
  'claude/http-429': ['!rate_limit', 'scripted failure'],
  'claude/http-529': ['!provider_error', '529 scripted failure'],
  'claude/json-schema-ignored': ['plain'],
  'claude/json-schema': ['{"v":"yes"}'],
  'claude/max-tokens': ['PART ONE PART TWO'],
  'claude/midstream-cut': ['WHOLE'],
  'claude/not-signed-in': ['!auth', 'Not logged in'],
  'claude/permission-denied': ['could not'],
  'claude/prompt-too-long': ['!too_large', 'Prompt is too long'],
  'claude/resume': ['ok'],
  'claude/retry-then-success': ['fine'],
  'claude/sigint': ['!provider_error', 'interrupted'],
  'claude/slash-clear': ['!empty_answer'],
  'claude/subagent-background': ['main second'],
  'claude/success': ['Hello from the script'],
  'claude/text-tool-text': ['Final answer.'],
  'claude/thinking': ['answer'],
  'claude/unknown-model': ['!provider_error', 'selected model (nope)'],
  'claude/unknown-session': ['!session_not_found', 'No conversation found'],
  'codex/async-message': ['Final.'],
  'codex/connection-refused': ['!provider_error', 'Connection failed'],
  'codex/context-exceeded': ['!too_large', 'ran out of room'],
  'codex/empty-answer': ['!empty_answer'],
  'codex/http-401': ['!auth', 'Incorrect API key'],
  'codex/http-429-usage-limit': ['!rate_limit', 'usage limit'],
  'codex/http-500': ['!provider_error', 'high demand'],
  'codex/not-signed-in': ['!auth', 'Missing bearer'],
  'codex/output-schema': ['ok'],
  'codex/phases': ['Answer.'],
  'codex/resume': ['ok'],
  'codex/review-http-400': ['!provider_error', 'codex: scripted failure'],
  'codex/review-uncommitted': [
    'One bug.\n\nReview comment:\n\n- [P1] Sum subtracts — /example/repo/src/sum.js:1-1\n  Wrong operator.',
  ],
  'codex/stream-cut-then-success': ['recovered'],
  'codex/success': ['ok'],
  'codex/tools-mcp-subagent': ['done'],
  'codex/tools-reasoning-filechange': ['Final answer.'],
  'codex/unknown-model-warning': ['ok'],
  'gemini/401': ['!auth', 'API key not valid'],
  'gemini/429': ['!rate_limit', 'Resource has been exhausted'],
  'gemini/500-then-ok': ['recovered'],
  'gemini/connection-dropped': ['!provider_error', 'terminated'],
  'gemini/context-overflow': ['!too_large'],
  'gemini/empty': ['!empty_answer', 'empty response'],
  'gemini/loop': ['!provider_error', 'Loop detected'],
  'gemini/prompt-slash-init': ['ok'],
  'gemini/resume-uuid': ['ok'],
  'gemini/success': ['Hello from the script'],
  'gemini/text-tool-text': ['Final answer.'],
  'gemini/tool-then-empty': ['!empty_answer'],
};
const NAMES = Object.keys(EXPECTED);
const SEEDED = { seed: 20_240_229, numRuns: 400 };

describe('recordings of the real executables', () => {
  test('each has an expectation', () => {
    const files = readdirSync(FOLDER, { recursive: true }).filter((file) => file.endsWith('.jsonl'));
    expect(files.map((file) => file.replace('.jsonl', '')).sort()).toEqual(NAMES.toSorted());
  });

  test.each(NAMES)('%s', (name) => {
    const [verdict, words] = EXPECTED[name];
    const result = decode(vendorOf(name), [recording(name)]);
    expect(result.verdict).toBe(verdict);
    if (words) expect(result.error.message).toContain(words);
  });

  test('reasoning and the words of sub-agents are never shown', () => {
    const shown = (name) =>
      decode(vendorOf(name), [recording(name)])
        .events.filter(({ type }) => type === 'text')
        .map(({ text }) => text)
        .join('|');
    expect(shown('claude/thinking')).toBe('answer');
    expect(shown('claude/subagent-background')).toBe('main first|main second');
    expect(shown('codex/tools-reasoning-filechange')).toBe('I will look first.|Now editing.|Final answer.');
  });

  test("a resumed Claude call costs what it cost, not the session's total", () => {
    expect(decode('claude', [recording('claude/resume')], { resumed: true }).reader.usage.usage.costUsd).toBe(0.0008);
  });

  test("a review's zero tokens are unknown", () => {
    expect(decode('codex', [recording('codex/review-uncommitted')]).reader.usage).toBeUndefined();
  });
});

describe('properties', () => {
  const anyRecording = fc.constantFrom(...NAMES);

  test('chunking never changes the result', () => {
    fc.assert(
      fc.property(anyRecording, fc.array(fc.nat(), { maxLength: 60 }), (name, places) => {
        const bytes = recording(name);
        const cuts = [0, ...places.map((place) => place % bytes.length).sort((a, b) => a - b), bytes.length];
        const chunks = cuts.slice(1).map((end, index) => bytes.subarray(cuts[index], end));
        expect(decode(vendorOf(name), chunks).verdict).toBe(EXPECTED[name][0]);
      }),
      SEEDED,
    );
  });

  test('inserted noise never changes the result', () => {
    const wrong = fc.oneof(fc.integer(), fc.constant(null), fc.array(fc.integer()), fc.boolean());
    const mistyped = fc.record({
      type: fc.constantFrom(
        'assistant',
        'stream_event',
        'system',
        'result',
        'item.completed',
        'item.started',
        'message',
        'tool_use',
        'tool_result',
        'error',
        'init',
      ),
      ...Object.fromEntries(
        ['message', 'event', 'subtype', 'item', 'content', 'status', 'result'].map((field) => [field, wrong]),
      ),
    });
    const noise = fc.oneof(
      fc.constantFrom(
        '',
        '   ',
        'null',
        '42',
        '"text"',
        '[1]',
        '{}',
        '{"type":"result","subtype":"succ',
        'Update available!',
        '\x1b[2K',
      ),
      fc.json().map((value) => `{"type":"from.the.future","text":"noise","result":${value}}`),
      mistyped.map((event) => JSON.stringify(event)),
      fc.uint8Array({ maxLength: 30 }).map((bytes) => Buffer.from([0xff, ...bytes.filter((byte) => byte !== 10)])),
    );
    fc.assert(
      fc.property(anyRecording, fc.array(fc.tuple(fc.nat(), noise), { maxLength: 12 }), (name, insertions) => {
        const lines = linesOf(name);
        for (const [place, line] of insertions) lines.splice(place % (lines.length + 1), 0, line);
        const chunks = lines.flatMap((line) => [Buffer.from(line), Buffer.from('\n')]);
        expect(decode(vendorOf(name), chunks).verdict).toBe(EXPECTED[name][0]);
      }),
      SEEDED,
    );
  });

  test('no truncation before the terminal event is a success', () => {
    const answerOf = (name, length) => decode(vendorOf(name), [recording(name).subarray(0, length)]).answer;
    const wholeLength = (name) => Buffer.byteLength(linesOf(name).join('\n'));
    for (const name of NAMES) {
      for (let count = 0; count < linesOf(name).length; count++) {
        expect(
          answerOf(name, Buffer.byteLength(linesOf(name).slice(0, count).join('\n'))),
          `${name}, ${count} lines`,
        ).toBeNull();
      }
    }
    fc.assert(
      fc.property(anyRecording, fc.nat(), (name, place) => answerOf(name, place % wholeLength(name)) === null),
      SEEDED,
    );
  });
});

describe.each([
  ['claude', (text) => [{ type: 'result', subtype: 'success', is_error: false, result: text }]],
  ['codex', (text) => [{ type: 'item.completed', item: { type: 'agent_message', text } }, { type: 'turn.completed' }]],
  [
    'gemini',
    (content) => [
      { type: 'message', role: 'assistant', content },
      { type: 'result', status: 'success' },
    ],
  ],
])('odd bytes from %s', (vendor, eventsFor) => {
  const stream = (text) => jsonl(...eventsFor(text));
  const answerOf = (bytes) => decode(vendor, [Buffer.from(bytes)]).answer;

  test('CRLF, a BOM and a missing final newline', () => {
    expect(answerOf(`\ufeff${stream('ok').toString().replaceAll('\n', '\r\n').trimEnd()}`)).toBe('ok');
  });

  test('U+2028 and a character split between chunks', () => {
    const text = 'a\u2028b\u2029 🙂';
    expect(
      decode(
        vendor,
        [...stream(text)].map((byte) => Buffer.of(byte)),
      ).answer,
    ).toBe(text);
  });

  test('invalid UTF-8 and a lone surrogate are replaced', () => {
    expect(answerOf(stream('a~b').map((byte) => (byte === 0x7e ? 0xff : byte)))).toBe('a\ufffdb');
    expect(answerOf(stream('a\ud800b'))).toBe('a\ufffdb');
  });

  test('a 20 MB line', () => {
    expect(answerOf(stream('x'.repeat(20e6))).length).toBe(20e6);
  });

  test('a line over 64 MiB is skipped with a warning', () => {
    const result = decode(vendor, [...Array(65).fill(Buffer.alloc(2 ** 20, 'x')), Buffer.from('\n'), stream('ok')]);
    expect(result.answer).toBe('ok');
    expect(result.events).toContainEqual({ type: 'warning', message: expect.stringContaining('64 MiB') });
  });

  test('output with no known event is invalid, and the message shows how it began', () => {
    const { error } = decode(vendor, [Buffer.from('<html>Proxy login\n{"type":"other"}\n')]);
    expect(error).toMatchObject({ code: 'invalid_output', message: expect.stringContaining('<html>Proxy login') });
  });
});

describe('answers that only look whole', () => {
  test('a remark that Codex made before a tool is no answer', () => {
    const remark = { type: 'item.completed', item: { type: 'agent_message', text: 'Let me look.' } };
    const tool = { type: 'item.started', item: { type: 'command_execution', command: 'ls' } };
    expect(decode('codex', [jsonl(remark, tool, { type: 'turn.completed' })]).verdict).toBe('!empty_answer');
    expect(decode('codex', [jsonl(tool, remark, { type: 'turn.completed' })]).verdict).toBe('Let me look.');
  });

  test('one rejection of a key may be a renewal; endless retries are not', () => {
    const retry = (message) => ({ type: 'error', message: `Reconnecting... (${message})` });
    expect(decode('codex', [jsonl(retry('status 401')), recording('codex/success')]).verdict).toBe('ok');
    const { error } = decode('codex', [jsonl(...Array(30).fill(retry('no network'))), recording('codex/success')]);
    expect(error.message).toContain('gave up');
  });
});
