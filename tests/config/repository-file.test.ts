import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { parseConfig, parseRepositoryFile } from '../../src/config/parse-config';
import { sayTaken } from '../../src/config/repository-file';
import { findTestCommand } from '../../src/config/test-command';
import { prepareReviewOf } from '../../src/hook/review-patch';
import { loadKind } from '../../src/jobs/kinds';
import { prepareJob } from '../../src/jobs/prepare';
import { review } from '../../src/kinds/review';
import { reviewWorld, SIGN, WRONG_SUM } from '../review/command';
import { createRepository, filesOf, refusal } from '../review/support';
import { configure, fakeWorld, json, readIn } from '../support/fake';

const FILE = '.cli-agents.yaml';
const TEAM = 'review: { agents: [a, b], exclude: [dist], failOn: high, verify: true }\n';
const LAX = 'review: { agents: [b], exclude: [src], failOn: none }\n';
const CHANGE = { ...WRONG_SUM, 'dist/out.js': 'built\n' };
const OF_TEAM = { seats: ['a', 'b'], excludes: ['dist'], failOn: 'high', verify: true };
const PLAIN = { seats: ['c'], excludes: [], failOn: null, verify: false };

async function teamRepository(user = {}) {
  const repository = await createRepository();
  const profile = { command: ['true'], access: { 'read-only': [] } };
  const profiles = { a: profile, b: profile, c: profile, gone: { ...profile, command: ['no-such-program'] } };
  configure(repository, JSON.stringify({ defaults: { model: 'c' }, profiles, ...user }));
  vi.stubEnv('CLI_AGENTS_CONFIG', undefined);
  const settle = async (options = {}) => {
    const warnings = [];
    const job = await prepareJob(await loadKind(review), { cwd: repository.repo, ...options }, {}, warnings);
    const { scope, failOn, verify } = job.review;
    const seats = job.seats.map(({ name }) => name);
    const chosen = { seats, excludes: scope.excludes, failOn, verify: Boolean(verify) };
    return { chosen, files: filesOf(job.review), said: warnings.join('\n') };
  };
  return { ...repository, settle };
}

test('flags win over the repository, the repository over the user, and the user over a fallback', async () => {
  const { commit, write, settle } = await teamRepository({ review: { failOn: 'low', exclude: 'docs', agents: 'b' } });
  commit({ [FILE]: 'review: { agents: [a, b], failOn: high, verify: true }' });
  write(CHANGE);
  const given = { uncommitted: true, fallback: ['fail-on=critical', 'agents=c'] };
  const plain = await settle(given);
  expect(plain.chosen).toEqual({ ...OF_TEAM, excludes: ['docs'] });
  expect(plain.said).toBe(`From ${FILE}: agents a, b; failOn high; verify true.`);
  const flagged = await settle({ ...given, model: 'c', failOn: 'none', noVerify: true, exclude: 'x' });
  expect(flagged).toMatchObject({ chosen: { ...PLAIN, excludes: ['x'] }, said: '' });
  const ignored = await settle({ ...given, noRepoConfig: true });
  expect(ignored.chosen).toEqual({ seats: ['b'], excludes: ['docs'], failOn: 'low', verify: false });
  expect((await settle()).chosen.failOn).toBe('high');
});

test('a change never configures its own review, however it is named', async () => {
  const { commit, write, git, settle, repo, root, put } = await teamRepository();
  commit({ [FILE]: TEAM });
  const base = git('rev-parse', 'HEAD').trim();
  const expectTeams = async (options) => {
    const { chosen, files, said } = await settle(options);
    expect(chosen, JSON.stringify(options)).toEqual(OF_TEAM);
    expect(files).toEqual([FILE, 'src/sum.js']);
    expect(said).toMatch(/differs in the working copy/);
  };
  write({ ...CHANGE, [FILE]: LAX });
  git('add', '--all');
  const diff = join(root, 'change.diff');
  put(root, { 'change.diff': git('diff', '--cached') });
  for (const options of [{ staged: true }, { uncommitted: true, cwd: join(repo, 'src') }, { diff }])
    await expectTeams(options);
  const trees = { git: { directory: repo }, from: base, to: git('write-tree').trim(), description: 'it', base };
  const hooked = await prepareReviewOf(trees, { cwd: repo, model: 'c' });
  expect(hooked.review).toMatchObject({ failOn: 'high', scope: { excludes: ['dist'] } });
  commit();
  for (const options of [{ base }, { commit: 'HEAD' }, { diff }]) await expectTeams(options);
  put(root, { 'change.diff': git('diff', base).replace(/^index .*\n/gm, '') });
  await expect(settle({ diff })).rejects.toMatchObject(refusal(/does not say from which version/, /--base/));

  write({ 'src/next.js': 'next\n' });
  expect(await settle({ uncommitted: true })).toMatchObject({ chosen: { seats: ['b'] }, files: [] });
});

