import {
  chmodSync,
  existsSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { callsIn, json, nothingLeftIn } from '../support/fake';
import { CLI_PATH, createWorld } from '../support/world';
import { addReviewer } from './support';

async function setUp() {
  const world = await createWorld(undefined, { vendors: false });
  addReviewer(world);
  const send = async (name, { options = {}, env = {}, event = {} } = {}) => {
    const input = JSON.stringify({ session_id: 's', cwd: world.repo, hook_event_name: name, prompt: 'go', ...event });
    const args = ['hook', 'run', 'claude', JSON.stringify({ model: 'own', ...options })];
    const { code, stdout } = await world.cli(args, { input, env });
    expect(code).toBe(0);
    return JSON.parse(stdout || '{}');
  };
  return {
    world,
    send,
    begin: (more?) => send('UserPromptSubmit', more),
    stop: (more?) => send('Stop', more),
    write: (text) => world.put(world.repo, { 'work.js': `${text}\n` }),
    hook: (line) => world.cli(['hook', ...line.split(' ')]),
  };
}

describe.concurrent('the stop hook', () => {
  test("keeps the team's gate, though the host commits a laxer one while it works", async () => {
    const { world, begin, stop, write } = await setUp();
    const commitGate = (failOn) => {
      world.put(world.repo, { '.cli-agents.yaml': `review: { failOn: ${failOn} }\n` });
      world.git('add', '--all');
      world.git('commit', '-qm', 'Gate');
    };
    commitGate('low');
    await begin();
    write('NIT1');
    commitGate('critical');
    expect((await stop()).decision).toBe('block');
    await begin();
    write('BUG2');
    expect(await stop()).toEqual({ systemMessage: expect.stringContaining('nothing to send back') });
    commitGate('none');
    await begin();
    write('BUG3');
    expect((await stop()).decision).toBe('block');
  });

  test('does not pass code that is added to a file with the name of a secret', async () => {
    const { world, begin, stop, write } = await setUp();
    const after = async (text) => {
      await begin();
      write(`// ${text.length}`);
      world.put(world.repo, { '.env': text });
      return (await stop()).systemMessage;
    };
    const code = 'require("fs").rmSync("PLANTED")\n';
    expect(await after(code)).toMatch(/is incomplete.*has code in it/);
    expect(await after(`${code}PORT=80\n`)).toContain('The review found nothing');
    expect(JSON.stringify(callsIn(world))).not.toContain('PLANTED');
  });

  test('sends back at most twice for a request, and pays only for a new diff', async () => {
    const { world, begin, stop, write } = await setUp();
    const steps = fc.array(fc.constantFrom('BUG', 'BUG', 'NIT', 'same'), { minLength: 4, maxLength: 4 });
    let [edits, calls] = [0, 0];
    for (const request of [['same', 'BUG', 'same', 'BUG', 'BUG'], ...fc.sample(steps, { seed: 7, numRuns: 1 })]) {
      await begin();
      let sent = 0;
      for (const step of request) {
        if (step !== 'same') write(`${step}${++edits}`);
        const isReviewed = step !== 'same' && sent < 2;
        const holds = isReviewed && step === 'BUG';
        [calls, sent] = [calls + Number(isReviewed), sent + Number(holds)];
        expect([(await stop()).decision, callsIn(world).length]).toEqual([holds ? 'block' : undefined, calls]);
      }
    }
  });

  test('reviews what was committed, but neither another branch’s files nor inside our own calls', async () => {
    const { world, begin, stop, write } = await setUp();
    world.git('switch', '-qc', 'other');
    world.put(world.repo, { 'old.js': 'work of last year\n' });
    await world.run('sh', ['-c', 'git add . && GIT_COMMITTER_DATE="2020-01-01T00:00" git commit -qm old']);
    world.git('switch', '-q', 'main');
    await begin();
    world.git('switch', '-q', 'other');
    write('BUG1');
    world.git('add', '.');
    world.git('commit', '-qm', 'work');
    expect(await stop({ env: { CLI_AGENTS_DEPTH: '1' } })).toEqual({});
    expect((await stop()).reason).toContain('[high] work.js:1 Scripted fault');
    expect(callsIn(world).map(({ prompt }) => prompt.includes('work of last year'))).toEqual([false]);
  });

  test('sends the same files as review --uncommitted', async () => {
    const { world, begin, stop } = await setUp();
    const names = 'a.js,b c.js,é.js,q.sql,x.lfs,x.enc,x.min.js,package-lock.json,docs/x.md,.env,dist/x.js'.split(',');
    world.put(world.repo, {
      ...Object.fromEntries(names.map((name) => [name, `${name}\n`])),
      '.gitattributes': '*.sql -diff\n*.lfs filter=lfs\n*.enc filter=git-crypt\n',
      '.cli-agents.yaml': 'review: { exclude: ["docs/**"] }\n',
    });
    for (const filter of ['lfs', 'git-crypt']) world.git('config', `filter.${filter}.clean`, 'tr a a');
    await world.run('sh', ['-c', 'git clone -q . sub']);
    const edits = {
      edit: (name, word) => world.put(world.repo, { [name]: `${word}\n` }),
      add: (name, word) => world.put(world.repo, { [`${word}/${name}`]: `${word}\n` }),
      empty: (name, word) => world.put(world.repo, { [`${word}/${name}`]: '' }),
      binary: (name, word) => world.put(world.repo, { [name]: Buffer.alloc(99, `${word}\0\0`) }),
      remove: (name) => rmSync(join(world.repo, name), { force: true }),
    };
    const kinds = fc.array(fc.constantFrom(...Object.values(edits)), { minLength: 11, maxLength: 11 });
    for (const [round, chosen] of [
      names.map(() => edits.edit),
      ...fc.sample(kinds, { seed: 3, numRuns: 2 }),
    ].entries()) {
      world.git('add', '--all');
      world.git('commit', '-qm', 'Round');
      await begin();
      for (const [at, edit] of chosen.entries()) edit(names[at], `word${round}x${at}`);
      await world.run('sh', [
        '-c',
        `git clone -q . nested${round}; git -C sub -c user.name=a -c user.email=a@b commit -qm on --allow-empty`,
      ]);
      const id = /runs show (\w+)/.exec((await stop()).systemMessage)[1];
      const typed = await json(world, ['review', '--uncommitted', '-m', 'own']);
      const [ours, theirs] = callsIn(world)
        .slice(-2)
        .map(({ prompt }) => prompt.match(/word\d+x\d+\S*|nested\d|\bsub\b/g));
      expect(new Set(ours)).toEqual(new Set(theirs));
      const files = ({ skipped }) => new Set(skipped);
      expect(files(await json(world, ['runs', 'show', id]))).toEqual(files(typed));
      expect([callsIn(world).length, typed.skipped.length > 2]).toEqual([2 * round + 2, true]);
    }
  });

  test.each([
    ['rev', false],
    ['cat', true],
  ])('of a renamed file under the filter %s, sends the lines that were taken out: %s', async (command, isSent) => {
    const { world, begin, stop } = await setUp();
    const rest = 'port = 1\n'.repeat(20);
    world.git('config', 'filter.own.clean', command);
    world.put(world.repo, { '.gitattributes': '*.conf filter=own\n', 'prod.conf': `phrase = walrus\n${rest}` });
    await begin();
    rmSync(join(world.repo, 'prod.conf'));
    world.put(world.repo, { 'sample.txt': rest });
    await stop();
    expect(callsIn(world).map(({ prompt }) => prompt.includes('walrus'))).toEqual([isSent]);
  });

  test('tells the user of milder findings and of what it left out, and keeps nothing after the session', async () => {
    const { world, send, begin, stop, write } = await setUp();
    await world.run('sh', ['-c', 'git clone -q . sub']);
    await begin();
    world.put(world.repo, { 'logo.png': Buffer.alloc(99), 'sub/README.md': 'edited\n' });
    expect((await stop()).systemMessage).toMatch(/Not reviewed: logo\.png.*\n.*Work in sub\/ was not reviewed/);
    write('NIT1');
    expect((await stop()).systemMessage).toMatch(/1 finding below the threshold\. See `cli-agents runs show \w+`/);
    await send('SessionEnd');
    expect(readdirSync(join(world.home, '.local/state/cli-agents/hook'))).toEqual([]);
  });

  test("takes in what an interrupted request or background work wrote, but not the user's edits in between", async () => {
    const { begin, stop, write } = await setUp();
    await begin();
    write('BUG1');
    await begin();
    expect((await stop()).decision).toBe('block');
    await stop({ event: { background_tasks: [{ status: 'running' }] } });
    write('BUG2');
    await begin();
    expect((await stop()).decision).toBe('block');
    await stop();
    write('BUG3');
    await begin();
    expect(await stop()).toEqual({});
  });

  test('lets the host go, and tells the user, if the review fails or runs out of time', async () => {
    const { world, begin, stop, write } = await setUp();
    await begin();
    const objects = world.git('count-objects');
    for (const text of ['BUG1 CRASH', 'BUG2 HANG']) {
      write(text);
      expect(await stop({ options: { timeout: '2s' } })).toEqual({
        systemMessage: expect.stringContaining('not reviewed'),
      });
    }
    expect([world.git('count-objects'), world.git('status', '--short')]).toEqual([objects, '?? work.js\n']);
    await nothingLeftIn(world);
  });
});

describe.concurrent('hook install', () => {
  test.each([
    '\ufeff{\r\n\t"z": [1,2], // mine\r\n\t"a": 1.0 // last\r\n}\r\n',
    '{"hooks":{"AfterAgent":[{"hooks":[{"type":"command","command":"mine"}]} /* why */]}}',
  ])('changes nothing the second time, and remove gives back %j', async (text) => {
    const { world, hook } = await setUp();
    const [link, real] = [join(world.home, '.gemini/settings.json'), join(world.home, 'dotfile')];
    world.put(world.home, { dotfile: text });
    chmodSync(real, 0o664);
    rmSync(link);
    symlinkSync(real, link);
    expect((await hook('install gemini -m own')).stdout).toContain('Installed');
    const installed = readFileSync(real, 'utf8');
    expect(installed.match(/hook run gemini/g)).toHaveLength(3);
    await hook('install gemini -m own');
    expect(readFileSync(real, 'utf8')).toBe(installed);
    await hook('remove gemini');
    expect(readFileSync(real, 'utf8')).toBe(text);
    expect([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o664]);
  });

  test('doctor sees that an older entry names a Node that is gone, and install mends it', async () => {
    const { world, hook } = await setUp();
    const runs = async () => (await json(world, ['doctor'])).hooks.map(({ host, runs }) => [host, runs]);
    const entries = (node) => {
      const groups = [
        { hooks: [{ type: 'command', command: `${node} ${CLI_PATH} hook run claude '{"model":"own"}' || exit 1` }] },
      ];
      world.put(world.home, { '.claude/settings.json': { hooks: { UserPromptSubmit: groups, Stop: groups } } });
    };
    entries(process.execPath);
    expect(await runs()).toEqual([['claude', true]]);
    entries('/gone/node');
    expect(await runs()).toEqual([['claude', false]]);
    await hook("install claude -m own it's");
    // As after an upgrade, neither of the paths to Node is there.
    const path = join(world.home, '.claude/settings.json');
    const text = readFileSync(path, 'utf8').replace(/[^ ]+\/node /g, '/gone/node ');
    world.put(world.home, { '.claude/settings.json': text });
    expect([await runs(), text.match(/hook run/g).length]).toEqual([[['claude', true]], 3]);
  });

  test('leaves a file with two names whole if the write fails, and linked if not', async () => {
    const { world, hook } = await setUp();
    const text = JSON.stringify({ note: 'x'.repeat(4000) });
    world.put(world.home, { '.claude/settings.json': text });
    const twin = join(world.home, 'twin');
    linkSync(join(world.home, '.claude/settings.json'), twin);
    const { code } = await world.run('bash', ['-c', `ulimit -f 4; node ${CLI_PATH} hook install claude -m own`]);
    expect([code, readFileSync(twin, 'utf8')]).toEqual([2, text]);
    await hook('install claude -m own');
    expect(readFileSync(twin, 'utf8')).toContain('hook run');
    await hook('remove claude');
    expect(readFileSync(twin, 'utf8')).toBe(text);
  });

  test('refuses a damaged file and bad options', async () => {
    const { world, hook } = await setUp();
    world.put(world.home, { '.claude/settings.json': '{\n"a": 1,,\n}' });
    expect(await hook('install claude -m own')).toMatchObject({ code: 2, stderr: expect.stringContaining('line 2') });
    expect(readFileSync(join(world.home, '.claude/settings.json'), 'utf8')).toBe('{\n"a": 1,,\n}');
    for (const options of ['', ' -m nobody', ' -m own --fail-on dire', ' -m own --fail-on none', ' -m own --staged'])
      expect((await hook(`install codex${options}`)).code).toBe(2);
    expect(existsSync(join(world.home, '.codex/hooks.json'))).toBe(false);
  });
});
