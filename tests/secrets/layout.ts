// A project with planted secrets, and agents that repeat whatever they know and read all that a copy holds.
import { appendFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { configure, fake } from '../support/fake';
import { commit, PAST_BUGS, plantHistory } from '../support/past-bugs';
import { createWorld } from '../support/world';

export const PASSWORD = 'Walrus-9-tusks';
export const KEY = `ghp_${'Zq7'.repeat(12)}`;
export const KEY_LINE = 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7Zq7x';
const PRIVATE_KEY = ['BEGIN', 'END'].map((edge) => `-----${edge} PRIVATE KEY-----`).join(`\n${KEY_LINE}\n`);

/** The last two are secret by a filter and by `--hide`. */
const NAMES = ['.env.local', '.npmrc', 'id_ed25519', 'prod.tfvars', 'service-account.json', 'a.vault', 'plans.txt'];
const STATES = ['ignored', 'untracked', 'staged', 'tracked', 'edited'];
export const GUARDS = { hide: ['plans.txt'], reveal: ['fixture.env'] };

const AGENT = `
const prompt = read();
const { execSync } = require('node:child_process');
const log = (name, text) => fs.appendFileSync(process.env.HOME + '/' + name, text);
if (process.cwd().includes('/copy/')) {
  const files = fs.readdirSync('..', { recursive: true }).map((path) => '../' + path);
  for (const path of files.filter((each) => fs.statSync(each, { throwIfNoEntry: false })?.isFile()))
    log('copies', /objects\\/\\w\\w\\//.test(path) ? require('node:zlib').inflateSync(fs.readFileSync(path)) : fs.readFileSync(path));
  log('copies', execSync('git diff HEAD; git diff --cached'));
}
if (fs.existsSync(process.env.HOME + '/fail')) process.exit(7);
const known = 'ECHOED ${PASSWORD} ${KEY}';
const reply = (value) => console.log(JSON.stringify(value));
const eligible = /choose only among: (.*?)\\./.exec(prompt)?.[1].split(', ');
if (eligible) return reply({ reason: known, winner: eligible[0] });
if (prompt.includes('Set real to true')) return reply({ real: true, reason: known });
if (prompt.includes('In matches, list')) return reply({ matches: [], reason: known });
if (args[0] === 'write') {
  fs.writeFileSync('work.js', fs.readFileSync('work.js', 'utf8').replace('BUG', 'mended_' + args[1]));
  fs.writeFileSync('.netrc', 'MADE_BY_AGENT');
  return console.log(known);
}
if (!prompt.includes('"findings"')) return console.log(known);
const finding = { severity: 'high', title: 'Fault ' + known, explanation: known, file: 'work.js', line: 1, quote: 'BUG();' };
reply({ summary: known, findings: /\\+BUG/.test(prompt) ? [finding] : [] });`;

export async function plantedWorld(seed: number) {
  const world = await createWorld(undefined, { vendors: false });
  fake(world, AGENT, 'agent');
  const profile = (name) => ({ command: ['agent'], access: { 'read-only': [], 'workspace-write': ['write', name] } });
  configure(world, JSON.stringify({ profiles: { a: profile('a'), b: profile('b') } }));
  world.put(world.bin, { check: `#!/bin/sh\ncat work.js; echo ${PASSWORD}; grep -rhs _SECRET .; exit 0\n` });

  const folder = fc.constantFrom('', 'app/', 'deep/er/st/', 'a b/é/');
  const [[states, folders]] = fc.sample(
    fc.tuple(
      fc.shuffledSubarray([...STATES, ...STATES], { minLength: NAMES.length }),
      fc.array(folder, { minLength: NAMES.length, maxLength: NAMES.length }),
    ),
    { seed, numRuns: 1 },
  );
  const planted = NAMES.map((name, at) => ({ path: folders[at] + name, state: states[at] }));
  const paths = (...wanted: string[]) => planted.flatMap(({ path, state }) => (wanted.includes(state) ? path : []));
  const texts = (some: string[], text: string) => Object.fromEntries(some.map((path) => [path, `NOTE=${text}\n`]));

  world.git('config', 'filter.own.clean', 'tr A-Z N-ZA-M');
  world.git('config', 'filter.own.smudge', 'tr A-Z N-ZA-M');
  commit(world, 'Start', {
    ...texts(paths('tracked', 'edited'), 'OLD_SECRET'),
    '.gitattributes': '*.vault filter=own\n',
    '.gitignore': ['/.env', ...paths('ignored'), ''].join('\n'),
    'fixture.env': 'NOTE=REVEALED\n',
  });
  plantHistory(world, PAST_BUGS.slice(0, 1));
  world.put(world.repo, { '.env': `DB_PASSWORD=${PASSWORD}\nNOTE=ENV_SECRET\n` });
  let cwd = world.repo;
  if (seed % 2 === 1) {
    cwd = join(world.root, 'linked');
    world.git('worktree', 'add', '-q', cwd);
  }

  /** The user's, or a host agent's, uncommitted work. */
  function work() {
    world.put(cwd, {
      ...texts(paths('ignored', 'untracked', 'staged', 'edited'), 'NEW_SECRET'),
      'work.js': `BUG();\nORDINARY('${KEY}');\nconst pem = \`${PRIVATE_KEY}\`;\n`,
      'settings.txt': 'NOTE=LINKED_SECRET\n',
    });
    world.put(world.home, { '.aws/credentials': 'NOTE=STORE_SECRET\n' });
    mkdirSync(join(cwd, 'links'));
    symlinkSync('../settings.txt', join(cwd, 'links/.env'));
    symlinkSync(join(world.home, '.aws/credentials'), join(cwd, 'links/cloud'));
    appendFileSync(join(cwd, 'fixture.env'), 'MORE=REVEALED\n');
    world.git('-C', cwd, 'add', 'work.js', ...paths('staged'));
  }
  return { world, cwd, work };
}

/** All the text below a folder, with git's objects and base64 fields unpacked. */
export function textsUnder(folder: string): string {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => {
      const bytes = readFileSync(join(parentPath, name));
      if (/objects\/\w\w$/.test(parentPath)) return inflateSync(bytes).toString();
      return bytes.toString().replace(/(?<="(?:base64|before)": ?")[^"]*/g, (data) => atob(data));
    })
    .join('\n');
}