test('a file counts from its commit on, until its removal is in the base', async () => {
  const { commit, write, git, settle, repo } = await teamRepository();
  write({ [FILE]: 'review: { failon: high }' });
  const early = await settle({ uncommitted: true });
  expect(early.chosen).toEqual(PLAIN);
  expect(early.said).toMatch(/not in force yet.*Did you mean failOn/);
  commit({ [FILE]: TEAM });
  for (const commit of ['HEAD', git('rev-list', '--max-parents=0', 'HEAD').trim()])
    expect((await settle({ commit })).chosen).toEqual(PLAIN);
  rmSync(join(repo, FILE));
  expect(await settle({ uncommitted: true })).toMatchObject({
    chosen: OF_TEAM,
    said: expect.stringMatching(/missing/),
  });
});

test('links are followed only inside the repository, and any encoding reads alike', async () => {
  const { commit, settle, repo, root, put } = await teamRepository();
  symlinkSync('ci/team.yaml', join(repo, FILE));
  commit({ 'ci/team.yaml': Buffer.from(`\ufeff${TEAM.replace('\n', '\r\n')}`, 'utf16le') });
  expect(await settle({ staged: true })).toMatchObject({ chosen: OF_TEAM, said: expect.stringMatching(/^From/) });
  rmSync(join(repo, FILE));
  put(root, { 'outside.yaml': TEAM });
  symlinkSync(join(root, 'outside.yaml'), join(repo, FILE));
  commit();
  await expect(settle({ staged: true })).rejects.toMatchObject(refusal(/leads out/, /--no-repo-config/));
});

test.each([
  ['gone', /no-such-program/],
  ['theirs', /no profile "theirs"/],
  ['a:--evil', /cannot be a model/],
  ['a:word', /cannot give it an argument/],
  ['./role.md=a', /names a file as its role/],
])('the reviewer %s is refused, and -m gets past it', async (seat, message) => {
  const { commit, settle } = await teamRepository();
  commit({ [FILE]: JSON.stringify({ review: { agents: ['b', seat] } }) });
  await expect(settle({ staged: true })).rejects.toMatchObject({
    message: expect.stringMatching(message),
    hint: expect.stringContaining(`${FILE} names the reviewers`),
  });
  expect((await settle({ staged: true, model: 'c' })).chosen).toEqual(PLAIN);
});

test.each([
  ['profiles: { x: { command: [sh] } }', /:1: unknown key "profiles"/, /cannot define a profile/],
  ['review:\n  file: [~/.ssh/id_rsa]', /:2: unknown key "file" in review/, /a file to send/],
  ['attempt: { unsandboxedCheck: true }', /unknown key "unsandboxedCheck"/, /cannot define/],
  ['review: { fail-on: high }', /unknown key/, /^Did you mean failOn/],
  ['attempt: { chekc: x }', /unknown key/, /^Did you mean check/],
  ['review: { banana: 1 }', /unknown key/, /^The choices/],
  ['fix: {}', /unknown key/, /attempt serves fix/],
  ...['../b.json', '/etc/b.json', 'a/../../b.json', '~/b.json', 'C:/b.json', '..'].map((path) => [
    `review: { baseline: '${path}' }`,
    /inside the repository/,
    /./,
  ]),
])('%j is a usage error', (text, message, hint) => {
  expect(() => parseRepositoryFile(text, FILE)).toThrow(expect.objectContaining(refusal(message, hint)));
});

test('the one line shows where a command breaks, and no escape sequence', () => {
  const warn = vi.fn();
  sayTaken({ check: '# Tests\n\u001b[8mmake test\n' }, { warn });
  expect(warn.mock.calls).toEqual([[`From ${FILE}: check # Tests \\n make test.`]]);
});

test("the user's configuration gets no far-fetched suggestion either", () => {
  expect(() => parseConfig('colour: red', 'c')).toThrow(
    expect.objectContaining(refusal(/unknown key/, /^The choices/)),
  );
});

