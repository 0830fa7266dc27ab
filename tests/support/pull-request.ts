import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { findExecutable } from '../../src/process/which';
import { runAction } from './action-runner';
import { startGithub } from './github';
import { needs } from './needs';
import { createWorld, type World } from './world';

export const TOKEN = 'ghs_scriptedTokenForPosting0123456789';

export function link(world: World, ...programs: string[]) {
  for (const program of programs) symlinkSync(findExecutable(program), join(world.bin, program));
}

/** A pull request in which each line `fault N;` is a finding. */
export async function openPullRequest(context, settings?: string) {
  needs(context, 'bwrap', 'gh');
  const world = await createWorld(({ user }) => {
    const findings = [...user.matchAll(/\+(fault_(\w+)_(\d+);)/g)].map(([, quote, folder, line]) => ({
      severity: 'high',
      title: `${folder}${line}`,
      explanation: `${folder}${line}`,
      file: `${folder}/a.js`,
      line: Number(line),
      quote,
    }));
    return { text: JSON.stringify({ summary: 'Scripted.', findings }) };
  });
  link(world, 'gh');
  if (settings) {
    world.put(world.repo, { '.cli-agents.yaml': settings });
    world.git('add', '.');
    world.git('commit', '-qm', 'Settings');
  }
  const base = world.git('rev-parse', 'HEAD').trim();
  const socket = join(world.root, 'github.sock');
  const github = await startGithub(socket, TOKEN, (head) => world.git('diff', `${base}...${head}`));
  world.put(world.home, { '.config/gh/config.yml': `version: "1"\nhttp_unix_socket: ${socket}\n` });
  return {
    world,
    github,
    commit(faults: Record<string, number>) {
      for (const [folder, amount] of Object.entries(faults)) {
        const lines = Array.from({ length: amount }, (_, index) => `fault_${folder}_${index + 1};\n`);
        world.put(world.repo, { [`${folder}/a.js`]: lines.join('') });
      }
      world.git('add', '.');
      world.git('commit', '-qm', 'Scripted change');
    },
    queue() {
      const event = { merge_group: { base_sha: base, head_sha: world.git('rev-parse', 'HEAD').trim() } };
      return runAction(world, { token: TOKEN, job: 'review', run_id: 1, event }, { verify: 'false' }, {});
    },
    use(run: number, args: string, place = {}, given: object = { agents: 'claude', verify: 'false' }) {
      const head = { sha: world.git('rev-parse', 'HEAD').trim() };
      const event = { pull_request: { number: 7, title: 'Change', base: { sha: base }, head } };
      const jobEnv = { GH_NO_UPDATE_NOTIFIER: '1', GH_TELEMETRY: 'false' };
      const inputs = { ...given, args };
      return runAction(world, { token: TOKEN, job: 'review', run_id: run, event }, inputs, jobEnv, place);
    },
  };
}
