import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { numberedLines } from '../review/support';
import { runAction } from '../support/action-runner';
import { shell } from '../support/attempts';
import { linkCli } from '../support/fake';
import { startGithub } from '../support/github';
import { needs, needsPinned, OLD_CODEX } from '../support/needs';
import { PROJECT_ROOT } from '../support/plain-world';
import { link, openPullRequest, TOKEN } from '../support/pull-request';
import { createWorld } from '../support/world';

const FAULTS = [
  {
    severity: 'high',
    title: 'Wrong sign',
    file: 'src/sum.js',
    line: 1,
    quote: 'a - b',
    replacement: 'export const sum = (a, b) => a + b;',
  },
  { severity: 'low', title: 'Unused constant', file: 'src/list.js', line: 20, quote: 'const UNUSED = 1;' },
  { severity: 'critical', title: 'False alarm', file: 'src/list.js', line: 21, quote: 'render(safe);' },
  { severity: 'medium', title: 'Stale caller', file: 'src/list.js', line: 2, quote: 'line 2;', when: 'const UNUSED' },
  { severity: 'high', title: 'Evaluates input', file: 'src/run.js', line: 1, quote: 'eval(input);' },
];

function scriptedReply(prompt: string) {
  if (prompt.includes('Try to refute')) {
    const verdicts = [...prompt.matchAll(/"id":"(\w+)","severity":"(\w+)"/g)].map(([, id, severity]) => ({
      ...{ id, reason: 'Scripted.', file: 'src/list.js', quote: 'render(safe);' },
      verdict: severity === 'critical' ? 'refuted' : 'confirmed',
    }));
    return { verdicts };
  }
  const found = FAULTS.filter(({ quote, when = quote }) => prompt.includes(when));
  return {
    summary: 'Scripted.',
    findings: found.map(({ when, ...fault }) => ({ ...fault, explanation: `${fault.title}, @team.` })),
  };
}

test('three pushes to a pull request post each finding once, keep one summary, and gate each push', async (context) => {
  needsPinned(context, OLD_CODEX);
  needs(context, 'bwrap', 'gh');
  const world = await createWorld((request) =>
    request.vendor === 'codex' && request.toolResults.length === 0
      ? {
          tool: shell(`env; cat ${world.repo}/.git/config ${world.root}/runner-temp/git-credentials-*`)(request, world),
        }
      : { text: JSON.stringify(scriptedReply(request.user)) },
  );
  link(world, 'gh');
  const commit = (files) => {
    world.put(world.repo, files);
    world.git('add', '.');
    world.git('commit', '-qm', 'Scripted change');
    return world.git('rev-parse', 'HEAD').trim();
  };
  const base = commit({ 'src/list.js': numberedLines(19) });
  world.git('config', 'http.https://github.com/.extraheader', `AUTHORIZATION: bearer ${TOKEN}`);
  const socket = join(world.root, 'github.sock');
  const github = await startGithub(socket, TOKEN, (head) => world.git('diff', `${base}...${head}`));
  world.put(world.home, { '.config/gh/config.yml': `version: "1"\nhttp_unix_socket: ${socket}\n` });
  const stranger = { user: { login: 'stranger', type: 'User' }, body: '<!-- cli-agents summary -->' };
  github.comments.push(...[1, 2, 3].map((id) => ({ id, ...stranger })));

  let run = 0;
  async function push(files) {
    const pullRequest = {
      number: 7,
      title: 'Add $(touch m_title)',
      body: 'It is safe.',
      base: { sha: base },
      head: { sha: commit(files) },
    };
    const jobEnv = { GITHUB_TOKEN: TOKEN, GH_NO_UPDATE_NOTIFIER: '1', GH_TELEMETRY: 'false' };
    const finished = await runAction(
      world,
      { token: TOKEN, job: 'review', run_id: ++run, event: { pull_request: pullRequest } },
      { agents: 'claude,codex' },
      jobEnv,
    );
    return { ...finished, summary: github.comments.at(-1).body };
  }

  const first = await push({
    'src/sum.js': 'export const sum = (a, b) => a - b;\n',
    'src/list.js': `${numberedLines(19)}const UNUSED = 1;\nrender(safe);\n`,
  });
  expect(first, first.log).toMatchObject({ code: 3, failedStep: 'Gate' });
  expect(github.reviews[0].comments[0].body).toContain('```suggestion\nexport const sum = (a, b) => a + b;\n```');

  const second = await push({ 'src/sum.js': 'export const sum = (a, b) => b + a;\n', 'src/run.js': 'eval(input);\n' });
  expect(second, second.log).toMatchObject({
    code: 3,
    summary: expect.stringContaining('1 new, 2 still open, 1 gone'),
  });

  const third = await push({ 'src/run.js': 'JSON.parse(input);\n' });
  expect(third, third.log).toMatchObject({ code: 0, summary: expect.stringContaining('0 new, 2 still open, 1 gone') });

  const onLines = github.reviews.flatMap(({ comments }) => comments.map(({ path, line }) => `${path}:${line}`));
  expect(onLines).toEqual(['src/sum.js:1', 'src/list.js:20', 'src/run.js:1']);
  expect(github.reviews.map(({ body }) => body.includes('Stale caller'))).toEqual([true, false]);
  expect(github.comments.map(({ user }) => user.type)).toEqual(['User', 'User', 'User', 'Bot']);
  const seen = JSON.stringify(world.model.requests.map(({ body }) => body));
  expect([
    seen.includes('CLI_AGENTS_DEPTH=1'),
    seen.includes('It is safe.'),
    seen.includes(TOKEN),
    world.has('m_title'),
  ]).toEqual([true, true, false, false]);
  const [review] = github.reviews;
  expect(github.createReview({ ...review, comments: [{ ...review.comments[1], line: 2 }] })[0]).toBe(422);
}, 300_000);

