// What can be shown without a Mac. seatbelt-real.test.ts has the rest.

import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { FOOTPRINTS } from '../../src/agents';
import { guardClaude } from '../../src/agents/claude/guard';
import { codexProgram } from '../../src/agents/codex';
import { openRepository } from '../../src/git/git';
import { copyWorkingTree, readWorkingTree } from '../../src/git/working-tree';
import { checkPatch } from '../../src/kinds/attempt/check';
import { installHint, startHint } from '../../src/process/namespaces';
import { Scope } from '../../src/process/scope';
import { requireSandbox } from '../../src/sandbox/availability';
import { openSandbox } from '../../src/sandbox/sandbox';
import { seatbeltArguments } from '../../src/sandbox/seatbelt-profile';
import { createWorld } from '../support/world';

const standIn = vi.hoisted(() => ({ file: '', fault: undefined }));
vi.mock('../../src/sandbox/seatbelt-proof', () => ({
  get SANDBOX_EXEC() {
    return standIn.file;
  },
  seatbeltFault: () => standIn.fault,
}));
const { seatbeltFault } = await vi.importActual('../../src/sandbox/seatbelt-proof');

const { platform } = process;
const pretend = (value) => Object.defineProperty(process, 'platform', { value });
const { signal } = new AbortController();
const TO_PROGRAM = 'while [ "$1" != -- ]; do shift; done; shift';

afterEach(() => {
  pretend(platform);
  standIn.fault = undefined;
  vi.unstubAllEnvs();
});

