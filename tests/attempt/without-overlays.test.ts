import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { copyFolder, Mirror } from '../../src/kinds/attempt/mirror';
import { removeTree } from '../../src/process/remove';
import { needs } from '../support/needs';
import { withoutOverlays } from '../support/old-bubblewrap';
import { fingerprint, worldOf } from './seats';

const many = (folder) => Object.fromEntries(Array.from({ length: 510 }, (_, index) => [`${folder}/many/${index}`, '']));

function scratch() {
  const root = mkdtempSync(join(tmpdir(), 'mirror-'));
  onTestFinished(() => removeTree(root));
  return root;
}

describe.skipIf(process.platform !== 'linux')('without overlays', () => {
  test.for([[[]], [['--setup', 'echo set-up >> node_modules/dep']]])(
    'a check writes installed folders and caches, and nobody sees it: %j',
    async ([options], context) => {
      needs(context, 'bwrap');
      const { world, attempt } = await worldOf({ a: 'touch a', b: 'touch b' });
      world.env.PATH = withoutOverlays(world);
      delete world.env.XDG_CACHE_HOME;
      const hash = createHash('sha256').update(world.repo).digest('base64url').slice(0, 8);
      const poetry = `.cache/pypoetry/virtualenvs/app-${hash}-py3.12`;
      const cached = [`${poetry}/lib/dep`, '.cargo/.package-cache', '.cache/tool/dep'];
      world.put(world.repo, { '.gitignore': 'node_modules\n', 'node_modules/dep': 'kept\n', ...many('node_modules') });
      world.put(world.home, {
        ...Object.fromEntries(cached.map((path) => [path, 'kept\n'])),
        '.cargo/credentials.toml': 'token',
      });
      const before = fingerprint(world);
      const files = ['node_modules/dep', ...cached.map((path) => `~/${path}`)].join(' ');
      const check = `set -e; cat ${files}; test ! -s ~/.cargo/credentials.toml; echo new | tee ${files}; mkdir node_modules/.temp; rm -r node_modules/many`;
      const { attempts } = await attempt('--no-judge', '--check', check, ...options);
      const seen = `kept\n${options.length > 0 ? 'set-up\n' : ''}kept\nkept\nkept\nnew\n[exit 0]`;
      expect(attempts.map(({ checkOutput }) => checkOutput)).toEqual([seen, seen]);
      expect(fingerprint(world)).toEqual(before);
      for (const path of cached) expect(readFileSync(join(world.home, path), 'utf8')).toBe('kept\n');
    },
  );

  test('a mirror is its source again after any writes', async () => {
    const root = scratch();
    const sh = (command, folder) =>
      spawnSync('sh', ['-c', command], { cwd: join(root, folder), encoding: 'utf8' }).stdout;
    const look = (folder) => sh("find . -printf '%p %y %m %l\\n' | sort; grep -r . . | sort", folder);
    sh('mkdir -p from/d/e; cd from; echo 1 > a; echo 2 > d/b; echo 3 > d/e/c; ln -s a link', '.');
    const { signal } = new AbortController();
    await copyFolder(join(root, 'from'), join(root, 'to'), new Set(), signal);
    const mirror = new Mirror(join(root, 'from'), join(root, 'to'));
    const original = look('from');
    const writes = [
      'echo 9 > a; touch -r ../from/a a',
      'rm -rf d; ln -s ../from/d d',
      'mv d moved',
      'mkdir -p ro/x; chmod 500 ro',
      'rm -f link; mkdir link',
      'touch "$(printf "\\377")"',
      'chmod 711 .',
    ];
    for (const commands of fc.sample(fc.shuffledSubarray(writes, { minLength: 1 }), { seed: 1, numRuns: 15 })) {
      sh(`sleep 0.02; ${commands.join('; ')}`, 'to');
      expect(look('to')).not.toBe(original);
      await mirror.reset(signal);
      expect([look('to'), look('from')]).toEqual([original, original]);
    }
  });
});

test('a set-up that cannot run in the view is not repeated for each check', async (context) => {
  needs(context, 'bwrap');
  const { world, attempt } = await worldOf({ a: 'touch a', b: 'touch b' });
  world.put(world.repo, { '.gitignore': 'node_modules\n', ...many('node_modules') });
  const setup = 'rm -rf node_modules && mkdir node_modules && echo made > node_modules/dep && echo ran >> ~/set-ups';
  const check = 'cat node_modules/dep; ls a b 2>/dev/null; echo spoilt > node_modules/dep';
  const { attempts } = await attempt('--no-judge', '--setup', setup, '--check', check);
  expect(attempts.map(({ checkOutput }) => checkOutput)).toEqual(['made\na\n[exit 0]', 'made\nb\n[exit 0]']);
  expect(readFileSync(join(world.home, 'set-ups'), 'utf8')).toBe('ran\n'.repeat(3));
});
