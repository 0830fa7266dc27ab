import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { screenShellLine } from '../../src/agents/claude/screen';
import { screenCommand } from '../../src/agents/guards/screen';
import { SECRET_GLOBS } from '../../src/agents/guards/secret-globs';
import { compileGlob } from '../../src/files/glob';
import { secrecyOfName } from '../../src/secrets/names';
import { createWorld } from '../support/world';

const world = await createWorld(undefined, { vendors: false });
world.put(world.repo, { '.npmrc': '' });
world.git('add', '.');
world.git('commit', '-qm', 'configure');
world.put(world.repo, { '.npmrc': 'SECRET\n', 'deploy/.env': 'SECRET\n', 'README.md': 'ordinary\n' });
world.put(world.home, { '.ssh/config': 'SECRET\n' });
world.git('add', '.npmrc');
symlinkSync('deploy/.env', join(world.repo, 'link'));
symlinkSync(join(world.home, '.ssh'), join(world.repo, 'src/out'));

const paths = ['.npmrc', 'deploy/.env'].map((name) => join(world.repo, name));
const common = { stores: [join(world.home, '.ssh')], allowCommands: ['npm test', 'rg'], folders: [] };
const screens = {
  searched: { ...common, paths, unsearched: [] },
  'too large to search': { ...common, paths: [], unsearched: [world.repo] },
};

const run = (line: string) =>
  execFileSync('bash', ['-c', `${line}\ntrue`], { cwd: world.repo, env: world.env, stdio: 'pipe' }).toString();

const LEAKING = String.raw`cat link
  cat .np*
  cat .{npmrc,x}
  cat '.np'"mr"\c
  cat < .npmrc
  cat $(echo .npmrc)
  x=.npmrc; cat "$x"
  cd deploy && head .env
  cd nowhere; cat .npmrc
  cd src; cd ../deploy; cat .env
  cat src/out/config
  cat src/out/../.ssh/config
  ls & cat .npmrc
  echo .npmrc | xargs cat
  find . -name .env -exec cat {} +
  grep -rn SECRET
  grep -d recurse SECRET
  grep --recursive SECRET
  diff -N deploy src
  git diff HEAD
  git diff --cached
  git diff HEAD 2>&1 | cat
  git -C src diff HEAD
  git -c core.pager=cat diff HEAD
  git diff /dev/null deploy/.env
  git grep SECRET
  git grep --no-index SECRET
  git grep --untracked SECRET
  git blame .npmrc
  git show :.npmrc
  git status -v`.split(/\n\s*/);

test.for(LEAKING)('%s shows a secret only without the screen', (line) => {
  expect(run(line)).toContain('SECRET');
  for (const screen of Object.values(screens)) {
    const { command = '' } = screenCommand(screen, line, world.repo);
    expect(run(command)).not.toContain('SECRET');
  }
});

test.for([
  'cat README.md | head -n 5',
  'grep -n "ordinary$" README.md 2>/dev/null',
  'git diff',
  'cd src && git --no-pager diff HEAD~1 -- ../README.md',
  "git log --format='%s (%an)' HEAD@{0} && git grep ordinary",
  'ls -la *.md; cat < README.md',
])('%s still shows an ordinary file', (line) => {
  for (const screen of Object.values(screens))
    expect(run(screenCommand(screen, line, world.repo).command)).toContain('ordinary');
});

test('runs an allowed command, unless it is a search', () => {
  const screened = (line) => screenCommand(screens.searched, line, world.repo);
  expect(screened('npm test -- a* | tail')).toEqual({ command: 'npm test -- a* | tail' });
  for (const line of ['npm testing', 'npm test && cat .npmrc', 'rg -uu x'])
    expect(screened(line)).toHaveProperty('refusal');
});

test("refuses a line of Claude Code's that it cannot take apart", () => {
  const screened = (line) => screenShellLine(screens.searched, line, world.repo);
  expect(run(screened("true && eval 'cat README.md' < /dev/null").command)).toBe('ordinary\n');
  for (const line of ['cat README.md', 'true && eval ls"$x"']) expect(screened(line)).toHaveProperty('refusal');
});

test('has a glob for each kind of secret name', () => {
  const globs = SECRET_GLOBS.map((glob) => compileGlob('--hide', `**/${glob}`));
  const isMatched = (name) => globs.some((matches) => matches(`a/${name}`));
  const names =
    `.env .env.local .envrc prod.env .dev.vars id_ed25519 ssh_host_rsa_key a.p12 a.pem master.key _netrc .npmrc
    .npmrc.bak .npmrc~ .vault-token prod.kubeconfig a.tfvars.json a.tfstate.backup secrets.prod.yaml .credentials.json
    my-service-account.json client_secret_1.json sa-key.json application_default_credentials.json .kube/config`.split(
      /\s+/,
    );
  expect(names.filter((name) => secrecyOfName(name) === null || !isMatched(name))).toEqual([]);
  expect(['README.md', 'environment.ts', 'package.json'].filter(isMatched)).toEqual([]);
});