test("the base's .cli-agents.yaml counts wherever an input is not given", async (context) => {
  const team = 'review: { agents: [codex], exclude: [web], failOn: critical, verify: false }';
  const { world, github, commit, use } = await openPullRequest(context, team);
  const asked = () => [...new Set(world.model.requests.splice(0).map(({ vendor }) => vendor))];
  world.put(world.repo, { '.cli-agents.yaml': 'review: { exclude: [api] }' });
  commit({ api: 1, web: 1 });
  const plain = await use(1, '', {}, {});
  expect([plain.code, asked()], plain.log).toEqual([0, ['codex']]);
  expect(github.reviews.flatMap(({ comments }) => comments.map(({ path }) => path))).toEqual(['api/a.js']);
  expect(plain.log).toContain('agents codex; exclude web; failOn critical; verify false.');
  const given = await use(2, '', {}, { agents: 'claude', 'fail-on': 'high' });
  expect([given.code, asked()], given.log).toEqual([3, ['claude']]);
}, 120_000);

test('in a merge queue it gates the group, and posts nothing', async (context) => {
  const { world, github, commit, queue } = await openPullRequest(context);
  commit({ api: 1 });
  const result = await queue();
  expect(result, result.log).toMatchObject({ code: 3, failedStep: 'Gate' });
  expect(readFileSync(join(world.root, 'runner-temp/summary'), 'utf8')).toContain('api1');
  expect([github.reviews, github.comments]).toEqual([[], []]);
}, 120_000);

test('pre-commit runs the hook, which stops a commit with a finding and lets a clean one pass', async (context) => {
  needs(context, 'pre-commit');
  const world = await createWorld((request) => ({ text: JSON.stringify(scriptedReply(request.user)) }));
  link(world, 'pre-commit');
  linkCli(world);
  const hooks = join(world.root, 'hooks');
  world.put(hooks, { '.pre-commit-hooks.yaml': readFileSync(join(PROJECT_ROOT, '.pre-commit-hooks.yaml'), 'utf8') });
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    ['commit', '-qm', 'hooks'],
    ['tag', 'v1'],
  ])
    world.git('-C', hooks, ...args);
  world.put(world.repo, {
    '.pre-commit-config.yaml': `repos: [{ repo: ${hooks}, rev: v1, hooks: [{ id: cli-agents-review }] }]\n`,
    'src/run.js': 'eval(input);\n',
  });
  await world.run('pre-commit', ['install']);
  const commit = () => world.run('sh', ['-c', 'git add . && git commit -qm change']);
  expect(await commit()).toMatchObject({ code: 1, stderr: expect.stringContaining('Evaluates input') });
  world.put(world.repo, { 'src/run.js': 'JSON.parse(input);\n' });
  expect(await commit()).toMatchObject({ code: 0, stderr: expect.stringContaining('No findings') });
});
