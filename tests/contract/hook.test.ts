import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codexShell } from '../../src/agents/codex/checks';
import { addReviewer } from '../hook/support';
import { callsIn, requestsOf } from '../support/fake';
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
  },
);
