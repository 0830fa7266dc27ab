import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { World } from '../tests/support/plain-world';
import { CLI_PATH } from './installed';
import { compare, profiled } from './measure';
import { ratio, report } from './report';
import { fakeClaude, RESULT } from './subjects';

/** Many short turns as Claude sends them: text in small deltas, a tool call, and its result. */
function writeEvents(path: string, megabytes: number): void {
  const ids = {
    session_id: '00000000-0000-4000-8000-000000000000',
    parent_tool_use_id: null,
    uuid: '00000000-0000-4000-8000-000000000001',
  };
  const delta = { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'some scripted words ' } };
  const tool = { type: 'tool_use', name: 'Read', input: { file_path: 'src/sum.js' } };
  const turn = [
    { type: 'stream_event', event: { type: 'message_start', message: { id: 'm' } } },
    ...Array.from({ length: 100 }, () => ({ type: 'stream_event', event: delta })),
    { type: 'assistant', message: { id: 'm', content: [tool] } },
    { type: 'user', message: { content: [{ type: 'tool_result', content: 'a line of a file\n'.repeat(200) }] } },
  ]
    .map((event) => `${JSON.stringify({ ...event, ...ids })}\n`)
    .join('');
  for (let bytes = 0; bytes < megabytes * 1e6; bytes += turn.length) appendFileSync(path, turn);
  appendFileSync(path, `${RESULT}\n`);
}

const BARE_LOOP = `let rest = '';
require('child_process').spawn('cat', [process.argv[1]]).stdout.setEncoding('utf8').on('data', (chunk) => {
  const lines = (rest + chunk).split('\\n');
  rest = lines.pop();
  for (const line of lines) JSON.parse(line);
});`;

export async function events(world: World): Promise<void> {
  const events = join(world.root, 'events');
  fakeClaude(world, `case "$*" in *haiku*) exec cat '${events}20';; esac; exec cat '${events}200'`);
  for (const megabytes of [20, 200]) writeEvents(events + megabytes, megabytes);
  const { bare, small, large } = await compare(5, {
    bare: profiled(world, ['-e', BARE_LOOP, `${events}200`]),
    small: profiled(world, [CLI_PATH, 'ask', '-m', 'claude-haiku', 'hello']),
    large: profiled(world, [CLI_PATH, 'ask', '-m', 'claude', 'hello']),
  });
  report(
    '200 MB of events: peak memory',
    large.peakMiB,
    ' MiB',
    120,
    `the bare loop takes ${bare.peakMiB.toFixed(0)} MiB`,
  );
  ratio('200 MB of events: CPU against a bare split-and-parse loop', large.cpuMs, bare.cpuMs, 2);
  ratio('200 MB against 20 MB of events: time', large.ms, small.ms, 11);
  const memory = `${large.peakMiB.toFixed(0)} MiB against ${small.peakMiB.toFixed(0)} MiB`;
  report('200 MB against 20 MB of events: peak memory', large.peakMiB / small.peakMiB, '×', 1.1, memory);
}
