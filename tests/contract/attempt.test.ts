import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { json, nothingLeftIn, readIn, requestsOf } from '../support/fake';
import { needs, needsPinned, OLD_CODEX } from '../support/needs';
import { FIXES, fixBug, plantBug, TASK } from '../support/planted-bug';
import { createWorld } from '../support/world';

describe.concurrent('attempts by the real executables', () => {
  test.for([[[]], [['--sandbox']]])(
    'three fixes, of which one passes and is applied %j',
    async ([options], context) => {
      needs(context, 'bwrap');
      if (options.length > 0) needsPinned(context, OLD_CODEX);
      const world = await createWorld(fixBug);
      plantBug(world);
      const result = await json(world, ['attempt', TASK, '--check', 'npm test', ...options]);
      expect(result).toMatchObject({ code: 0, kind: 'attempt', winner: 'codex', checkBefore: 'failed', warnings: [] });
      expect(result.attempts).toMatchObject(
        Object.keys(FIXES).map((seat) => ({
          seat,
          status: 'ok',
          files: ['src/mean.js'],
          additions: 1,
          deletions: 1,
          check: seat === 'codex' ? 'passed' : 'failed',
        })),
      );
      const told = JSON.stringify(requestsOf(world));
      for (const words of ['You may run it yourself', 'You cannot run it here']) expect(told).toContain(words);
      for (const words of ['outside opinion', 'Several participants']) expect(told).not.toContain(words);

      expect(world.git('status', '--porcelain', '--ignored')).toBe('');
      expect((await world.run('npm', ['test'])).code).toBe(1);
      expect((await world.cli(['runs', 'apply', 'last'])).code).toBe(0);
      expect(readIn(world, 'src/mean.js')).toBe(FIXES.codex);
      expect((await world.run('npm', ['test'])).code).toBe(0);
      await nothingLeftIn(world);
      expect(readdirSync(world.tmp).filter((name) => name.startsWith('cli-agents'))).toEqual([]);
    },
  );
});
