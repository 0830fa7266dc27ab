import { join } from 'node:path';
import { nativeCodex } from '../src/agents/codex/native';
import { PROJECT_ROOT, VENDOR_BIN, type World } from '../tests/support/plain-world';
import { compare, type Subject, timed } from './measure';
import { against, note, ratio } from './report';
import { addSecrets } from './repository';
import { cli, node } from './subjects';

/** Node 22 brought it. */
const HAS_COMPILE_CACHE = Number.parseInt(process.versions.node, 10) >= 22;

/** By default an SDK starts a native executable of its own. It is given the pinned one, so that the versions agree. */
const sdkCall = (world: World, name: string, native: string): Subject =>
  timed(world, node, [join(PROJECT_ROOT, `bench/sdks/${name}.mjs`), native, 'hello']);

export async function claude(world: World): Promise<void> {
  addSecrets(world);
  const { bare, start, ours } = await compare(31, {
    bare: timed(world, 'claude', ['-p'], 'hello'),
    start: timed(world, node, ['-e', '0']),
    ours: cli(world, 'ask', '-m', 'claude', 'hello'),
  });
  if (HAS_COMPILE_CACHE) ratio('`ask` against bare `claude -p` plus a Node start', ours.ms, bare.ms + start.ms, 1.12);
  else ratio('`ask` against bare `claude -p`', ours.ms, bare.ms, 1.35);
}

export async function claudeSdk(world: World): Promise<void> {
  addSecrets(world);
  const { ours, sdk } = await compare(15, {
    ours: cli(world, 'ask', '-m', 'claude', 'hello'),
    sdk: sdkCall(world, 'claude', join(VENDOR_BIN, 'claude')),
  });
  note('`ask` against the SDK for `claude`', `${(ours.ms / sdk.ms).toFixed(2)}×`, against(ours.ms, sdk.ms));
}

export async function codex(world: World): Promise<void> {
  addSecrets(world);
  const native = nativeCodex(join(VENDOR_BIN, 'codex'))?.file;
  if (!native) throw new Error("The pinned Codex's launcher is unknown to src/agents/codex/native.ts.");
  const { ours, sdk } = await compare(31, {
    ours: cli(world, 'ask', '-m', 'codex', 'hello'),
    sdk: sdkCall(world, 'codex', native),
  });
  ratio('`ask` against the SDK for `codex`', ours.ms, sdk.ms, 1.05);
}

export async function gemini(world: World): Promise<void> {
  addSecrets(world);
  const { bare, ours } = await compare(9, {
    bare: timed(world, 'gemini', ['--skip-trust'], 'hello'),
    ours: cli(world, 'ask', '-m', 'gemini', 'hello'),
  });
  ratio('`ask` against bare `gemini --skip-trust`', ours.ms, bare.ms, 0.8);
}
