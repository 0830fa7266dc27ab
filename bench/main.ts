// npm run bench [-- start vendors panel events runs]
import { appendFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { CLI_PATH, createPlainWorld, put, type World } from '../tests/support/plain-world';
import { compare, profiled, type Subject, timed } from './measure';

const node = process.execPath;
const cli = (world: World, ...args: string[]): Subject => timed(world, node, [CLI_PATH, ...args]);
const RESULT = JSON.stringify({ type: 'result', subtype: 'success', is_error: false, result: 'scripted answer' });

function report(measure: string, value: number, unit: string, target: number, detail: string): void {
  const verdict = value <= target ? 'met' : 'MISSED';
  console.log(
    `| ${measure} | ${value.toFixed(unit === '×' ? 2 : 0)}${unit} | ≤ ${target}${unit} ${verdict} | ${detail} |`,
  );
  if (value > target) process.exitCode = 1;
}

const ratio = (measure: string, ours: number, theirs: number, target: number): void =>
  report(measure, ours / theirs, '×', target, `${ours.toFixed(0)} ms against ${theirs.toFixed(0)} ms`);

const fakeClaude = (world: World, script: string): void =>
  put(world.bin, { claude: `#!/bin/sh\ncat >/dev/null\n${script}\n` });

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

const BARE_VENDORS = [
  { name: 'claude', args: ['-p'], target: 1.3, runs: 21 },
  { name: 'codex', args: ['exec', '-'], target: 1.5, runs: 21 },
  { name: 'gemini', args: ['--skip-trust'], target: 0.8, runs: 9 },
];

const SECTIONS: Record<string, (world: World) => Promise<void>> = {
  async start(world) {
    fakeClaude(world, `echo '${RESULT}'`);
    const { bare, version, ask } = await compare(41, {
      bare: timed(world, node, ['-e', '0']),
      version: cli(world, '--version'),
      ask: cli(world, 'ask', '-m', 'claude', 'hello'),
    });
    ratio('`--version` against `node -e 0`', version.ms, bare.ms, 1.8);
    ratio('`ask` with an instant fake agent against `node -e 0`', ask.ms, bare.ms, 3.2);
  },

  async vendors(world) {
    for (const { name, args, target, runs } of BARE_VENDORS) {
      const { bare, ours } = await compare(runs, {
        bare: timed(world, name, args, 'hello'),
        ours: cli(world, 'ask', '-m', name, 'hello'),
      });
      ratio(`\`ask\` against bare \`${[name, ...args].join(' ')}\``, ours.ms, bare.ms, target);
    }
  },

  async panel(world) {
    fakeClaude(world, `case "$*" in *haiku*) ;; *) sleep 2;; esac; echo '${RESULT}'`);
    const panel = cli(
      world,
      'panel',
      '--agents',
      Array(8).fill('claude').join(),
      '--synthesize-with',
      'claude-haiku',
      'hello',
    );
    const { one, eight } = await compare(5, { one: timed(world, 'claude', [], 'hello'), eight: panel });
    ratio('A panel of 8 seats of 2 s against one bare seat', eight.ms, one.ms, 1.25);
  },

  async events(world) {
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
  },

  async runs(world) {
    fakeClaude(world, `echo '${RESULT}'`);
    await cli(world, 'ask', '-m', 'claude', 'hello')();
    const runs = join(world.home, '.local/state/cli-agents/runs');
    const [id = ''] = readdirSync(runs);
    const header = JSON.parse(readFileSync(join(runs, id, 'run.json'), 'utf8'));
    for (let number = 1; number < 10_000; number++) {
      const copy = {
        ...header,
        id: number.toString(16).padStart(12, '0'),
        startedAt: new Date(1.7e12 + ((number * 7919) % 10_000) * 1e6),
      };
      cpSync(join(runs, id), join(runs, copy.id), { recursive: true });
      writeFileSync(join(runs, copy.id, 'run.json'), JSON.stringify(copy));
    }
    const { table, json } = await compare(9, {
      table: cli(world, 'runs', 'list'),
      json: cli(world, 'runs', 'list', '--json'),
    });
    report(
      '`runs list` with 10,000 runs',
      Math.max(table.ms, json.ms),
      ' ms',
      500,
      `table ${table.ms.toFixed(0)} ms, JSON ${json.ms.toFixed(0)} ms`,
    );
    const { detach } = await compare(9, { detach: cli(world, 'ask', '-m', 'claude', '--detach', 'hello') });
    report('`--detach` until the id is printed', detach.ms, ' ms', 1000, '');
  },
};

console.log(`Node ${process.version}, ${process.platform}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);
console.log('| Measure | Result | Target | Medians |\n|---|--:|---|---|');
const chosen = process.argv.slice(2);
for (const [name, section] of Object.entries(SECTIONS)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  const world = await createPlainWorld(undefined, { vendors: name === 'vendors' });
  await section(world).finally(() => world.close());
}
