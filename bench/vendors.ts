import { join } from 'node:path';
import { nativeCodex } from '../src/agents/codex/native';
import { PROJECT_ROOT, put, VENDOR_BIN, type World } from '../tests/support/plain-world';
import { compare, timed } from './measure';
import { note, ratio } from './report';
import { cli, node } from './subjects';

const WITH_SDKS = [
  { name: 'claude', args: ['-p'], target: 1.12 },
  { name: 'codex', args: ['exec', '-'], target: 1, sdkTarget: 1.1 },
];

async function besideSdk(world: World, { name, args, target, sdkTarget }: (typeof WITH_SDKS)[number]): Promise<void> {
  // By default an SDK starts a native executable of its own. It is given the pinned one, so that the versions agree.
  const native = name === 'codex' ? nativeCodex(join(VENDOR_BIN, name))?.file : join(VENDOR_BIN, name);
  if (!native) throw new Error("The pinned Codex's launcher is unknown to src/agents/codex/native.ts.");
  const { bare, start, ours, configured, sdk } = await compare(31, {
    bare: timed(world, name, args, 'hello'),
    start: timed(world, node, ['-e', '0']),
    ours: cli(world, 'ask', '-m', name, 'hello'),
    configured: cli(world, 'ask', '-m', name, '--config', join(world.home, 'config.yaml'), 'hello'),
    sdk: timed(world, node, [join(PROJECT_ROOT, `bench/sdks/${name}.mjs`), native, 'hello']),
  });
  // No Node program that starts the command on PATH can be faster than this.
  const limit = bare.ms + start.ms;
  const row = (measure: string, ms: number, target?: number): void => {
    if (target) ratio(measure, ms, limit, target);
    else note(measure, `${(ms / limit).toFixed(2)}×`, `${ms.toFixed(0)} ms against ${limit.toFixed(0)} ms`);
  };
  row(`\`ask\` against bare \`${[name, ...args].join(' ')}\` plus a Node start`, ours.ms, target);
  row('The same with a configuration file', configured.ms, 1.2);
  row(`The SDK for \`${name}\`, against the same`, sdk.ms);
  if (sdkTarget) ratio(`\`ask\` against the SDK for \`${name}\``, ours.ms, sdk.ms, sdkTarget);
}

export async function vendors(world: World): Promise<void> {
  put(world.home, { 'config.yaml': 'defaults: { timeout: 10m }\n' });
  for (const vendor of WITH_SDKS) await besideSdk(world, vendor);
  const { bare, ours } = await compare(9, {
    bare: timed(world, 'gemini', ['--skip-trust'], 'hello'),
    ours: cli(world, 'ask', '-m', 'gemini', 'hello'),
  });
  ratio('`ask` against bare `gemini --skip-trust`', ours.ms, bare.ms, 0.8);
}
