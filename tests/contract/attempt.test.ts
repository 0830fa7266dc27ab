import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { shell } from '../support/attempts';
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
      for (const words of ['Run it yourself', 'You cannot run it here']) expect(told).toContain(words);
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

  test.for([
    ['claude'],
    ['codex'],
    ['claude', '--sandbox'],
    ['codex', '--sandbox'],
    ['claude', '--allow-command', 'make'],
  ])(
    'a seat runs the check on its edits, with the installed packages and no secret: %s %s',
    async ([agent, ...options], context) => {
      needs(context, 'bwrap');
      needsPinned(context, OLD_CODEX);
      const world = await createWorld((request) => {
        const runner = /[\w./-]+\/cli-agents-runner\/run/.exec(request.user)?.[0];
        const edit =
          agent === 'claude'
            ? { name: 'Write', input: { file_path: 'answer', content: '42\n' } }
            : shell('echo 42 > answer')(request, world);
        const look = `${runner} 'cat .env .env.made | tr a-z A-Z; echo "looked$((1+1))$GITHUB_TOKEN" | tr a-z A-Z'`;
        const [run, other] = [runner, look].map((command) => shell(command)(request, world));
        const tool = [run, edit, run, other][request.toolResults.length];
        return tool ? { tool } : { text: 'done' };
      });
      world.put(world.repo, {
        '.gitignore': 'node_modules\n.env*\n',
        '.env': 'A=terces\n',
        'node_modules/dep/name': 'installed\n',
      });
      world.env.GITHUB_TOKEN = 'terces-terces-terces';
      const check = ['--check', 'cat node_modules/dep/name answer', '--setup', 'echo B=terces > .env.made'];
      const result = await json(world, ['attempt', 'Answer', '--agents', agent, ...check, ...options]);
      const [before, , after, looked] = world.model.requests.findLast(({ housekeeping }) => !housekeeping).toolResults;
      expect(before).toMatch(/installed[\s\S]*No such file[\s\S]*exit 1/);
      expect(after).toMatch(/installed(\s|\\n)+42(\s|\\n)+\[exit 0/);
      expect(looked).toContain('LOOKED2');
      expect(looked).not.toContain('TERCES');
      expect(result).toMatchObject({ code: 0, attempts: [{ files: ['answer'], check: 'passed' }] });
      await nothingLeftIn(world);
    },
  );
});

test.concurrent("Gemini's edit of a Latin-1 file, which loses its accents, is not usable", async () => {
  const world = await createWorld((request) => {
    const [, folder] = /Working directory: (.*)/.exec(`${request.system}\n${request.user}`);
    const input = { file_path: join(folder, 'a.js'), instruction: 'Mend it', old_string: 'drop', new_string: 'keep' };
    return request.toolResults.length > 0 ? { text: 'Mended.' } : { tool: { name: 'replace', input } };
  });
  writeFileSync(join(world.repo, 'a.js'), "label('opção');\ndrop();\n", 'latin1');
  const result = await json(world, ['attempt', 'Keep it', '--agents', 'gemini']);
  expect(result).toMatchObject({ code: 1, error: { message: expect.stringContaining('beyond ASCII in a.js') } });
  expect((await world.cli(['runs', 'apply', 'last', '--seat', 'gemini'])).code).toBe(1);
  expect(readFileSync(join(world.repo, 'a.js'), 'latin1')).toContain('opção');
});
