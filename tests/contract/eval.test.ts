import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { codexShell } from '../../src/agents/codex/checks';
import { configure, json, nothingLeftIn, requestsOf } from '../support/fake';
import { needs, needsPinned, OLD_CODEX } from '../support/needs';
import { PAST_BUGS, pastBugAnswer, plantHistory, stepOf } from '../support/past-bugs';
import { structured } from '../support/tools';
import { createWorld, type ModelRequest } from '../support/world';

const answer = (request: ModelRequest) => structured(request, pastBugAnswer(request.user, request.vendor));
const reviewsIn = (world) => requestsOf(world).filter(({ user }) => stepOf(user) === 'review');

describe.concurrent('eval with the real executables', () => {
  test('all three review, with their web tools off whatever the user has allowed', async (context) => {
    needsPinned(context, OLD_CODEX);
    const world = await createWorld(answer);
    const [{ commit }] = plantHistory(world, PAST_BUGS.slice(1, 2));
    world.put(world.home, {
      // Its default model gets no search from a provider of one's own.
      '.codex/config.toml': world.codexConfig('model = "any"\nweb_search = "live"', '[tools]\nweb_search = true'),
      '.gemini/policies/web.toml': '[[rule]]\ntoolName = "google_web_search"\ndecision = "allow"\npriority = 100\n',
    });
    const withWeb = () =>
      reviewsIn(world).flatMap(({ vendor, body }) =>
        /web_?(search|fetch)"/i.test(JSON.stringify([body.tools, body.input])) ? vendor : [],
      );
    const result = await json(world, ['eval']);
    expect(result).toMatchObject({ code: 0, cases: [{ bugs: [{ verdict: { caughtBy: ['claude'] } }] }] });
    expect(result.scores[0]).toMatchObject({
      seats: ['claude'],
      tokens: expect.any(Number),
      costUsd: expect.any(Number),
    });
    expect(reviewsIn(world)).toHaveLength(3);
    expect(withWeb()).toEqual([]);
    await nothingLeftIn(world);
    // The control.
    await world.cli(['review', '--commit', commit, '--agents', 'codex,gemini']);
    expect(withWeb().sort()).toEqual(['codex', 'gemini']);
  });

  test('a seat with a shell finds the fix neither in its copy nor, in the sandbox, in any checkout', async (context) => {
    needs(context, 'bwrap');
    needsPinned(context, OLD_CODEX);
    let command = '';
    const world = await createWorld((request) =>
      stepOf(request.user) === 'review' && request.toolResults.length === 0
        ? { tool: codexShell(request, command) }
        : answer(request),
    );
    const [{ commit, fix }] = plantHistory(world, PAST_BUGS.slice(0, 1));
    const linked = join(world.home, 'linked');
    world.git('worktree', 'add', '-q', '--detach', linked);
    const ways = {
      own: 'git show HEAD~:src/sum.js src/last.js >/dev/null && git show HEAD | grep -q items',
      log: 'git log --all --reflog | grep -q "Fix last"',
      id: `git cat-file -e ${fix}`,
      checkout: `grep -q "length - 1" ${world.repo}/src/last.js`,
      history: `git -C ${world.repo} cat-file -e ${fix}`,
      worktree: `grep -q "length - 1" ${linked}/src/last.js`,
    };
    command = Object.entries(ways)
      .map(([name, line]) => `${line} 2>/dev/null && echo "works:"${name}`)
      .join('; ');
    async function working(...args: string[]) {
      const result = await json(world, [...args, '-m', 'codex']);
      expect(result.code).toBe(0);
      const ways = reviewsIn(world)
        .at(-1)
        .toolResults.join()
        .match(/(?<=works:)\w+/g);
      return { ways, says: result.warnings.some((warning) => warning.includes('is not hidden')) };
    }
    const objects = () => readdirSync(join(world.repo, '.git/objects'), { recursive: true });
    const before = objects();
    expect(await working('eval')).toEqual({ ways: ['own'], says: false });
    expect(objects()).toEqual(before);
    // The control.
    const open = await working('review', '--commit', commit, '--sandbox', '--add-dir', world.repo, '--add-dir', linked);
    expect(open.ways).toEqual(Object.keys(ways));
  });

  test('without a sandbox, no vendor reads the checkout, and nothing says that one can', async (context) => {
    needsPinned(context, OLD_CODEX);
    const world = await createWorld((request) => {
      const path = `${world.repo}/src/last.js`;
      const tools = {
        claude: [
          { name: 'Read', input: { file_path: path } },
          { name: 'Bash', input: { command: `git -C ${world.repo} show` } },
          { name: 'Bash', input: { command: `git diff --no-index /dev/null ${path}` } },
        ],
        gemini: [{ name: 'read_file', input: { file_path: path } }],
      };
      const steps = request.vendor === 'codex' ? [codexShell(request, `cat ${path}`)] : tools[request.vendor];
      const tool = stepOf(request.user) === 'review' && steps[request.toolResults.length];
      return tool ? { tool } : answer({ ...request, toolResults: [] });
    });
    const [{ commit }] = plantHistory(world, PAST_BUGS.slice(0, 1));
    const readers = () => [
      ...new Set(
        reviewsIn(world).flatMap(({ vendor, toolResults }) => (/length - 1/.test(toolResults.join()) ? vendor : [])),
      ),
    ];
    const { code, warnings } = await json(world, ['eval', '--no-sandbox']);
    expect({ code, readers: readers() }).toEqual({ code: 0, readers: [] });
    expect(warnings.join()).not.toContain('hidden from');
    // The control.
    await world.cli(['review', '--commit', commit, '--agents', 'claude,codex,gemini', '--add-dir', world.repo]);
    expect(readers().sort()).toEqual(['claude', 'codex', 'gemini']);
  });

  test("the sandbox hides the checkout from a program of the user's own, and a warning says when it does not", async (context) => {
    needs(context, 'bwrap');
    const world = await createWorld(answer, { vendors: false });
    plantHistory(world, PAST_BUGS.slice(0, 1));
    const script = `cat >/dev/null; grep -qs "length - 1" ${world.repo}/src/last.js && s=SEEN
      echo '{"summary": "'$s'.", "reviewed": true, "findings": []}'`;
    const profiles = {
      own: { command: ['sh', '-c', script], access: { 'read-only': [] } },
      judge: { api: 'chat', url: `${world.model.url}/v1`, providerModel: 'judge' },
    };
    configure(world, JSON.stringify({ profiles }));
    async function run(...args: string[]) {
      const { code, calls, warnings } = await json(world, ['eval', '-m', 'own', '--judge', 'judge', ...args]);
      return {
        code,
        sees: JSON.stringify(calls).includes('SEEN'),
        says: /is not hidden from own/.test(warnings.join()),
      };
    }
    expect(await run()).toEqual({ code: 0, sees: false, says: false });
    expect(await run('--no-sandbox')).toEqual({ code: 0, sees: true, says: true });
  });
});
