import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codexShell } from '../../src/agents/codex/checks';
import { addReviewer } from '../hook/support';
import { callsIn, json, requestsOf } from '../support/fake';
import { needsPinned } from '../support/needs';
import { createWorld } from '../support/world';

const ARGUMENTS = {
  claude: '-p --allowedTools Bash',
  // The flag stands for the user's approval in /hooks.
  codex: 'exec --sandbox danger-full-access --dangerously-bypass-hook-trust -',
  gemini: '--yolo',
};

test.concurrent.for(Object.keys(ARGUMENTS))(
  '%s, which never mends its bug, is sent back twice',
  async (host, context) => {
    needsPinned(context, 'older hosts lack these hooks');
    let turns = 0;
    const world = await createWorld((request) => {
      if (++turns % 2 === 0) return { text: 'done' };
      const content = `BUG${turns}`;
      const command = `echo ${content} > work.js`;
      const tool = {
        claude: { name: 'Bash', input: { command } },
        codex: codexShell(request, command),
        gemini: { name: 'write_file', input: { file_path: join(world.repo, 'work.js'), content } },
      }[host];
      return { tool };
    });
    addReviewer(world);
    world.put(world.home, { '.gemini/trustedFolders.json': { [world.repo]: 'TRUST_FOLDER' } });
    world.put(world.repo, { 'README.md': 'the edit of the user\n' });
    expect((await world.cli(['hook', 'install', host, '-m', 'own', "mind $HOME's"])).code).toBe(0);
    expect(await world.run(host, ARGUMENTS[host].split(' '), { input: 'go' })).toMatchObject({ code: 0 });
    expect([turns, callsIn(world).length]).toEqual([6, 2]);
    expect(JSON.stringify(requestsOf(world).at(-1).body)).toMatch(/\[BEGIN \w+: findings\][^"]*Scripted fault/);
    expect(callsIn(world)[0].prompt).toContain("mind $HOME's");
    expect(callsIn(world)[0].prompt).not.toContain('the edit of the user');
    expect(readdirSync(join(world.home, '.local/state/cli-agents/hook'))).toEqual([]);
  },
);

test.concurrent.for(['sub-agent', 'command'])(
  "what Claude Code's %s writes after it has stopped is reviewed",
  async (kind, context) => {
    needsPinned(context, 'older hosts lack these hooks');
    const wait = (test) => `for i in $(seq 300); do ${test} && break; sleep 0.1; done`;
    const command = `${wait('test -f ../stopped')}; echo BUG1 > work.js`;
    const tool =
      kind === 'command'
        ? { name: 'Bash', input: { command, run_in_background: true } }
        : { name: 'Agent', input: { description: 'Write', prompt: 'Write it', subagent_type: 'general-purpose' } };
    const world = await createWorld(({ user, toolResults }) => {
      if (toolResults.length > 0) return { text: 'done' };
      return { tool: user.includes('Hand it on') ? tool : { name: 'Bash', input: { command } } };
    });
    addReviewer(world);
    await world.cli(['hook', 'install', 'claude', '-m', 'own']);
    const message = JSON.stringify({ type: 'user', message: { role: 'user', content: 'Hand it on' } });
    const host = 'claude -p --allowedTools Bash --input-format stream-json --output-format stream-json --verbose';
    const afterStop = wait(`grep -qs '"stopped"' ~/.local/state/cli-agents/hook/*/request.json`);
    const user = `echo '${message}'; ${afterStop}; touch ../stopped; ${wait('test -f ../calls')}`;
    await world.run('sh', ['-c', `(${user}) | ${host}`]);
    expect(callsIn(world).map(({ prompt }) => prompt.includes('BUG1'))).toEqual([true]);
  },
);

test.concurrent('doctor knows whether Codex trusts the entries as they are', async (context) => {
  needsPinned(context, 'older hosts lack these hooks');
  const world = await createWorld();
  addReviewer(world);
  const install = (focus) => world.cli(['hook', 'install', 'codex', '-m', 'own', focus]);
  await install('é');
  const requests = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } },
    { id: 2, method: 'hooks/list', params: { cwds: [world.repo] } },
  ];
  const wait = 'for i in $(seq 200); do grep -qs currentHash ../listed && break; sleep 0.1; done';
  const { stdout } = await world.run('sh', ['-c', `(cat; ${wait}) | codex app-server | tee ../listed`], {
    input: requests.map((request) => `${JSON.stringify(request)}\n`).join(''),
  });
  const { hooks } = JSON.parse(stdout.match(/.*currentHash.*/)[0]).result.data[0];
  const approvals = hooks.map(({ key, currentHash }) => `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
  world.put(world.home, { '.codex/config.toml': world.codexConfig('', approvals.join('')) });
  expect((await json(world, ['doctor'])).hooks).toMatchObject([{ host: 'codex', runs: true }]);
  expect((await install('another focus')).stderr).toContain('until you trust it');
});
