import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fakeWorld, json } from '../support/fake';
import { needs } from '../support/needs';

const READS_GIT = `fs.readFileSync(0);
const { stdout } = require('child_process').spawnSync('git', ['log', '--format=%s'], { encoding: 'utf8' });
answer(JSON.stringify({ log: stdout, config: fs.readFileSync('.git/config', 'utf8') }));`;

test('hiding .git/config keeps a token from the agent, and git still reads a SHA-256 repository', async (context) => {
  needs(context, 'bwrap');
  const world = await fakeWorld(READS_GIT);
  rmSync(join(world.repo, '.git'), { recursive: true });
  world.git('init', '-q', '--object-format=sha256');
  world.git('commit', '-qm', 'First', '--allow-empty');
  world.git('config', 'http.extraheader', 'SECRET');
  const seen = async (...args: string[]) => JSON.parse((await json(world, ['ask', 'go', '--sandbox', ...args])).answer);
  expect(await seen('--hide', '.git/config')).toEqual({
    log: 'First\n',
    config: expect.not.stringContaining('SECRET'),
  });
  expect((await seen()).config).toContain('SECRET');
});
