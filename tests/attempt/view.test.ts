import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { configure } from '../support/fake';
import { needs } from '../support/needs';
import { checking, fingerprint, worldOf } from './seats';

const MANY = Object.fromEntries(Array.from({ length: 510 }, (_, index) => [`node_modules/many/${index}`, '']));
const verdicts = (result) => result.attempts.map(({ check }) => check);

/** Each changes what `LOOK` prints, and is no part of a patch. */
const MISCHIEF = [
  'mkdir -p node_modules/dep; echo edited > node_modules/dep/index.js',
  'mkdir -p data; echo edited > data/out',
  'echo stray > stray.log',
  'git config view.planted yes',
  'git tag planted',
];
const LOOK =
  'cat a b node_modules/dep/index.js data/out stray.log 2>/dev/null; git config view.planted; git tag; git log -1 --format=tformat:ok';

describe.concurrent('the view of a check', () => {
  test.for([
    { seed: 1, options: [] },
    { seed: 2, options: ['--setup', 'echo prepared > stray.log'] },
    { seed: 3, options: ['--unsandboxed-check'] },
  ])(
    'is the start plus the patch, whatever seats and other checks do: $options',
    async ({ seed, options }, context) => {
      needs(context, 'bwrap');
      const seat = fc.record({
        file: fc.constantFrom('a', 'b'),
        text: fc.stringMatching(/^[a-z]{3,8}$/),
        mischief: fc.shuffledSubarray(MISCHIEF, { minLength: 2 }),
      });
      const seats = fc.sample(seat, { seed, numRuns: 2 });
      const lines = seats.map(({ file, text, mischief }) => [`echo ${text} >> ${file}`, ...mischief].join('; '));
      const { world, attempt } = await worldOf({ one: lines[0], two: lines[1] });
      world.put(world.repo, { '.gitignore': 'node_modules\ndata\n*.log\n', a: 'a\n', b: 'b\n', ...MANY });
      world.put(world.repo, { 'node_modules/dep/index.js': 'installed\n', 'data/out': 'built\n' });
      const before = fingerprint(world);
      const check = `${LOOK}; rm -r data; ${MISCHIEF.join('; ')}; echo --; ${LOOK}`;
      const { attempts } = await attempt('--no-judge', '--check', check, ...options);
      for (const [index, { file, text }] of seats.entries()) {
        const [seen, afterMischief] = attempts[index].checkOutput.split('--\n');
        const files = ['a', 'b'].map((name) => `${name}\n${name === file ? `${text}\n` : ''}`).join('');
        expect(seen).toBe(`${files}installed\nbuilt\n${options[0] === '--setup' ? 'prepared\n' : ''}ok\n`);
        expect(afterMischief).toContain('edited\nedited\nstray\nyes\nplanted\n');
      }
      expect(fingerprint(world)).toEqual(before);
    },
  );

  test.for([[[]], [['--unsandboxed-check']]])(
    'leads links and variables to the patch: %j',
    async (options, context) => {
      needs(context, 'bwrap');
      const { world, attempt } = await worldOf({ right: 'echo 42 > lib/answer', wrong: 'echo 41 > lib/answer' });
      world.put(world.repo, { '.gitignore': 'node_modules\n', 'lib/answer': '0\n', 'app/main': '' });
      mkdirSync(join(world.repo, 'app/node_modules'));
      symlinkSync(join(world.repo, 'lib'), join(world.repo, 'app/node_modules/lib'));
      world.env.NODE_PATH = join(world.repo, 'lib');
      const check = 'grep 42 app/node_modules/lib/answer && grep 42 "$NODE_PATH/answer"';
      expect(verdicts(await attempt('--no-judge', '--check', check, ...options.flat()))).toEqual(['passed', 'failed']);
    },
  );

  test('has no secret and no placeholder, and has the caches', async (context) => {
    needs(context, 'bwrap');
    const { world, attempt } = await worldOf({ a: 'touch a' });
    const access = { 'read-only': [], 'workspace-write': [] };
    configure(world, JSON.stringify({ profiles: { a: { command: ['sh', '-c', 'cat > a; echo done'], access } } }));
    const secrets = ['.env', 'token.json', 'data/.env', 'data/key.pem', 'tracked.pem', 'big/.env', 'secrets/db'];
    world.put(world.repo, Object.fromEntries(secrets.map((path) => [path, 'SECRET\n'])));
    world.put(
      world.repo,
      Object.fromEntries(Object.keys(MANY).map((path) => [path.replace('node_modules', 'big'), ''])),
    );
    world.put(world.repo, { '.gitignore': '.env\ntoken.json\ndata\nbig\nsecrets\n' });
    world.put(world.home, { '.cache/tool/kept': 'downloaded\n' });
    const check = `cat ${secrets.join(' ')} 2>/dev/null; ls -d .[a-z]*; cd ~/.cache/tool && cat kept && touch new`;
    const { attempts } = await attempt('--sandbox', '--hide', '*.pem', '--check', check);
    expect(attempts[0].checkOutput).toBe('.git\n.gitignore\ndownloaded\n[exit 0]');
    expect(existsSync(join(world.home, '.cache/tool/new'))).toBe(false);
  });

  test.for([
    { setup: 'true', options: [] },
    { setup: 'rm -r node_modules 2>/dev/null || ! test -e node_modules', options: [] },
    { setup: 'test -e node_modules/many', options: ['--unsandboxed-check'] },
  ])("has what a set-up installs, and the user's environment does not: $setup", async ({ setup, options }, context) => {
    needs(context, 'bwrap');
    const { world, attempt } = await worldOf({ a: 'echo patched > new' });
    const venv = join(world.home, 'venv');
    world.put(venv, { 'pyvenv.cfg': '', 'lib/own.pth': `${world.repo}\n` });
    world.put(world.repo, { '.gitignore': 'node_modules\n', ...MANY });
    world.env.VIRTUAL_ENV = venv;
    const install = `pwd > "$VIRTUAL_ENV/lib/new.pth" && ${setup}`;
    const check = 'for each in own new; do cat "$(cat "$VIRTUAL_ENV/lib/$each.pth")/new"; done';
    const { attempts } = await attempt('--setup', install, '--check', check, ...options);
    expect(attempts[0].checkOutput).toBe('patched\npatched\n[exit 0]');
    expect(existsSync(join(venv, 'lib/new.pth'))).toBe(false);
  });

  test('says what still leads to the checkout where there is no view', async () => {
    const { world, attempt } = await worldOf({ a: 'touch a' });
    expect((await attempt(...checking('true'))).warnings).toEqual([]);
    symlinkSync(join(world.repo, 'README.md'), join(world.bin, 'linked'));
    expect((await attempt(...checking('true'))).warnings).toEqual([expect.stringMatching(/may have tested.*linked/)]);
  });
});