async function setUp(script = '') {
  const world = await createWorld(undefined, { vendors: false });
  vi.stubEnv('HOME', world.home);
  vi.stubEnv('XDG_CACHE_HOME', join(world.home, '.cache'));
  standIn.file = join(world.tmp, 'sandbox-exec');
  writeFileSync(standIn.file, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return world;
}

const parameters = (args) =>
  Object.fromEntries(args.flatMap((arg) => (/^-DP\d+=/.test(arg) ? [/^-D(\w+)=(.*)$/s.exec(arg).slice(1)] : [])));

/** Reads the profile as Seatbelt is said to: the last statement that matches decides. */
function rights(args, path) {
  const values = parameters(args);
  const may = { 'file-read*': true, 'file-write*': false, 'file-write-unlink': true };
  for (const [, verdict, operations, filter, name] of args[1].matchAll(
    /^\((allow|deny) ([^(]+) (?:\(with errno ENOENT\) )?\((\w+) \(param "(\w+)"\)\)\)$/gm,
  )) {
    const start = { subpath: `${values[name]}/`, prefix: values[name] }[filter];
    if (path === values[name] || (start && path.startsWith(start)))
      for (const operation of operations.split(' ')) may[operation] = verdict === 'allow';
  }
  if (may['file-write*']) return may['file-write-unlink'] ? 'write' : 'pinned';
  return may['file-read*'] ? 'read' : 'hidden';
}

describe('the profile', () => {
  const argumentsOf = (...rules) => seatbeltArguments({ rules, sockets: [], keychain: false });

  test.each(['a"b', 'a\\', 'a\nb', '")) (allow default) ;', 'a=b *[é]'])(
    'is the same text for a folder named %j',
    (name) => {
      const [awkward, plain] = [name, 'plain'].map((each) =>
        argumentsOf(['write', `/nowhere/${each}`], ['hidden', `/nowhere/${each}/key`]),
      );
      expect(awkward[1]).toBe(plain[1]);
      expect(awkward[1]).toMatch(/^\(version 1\)\n\(deny default\)\n/);
      expect(['/file', '/key', 'x'].map((end) => rights(awkward, `/nowhere/${name}${end}`))).toEqual([
        'write',
        'hidden',
        'read',
      ]);
    },
  );

  test('names what /tmp and /var lead to, also for a file that is not there yet', async () => {
    const root = realpathSync((await setUp()).tmp);
    for (const name of ['tmp', 'var']) {
      mkdirSync(join(root, 'private', name), { recursive: true });
      symlinkSync(`private/${name}`, join(root, name));
    }
    const args = argumentsOf(['write', join(root, 'tmp')], ['hidden', join(root, 'var/not/yet')]);
    expect(Object.values(parameters(args))).toEqual([join(root, 'private/tmp'), join(root, 'private/var/not/yet')]);
  });

  test('makes what is hidden look absent, but for the folders on the way to what is not', () => {
    const args = argumentsOf(['hidden', '/h/.npmrc'], ['hidden', '/t'], ['write', '/t/a/own']);
    const values = parameters(args);
    const named = (pattern) => [...args[1].matchAll(pattern)].map(([, name]) => values[name]).sort();
    expect(named(/deny file-read\* file-test-existence \(with errno ENOENT\) \(subpath \(param "(\w+)/g)).toEqual([
      '/h/.npmrc',
      '/t',
    ]);
    expect(named(/allow file-read-metadata file-test-existence \(literal \(param "(\w+)/g)).toEqual(['/t', '/t/a']);
    expect(args[1]).not.toMatch(/\(allow file-read-metadata\)|no-sandbox|sysmond/);
  });

  test('lets the deeper rule win, and keeps the folders above it from moving', () => {
    const args = argumentsOf(['hidden', '/w/a/b/key'], ['write', '/w']);
    expect(['/w', '/w/a', '/w/a/b', '/w/a/b/key', '/w/c'].map((path) => rights(args, path))).toEqual([
      'pinned',
      'pinned',
      'pinned',
      'hidden',
      'write',
    ]);
  });
});

describe('the trial', () => {
  const honest = 'touch open/made; cat plain; echo finished';
  test.each([
    ['enforces nothing', `${TO_PROGRAM}; exec "$@"`, /forbidden write/],
    ['starts nothing', 'echo "sandbox-exec: sandbox_apply: Operation not permitted" >&2; exit 71', /sandbox_apply/],
    ['only says yes', 'exit 0', /did not run/],
    ['denies everything', 'echo finished', /allowed write/],
    ['denies every read', 'touch open/made; echo finished', /allowed read/],
    ['guards only writes', `${honest}; cat open/inner/secret`, /hidden file be read/],
    ['guards only reads', `${honest}; touch made`, /forbidden write/],
    ['ignores an inner rule', `${honest}; touch open/kept/made`, /forbidden write/],
    ['lets folders move', `${honest}; mv open/inner open/moved`, /moved/],
  ])('fails a stand-in that %s, each time', async (_, script, fault) => {
    await setUp(script);
    for (const _time of [1, 2]) expect(seatbeltFault(standIn.file)).toMatch(fault);
  });

  test('is passed once, and repeated when the program changes', async () => {
    await setUp(`echo >> "$0.runs"; ${honest}`);
    for (const _time of [1, 2]) expect(seatbeltFault(standIn.file)).toBeUndefined();
    expect(readFileSync(`${standIn.file}.runs`, 'utf8')).toBe('\n');
    writeFileSync(standIn.file, `#!/bin/sh\n${TO_PROGRAM}; exec "$@"`);
    expect(seatbeltFault(standIn.file)).toMatch(/forbidden/);
    expect(seatbeltFault(`${standIn.file}.none`)).toMatch(/missing/);
  });

  test('decides whether there is a sandbox', () => {
    expect(requireSandbox('darwin')).toBe(standIn.file);
    standIn.fault = 'it let a forbidden write through';
    expect(() => requireSandbox('darwin')).toThrow(standIn.fault);
  });
});

describe('on macOS', () => {
  test('an agent writes its work and its sessions, and nothing that runs later', async () => {
    const world = await setUp();
    world.put(world.home, { '.ssh/id': 'key', '.claude/settings.json': '{}' });
    const [cwd, home] = [world.repo, world.home].map((path) => realpathSync(path));
    const place = { cwd, env: { HOME: home, PATH: process.env.PATH } };
    const needs = await FOOTPRINTS.claude.sandboxNeeds(place);
    const scope = new Scope();
    pretend('darwin');
    const sandbox = await openSandbox(
      { ...place, footprints: FOOTPRINTS, writes: true, hide: [], projects: [], needs },
      scope,
    );
    const { args, env } = sandbox.wrap({ ...place, file: '/bin/echo', args: ['hi'] });
    const temp = realpathSync(env.TMPDIR);
    sandbox.close();
    expect([basename(temp), existsSync(temp)]).toEqual([env.DIRHELPER_USER_DIR_SUFFIX, false]);
    const onMac = `/private/var/folders/ab/${'c'.repeat(30)}/T/${basename(temp)}`;
    expect(`${onMac}/pymp-12345678/listener-12345678`.length).toBeLessThanOrEqual(103);
    pretend(platform);
    scope.close();
    const expected = {
      [`${cwd}/new`]: 'write',
      [`${temp}/new`]: 'write',
      [`${cwd}/.git/config`]: 'read',
      [`${cwd}/.claude/settings.json`]: 'read',
      [`${home}/.ssh/id`]: 'hidden',
      [`${home}/.claude/settings.json`]: 'read',
      [`${home}/.claude/.claude.json`]: 'read',
      [`${home}/.claude/shell-snapshots/x`]: 'read',
      [`${home}/.claude/.credentials.json`]: 'write',
      [`${home}/.claude/${needs.state.lasting[0]}/session`]: 'write',
      [`${home}/.claude/${needs.state.frozen[0]}/note`]: 'read',
      [`${realpathSync('/tmp')}/another-call`]: 'hidden',
    };
    expect(Object.fromEntries(Object.keys(expected).map((path) => [path, rights(args, path)]))).toEqual(expected);
    expect(args.slice(-3)).toEqual(['--', '/bin/echo', 'hi']);
  });

  test.each([null, 'touch built'])(
    'a check has node_modules and the venv in its copy, and not the checkout (set-up: %s)',
    async (setup) => {
      const world = await setUp(`printf '%s\\0' "$@" > "$0.args"; ${TO_PROGRAM}; exec "$@"`);
      const repo = realpathSync(world.repo);
      world.put(repo, {
        '.gitignore': 'node_modules\n.venv\n',
        'node_modules/a/index.js': '',
        '.venv/pyvenv.cfg': '',
        '.venv/lib/own.pth': repo,
      });
      const start = await readWorkingTree(await openRepository(repo, signal), signal);
      const check = `test -f node_modules/a/index.js && test "$(cat .venv/lib/own.pth)" = "$(pwd -P)" && mkdir "$GOCACHE" && printf '%s\\n' "$(pwd -P)" "$GOCACHE" > ${standIn.file}.places`;
      pretend('darwin');
      const result = await checkPatch({ cwd: repo, start, setup, check, checkTimeoutMs: 20_000 }, null, {
        signal,
        warn() {},
      });
      expect(result).toMatchObject({ passed: true });
      const args = readFileSync(`${standIn.file}.args`, 'utf8').split('\0');
      const [copy, cache] = readFileSync(`${standIn.file}.places`, 'utf8').split('\n');
      const paths = [`${copy}/node_modules/a`, cache, `${repo}/.gitignore`, `${repo}/.git/objects/pack`];
      expect(paths.map((path) => rights(args, path))).toEqual(['write', 'write', 'hidden', 'read']);
      expect(args[1]).not.toContain('SecurityServer');
      expect(existsSync(copy)).toBe(false);
    },
  );

  test("a check finds Poetry's environment under the name of its copy", async () => {
    const world = await setUp(`${TO_PROGRAM}; exec "$@"`);
    const repo = realpathSync(world.repo);
    const tag = createHash('sha256').update(join(repo, 'api')).digest('base64url').slice(0, 8);
    world.put(repo, { 'api/pyproject.toml': '' });
    world.put(join(world.home, 'Library/Caches/pypoetry/virtualenvs'), {
      [`api-${tag}-py3.12/own.pth`]: join(repo, 'api'),
      'other-12345678-py3.12/own.pth': '',
    });
    const start = await readWorkingTree(await openRepository(repo, signal), signal);
    const hash = `crypto.createHash("sha256").update(process.cwd()).digest("base64url").slice(0, 8)`;
    const check = `cd api && here=$(pwd -P) && name=api-$("${process.execPath}" -p '${hash}')-py3.12 &&
      cd "$POETRY_VIRTUALENVS_PATH" && test "$(ls)" = "$name" && test "$(cat "$name/own.pth")" = "$here"`;
    pretend('darwin');
    const job = { cwd: repo, start, setup: null, check, checkTimeoutMs: 20_000 };
    expect(await checkPatch(job, null, { signal, warn() {} })).toMatchObject({ passed: true });
  });

  test('no second sandbox is started inside ours', async () => {
    const world = await setUp();
    const request = {
      agent: {},
      access: 'workspace-write',
      allowCommands: ['make'],
      cwd: world.repo,
      scratchDir: world.tmp,
      env: { HOME: world.home, PATH: process.env.PATH },
      footprints: FOOTPRINTS,
    };
    const ownSandbox = (sandboxed) =>
      JSON.parse(guardClaude({ ...request, sandboxed }, {}).files['settings.json']).sandbox;
    const codex = (sandboxed) => () => codexProgram.checkAccess({ profile: 'codex' }, 'read-only', sandboxed);
    pretend('linux');
    expect(codex(true)).not.toThrow();
    pretend('darwin');
    expect(codex(true)).toThrow('one sandbox inside another');
    expect(codex(false)).not.toThrow();
    expect(ownSandbox(true)?.enabled).toBeFalsy();
    expect(ownSandbox(false).enabled).toBe(true);
  });
});

test('a hint names the remedy of its own system', () => {
  const files = (name, text) => (path) => (path.endsWith(name) ? text : '');
  expect(startHint('linux', files('apparmor_restrict_unprivileged_userns', '1'))).toMatch(/apparmor_parser.*sysctl/);
  expect(startHint('linux', files('unprivileged_userns_clone', '0'))).toContain('userns_clone=1');
  expect(startHint('darwin')).not.toMatch(/sysctl|bwrap|namespace/);
  expect(installHint(files('os-release', 'ID=rocky\nID_LIKE="rhel fedora"'))).toContain('dnf');
  expect(installHint(files('os-release', 'ID=ubuntu'))).toContain('apt-get');
});

test.each(['true', 'false'])('a private copy treats file names as the checkout does: %s', async (value) => {
  const world = await setUp();
  const keys = ['core.ignorecase', 'core.precomposeunicode'];
  for (const key of keys) world.git('config', key, value);
  const copy = await copyWorkingTree(await readWorkingTree(await openRepository(world.repo, signal), signal), signal);
  try {
    for (const key of keys) expect(world.git('-C', copy.git.directory, 'config', '--local', key).trim()).toBe(value);
  } finally {
    copy.close();
  }
});
