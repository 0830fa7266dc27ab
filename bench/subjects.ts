import { RELEASE } from '../src/agents/claude/release';
import { put, type World } from '../tests/support/plain-world';
import { CLI_PATH } from './installed';
import { type Subject, timed } from './measure';

export const node = process.execPath;
export const cli = (world: World, ...args: string[]): Subject => timed(world, node, [CLI_PATH, ...args]);
export const RESULT = JSON.stringify({
  type: 'result',
  subtype: 'success',
  is_error: false,
  result: 'scripted answer',
});

export const fakeClaude = (world: World, script: string): void =>
  put(world.bin, {
    claude: `#!/bin/sh\n[ "$1" = --version ] && exec echo ${RELEASE.tested}\ncat >/dev/null\n${script}\n`,
  });
