import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPlainWorld, put, type World } from '../tests/support/plain-world';
import { CLI_PATH } from './installed';
import { compare, profiled, type Subject } from './measure';
import { ratio } from './report';
import { cli } from './subjects';

const OTHER_RUNS = 5000;
const DISMISSALS = 99;
const LINES_APART = 5;

/** It reports each line that multiplies. */
const REVIEWER = String.raw`const findings = [];
let file;
for (const row of fs.readFileSync(0, 'utf8').split('\n')) {
  file = /^File: (\S+)/.exec(row)?.[1] ?? file;
  const [, line, quote, name] = /^ *(\d+) \+(export const (\w+) = .* \* .*)/.exec(row) ?? [];
  const explanation = 'When the value is negative, ' + name + ' changes its sign, and the caller stores it without a check.';
  if (name) findings.push({ severity: 'high', title: name + ' has the wrong sign', explanation, file, line: Number(line), quote });
}
console.log(JSON.stringify({ summary: 'Scripted.', findings }));`;

const cpu = (world: World, ...args: string[]): Subject => profiled(world, [CLI_PATH, ...args]);

/** A review with this many findings, spread over this many files. */
async function review(world: World, amount: number, files: number): Promise<void> {
  const seat = (...command: string[]): object => ({ command, access: { 'read-only': [], 'workspace-write': [] } });
  const profiles = {
    reviewer: seat('node', '-e', REVIEWER),
    fixer: seat('sh', '-c', 'cat >/dev/null; sed -i "s/ [*] / + /" f*.js; echo Mended.'),
  };
  put(world.home, { '.config/cli-agents/config.yaml': JSON.stringify({ profiles }) });
  for (let file = 0; file < files; file++) {
    const lines = Array.from(
      { length: (amount / files) * LINES_APART },
      (_, line) => `export const f${file}x${line} = (value) => value ${line % LINES_APART ? '-' : '*'} ${line};\n`,
    );
    put(world.repo, { [`f${file}.js`]: lines.join('') });
  }
  await cli(world, 'review', '--uncommitted', '-m', 'reviewer')();
  const shown = JSON.parse((await world.cli(['findings', 'show', '--json'])).stdout).length;
  if (shown !== amount) throw new Error(`The review has ${shown} findings, not ${amount}.`);
}

async function inAnother<Result>(work: (world: World) => Promise<Result>): Promise<Result> {
  const world = await createPlainWorld(undefined, { vendors: false });
  return work(world).finally(() => world.close());
}

/** Copies of the other user's run, all newer than this user's own. */
function addRuns(world: World, other: World): void {
  const [from, to] = [other, world].map(({ home }) => join(home, '.local/state/cli-agents/runs')) as [string, string];
  const [id = ''] = readdirSync(from);
  const header = JSON.parse(readFileSync(join(from, id, 'run.json'), 'utf8'));
  mkdirSync(to, { recursive: true });
  for (let number = 1; number <= OTHER_RUNS; number++) {
    const copy = { ...header, id: number.toString(16).padStart(12, '0'), startedAt: new Date() };
    cpSync(join(from, id), join(to, copy.id), { recursive: true });
    writeFileSync(join(to, copy.id, 'run.json'), JSON.stringify(copy));
  }
}

async function otherRepositories(crowded: World, alone: World): Promise<void> {
  for (const world of [crowded, alone]) await review(world, 10, 2);
  addRuns(crowded, alone);
  const { many, none } = await compare(11, {
    many: cpu(crowded, 'findings', 'show'),
    none: cpu(alone, 'findings', 'show'),
  });
  ratio('`findings show` with 5,000 runs of other repositories against none: CPU', many.cpuMs, none.cpuMs, 1.5);
}

async function growth(large: World, small: World, perFile: number): Promise<void> {
  for (const [world, amount] of [
    [large, 1000],
    [small, 100],
  ] as const) {
    await review(world, amount, Math.ceil(amount / perFile));
    await cli(world, 'findings', 'dismiss', `1-${DISMISSALS}`)();
  }
  const shape = perFile < 1000 ? `${perFile} to a file` : 'in one file';
  const commands = [
    ['findings', 'show'],
    ['runs', 'open'],
    ['fix', '-m', 'fixer'],
  ];
  for (const args of commands) {
    const { many, few } = await compare(3, { many: cpu(large, ...args), few: cpu(small, ...args) });
    const name = args[0] === 'fix' ? 'fix' : args.join(' ');
    ratio(`\`${name}\` with 1,000 findings against 100, ${shape}: CPU`, many.cpuMs, few.cpuMs, 12);
  }
}

export async function findings(world: World): Promise<void> {
  await inAnother((alone) => otherRepositories(world, alone));
  for (const perFile of [20, 1000]) await inAnother((large) => inAnother((small) => growth(large, small, perFile)));
}