test("the baseline counts from the base, beside the user's own dismissals", async () => {
  const world = await reviewWorld();
  const base = world.commit({ [FILE]: 'review: { failOn: high, baseline: team.json }' });
  world.commit(WRONG_SUM);
  world.finds('a', SIGN);
  const gate = async (...args) => (await world.review(...args)).code;
  const isShownDismissed = async () => (await json(world, ['findings', 'show']))[0].dismissed;
  expect(await gate('--base', base)).toBe(3);
  await world.cli(['findings', 'dismiss', '1']);
  expect(await gate('--base', base)).toBe(0);
  await world.cli(['findings', 'restore', '1']);
  const written = await world.cli(['findings', 'dismiss', '1', '--baseline', 'team.json', '--reason', 'Meant.']);
  expect(written.stderr).toContain('counts once it is committed');
  world.commit();
  expect(await world.review('-c')).toMatchObject({ code: 3, stderr: expect.stringContaining('team.json is not in') });
  expect(await isShownDismissed()).toBe(false);

  world.git('checkout', base, '--', 'src');
  world.commit();
  world.write(WRONG_SUM);
  expect(await gate('--uncommitted')).toBe(0);
  expect(await isShownDismissed()).toBe(true);
});

test('a second look keeps what flags chose, and follows the file otherwise', async () => {
  const world = await reviewWorld();
  world.commit({ [FILE]: 'review: { agents: [a, b], exclude: dist }' });
  world.write(CHANGE);
  const seatsOf = async (...args) => {
    world.write({ 'src/sum.js': `${args}${Math.random()}\n` });
    const { prompts, skipped } = await world.review(...args);
    return [
      prompts
        .map((prompt) => prompt[0])
        .sort()
        .join(),
      skipped.length,
    ];
  };
  expect(await seatsOf('--uncommitted')).toEqual(['a,b', 1]);
  expect(await seatsOf('-c')).toEqual(['a,b', 1]);
  expect(await seatsOf('-c', '-m', 'b')).toEqual(['b', 1]);
  expect(await seatsOf('-c', '--no-repo-config')).toEqual(['b', 0]);
  expect(await seatsOf('-c')).toEqual(['b', 0]);
});

test('init writes a valid file at the top, once', async () => {
  const world = await fakeWorld();
  world.put(world.repo, { 'package.json': '{"scripts":{"test":"mocha"}}', 'yarn.lock': '' });
  expect((await world.cli(['init'], { cwd: join(world.repo, 'src') })).code).toBe(0);
  const text = readIn(world, FILE);
  expect(parseRepositoryFile(text, FILE)).toEqual({ review: { agents: ['claude'] }, attempt: { check: 'yarn test' } });
  expect(Object.keys(parseRepositoryFile(text.replace(/# (\w+: )/g, '$1'), FILE).review)).toHaveLength(5);
  world.put(world.repo, { [FILE]: '# mine\n' });
  expect((await world.cli(['init'])).code).toBe(2);
  expect(readIn(world, FILE)).toBe('# mine\n');
});

test('init does not bury settings that were saved as .yml', async () => {
  const world = await fakeWorld();
  world.put(world.repo, { '.cli-agents.yml': 'review: { failOn: high }\n' });
  expect(await world.cli(['init'])).toMatchObject({ code: 2, stderr: expect.stringContaining(`Name it ${FILE}`) });
  expect(world.git('status', '--short')).not.toContain(FILE);
});

test.each([
  ['review:\n  exclude: [dist, *.min.js]\n', 2, '*.min.js'],
  ['review:\n  exclude:\n    - dist\n    - **/*.snap\n', 4, '**/*.snap'],
])('a glob without quotes is named with its line: %j', (text, line, glob) => {
  const refusal = { message: expect.stringContaining(`${FILE}:${line}:`), hint: expect.stringContaining(`'${glob}'`) };
  expect(() => parseRepositoryFile(text, FILE)).toThrow(expect.objectContaining(refusal));
  expect(parseRepositoryFile(text.replace(glob, `'${glob}'`), FILE).review.exclude).toEqual(['dist', glob]);
});

test('an alias that has its anchor is no fault', () => {
  expect(parseRepositoryFile('attempt: { setup: &m make, check: *m }', FILE).attempt.check).toBe('make');
});

test("the test command is told from the project's files", async () => {
  const { root, put } = await createRepository();
  const cases = [
    [{ 'package.json': '\ufeff{"scripts":{"test":"x"},"packageManager":"pnpm@9"}' }, 'pnpm test'],
    [{ 'package.json': '{"scripts":{"test":"echo \\"Error: no test specified\\" && exit 1"}}' }, undefined],
    [{ 'package.json': '{', Makefile: 'all:\r\ntest: all\r\n' }, 'make test'],
    [{ Makefile: 'test := 1\n', 'go.mod': 'module x' }, 'go test ./...'],
  ];
  for (const [index, [files, command]] of cases.entries()) {
    mkdirSync(join(root, `p${index}`));
    put(join(root, `p${index}`), files);
    expect(findTestCommand(join(root, `p${index}`))).toBe(command);
  }
});
