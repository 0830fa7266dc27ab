import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { json, nothingLeftIn, PATIENTLY, readIn, requestsOf } from '../support/fake';
import { createWorld } from '../support/world';

const MARKS = { claude: 'alpha', codex: 'bravo', gemini: 'charlie' };
const NAMES = /claude|codex|gemini|anthropic|openai|google|sonnet/i;

const isSynthesis = ({ user }) => user.includes('Write the synthesis');
const heardIn = ({ user }) => user.match(/(alpha|bravo|charlie)-\d/g) ?? [];
/** Our part of the request: each executable puts context of its own before it. */
const promptOf = ({ user }) => user.slice(user.search(/You are (one member|Participant)|Write the synthesis/));

function scripted(padding = ' is a scripted position, long enough to count as a turn.') {
  const turns = { claude: 0, codex: 0, gemini: 0 };
  return (request) => ({
    text: isSynthesis(request) ? 'SCRIPTED SYNTHESIS' : `${MARKS[request.vendor]}-${++turns[request.vendor]}${padding}`,
  });
}

describe.concurrent('councils of the real executables', () => {
  test('a panel is independent and anonymous, and goes on in each seat’s own session', async () => {
    const world = await createWorld(scripted());
    world.put(world.repo, { 'notes.txt': 'SHARED FILE' });
    const result = await json(
      world,
      ['panel', 'TOPIC', '-f', 'notes.txt', '--systemprompt', 'default_planner', '-o', 'out.md'],
      { input: 'SHARED STDIN' },
    );
    expect(result).toMatchObject({ code: 0, answer: 'SCRIPTED SYNTHESIS' });
    expect(result.calls.map(({ seat, step }) => `${seat} ${step}`)).toEqual([
      'claude answer',
      'codex answer',
      'gemini answer',
      'claude synthesis',
    ]);
    for (const request of requestsOf(world)) {
      expect(promptOf(request)).toMatch(/TOPIC[\s\S]*SHARED FILE[\s\S]*SHARED STDIN/);
      expect(promptOf(request)).not.toMatch(NAMES);
      expect(`${request.system}${request.user}`.includes('Plan the work')).toBe(!isSynthesis(request));
      expect(heardIn(request)).toHaveLength(isSynthesis(request) ? 3 : 0);
    }
    const transcript = readIn(world, 'out.md');
    const byLabel = [...transcript.matchAll(/### `(\w+)` \(Participant (.)\)/g)].sort((a, b) =>
      a[2].localeCompare(b[2]),
    );
    expect(heardIn(requestsOf(world).at(-1))).toEqual(byLabel.map(([, seat]) => `${MARKS[seat]}-1`));
    expect(transcript).toMatch(
      /By `claude`, which also had a seat[\s\S]*## Topic[\s\S]*## Why it ended[\s\S]*\| `claude` \| 1 \|.*120 tokens \| \$0/,
    );

    const next = await json(world, ['panel', '--continue', 'ROLLBACK?']);
    expect(next.code).toBe(0);
    expect(next.calls.slice(0, 3).map(({ sessionId }) => sessionId)).toEqual(
      result.calls.slice(0, 3).map(({ sessionId }) => sessionId),
    );
    for (const request of requestsOf(world).slice(4, 7)) {
      expect(request.user).toMatch(/TOPIC[\s\S]*SCRIPTED SYNTHESIS[\s\S]*ROLLBACK\?/);
      expect(JSON.stringify(request.body).match(/(alpha|bravo|charlie)-\d/g)).toEqual([`${MARKS[request.vendor]}-1`]);
    }
  });

  test('a debate killed midway is finished by a retry, without repeating a call', async () => {
    const reply = scripted();
    let holding = true;
    const world = await createWorld((request) =>
      holding && request.vendor === 'codex' && heardIn(request).length > 0 ? { hang: true } : reply(request),
    );
    const { child, done } = world.startCli(['debate', 'TOPIC', '--rounds', '2']);
    await vi.waitFor(() => expect(requestsOf(world)).toHaveLength(5), PATIENTLY);
    child.kill('SIGKILL');
    await done;
    await nothingLeftIn(world);
    holding = false;
    const [{ id, status }] = JSON.parse((await world.cli(['runs', '--json'])).stdout);
    expect(status).toBe('failed');
    const result = await json(world, ['runs', 'retry', id]);
    expect(result).toMatchObject({ code: 0, answer: 'SCRIPTED SYNTHESIS' });
    expect(requestsOf(world).map((request) => heardIn(request).length)).toEqual([0, 0, 0, 3, 4, 4, 5, 6]);
    expect(heardIn(requestsOf(world).at(-1)).slice(3)).toEqual(['alpha-2', 'bravo-2', 'charlie-2']);
    for (const request of requestsOf(world)) expect(promptOf(request)).not.toMatch(NAMES);
    expect(new Set(result.calls.map(({ sessionId }) => sessionId)).size).toBe(7);
  });

  test('50 KB turns over five rounds arrive whole', async () => {
    const padding = ' scripted words'.repeat(3400);
    const world = await createWorld(scripted(padding));
    expect(await json(world, ['debate', '--agents', 'claude,codex', 'TOPIC'])).toMatchObject({ code: 0, warnings: [] });
    const lastTurn = requestsOf(world).at(-2);
    expect([lastTurn.vendor, lastTurn.user.split(padding).length - 1]).toEqual(['codex', 9]);
    expect(requestsOf(world).at(-1).user.split(padding)).toHaveLength(11);
  });

  test('a default seat that is not signed in is dropped', async () => {
    const world = await createWorld(scripted());
    const result = await json(world, ['panel', 'TOPIC'], {
      env: { ANTHROPIC_API_KEY: undefined, GEMINI_API_KEY: undefined },
    });
    expect(result).toMatchObject({ code: 0, answer: 'SCRIPTED SYNTHESIS' });
    expect(result.warnings).toEqual([
      expect.stringMatching(/^claude is not signed in/),
      expect.stringMatching(/^gemini is not signed in/),
    ]);
  });
});

test('a seat whose session is gone gets the earlier text replayed', async () => {
  const world = await createWorld();
  await world.cli(['panel', '--agents', 'claude', '--no-synthesis', 'FIRST']);
  rmSync(join(world.home, '.claude/projects'), { recursive: true });
  const { code, warnings, answer } = await json(world, ['panel', '-c', '--no-synthesis', 'SECOND']);
  expect([code, warnings]).toEqual([0, [expect.stringContaining('replayed')]]);
  expect(answer).not.toContain('No answer');
  expect(requestsOf(world).at(-1).user).toMatch(/FIRST[\s\S]*scripted answer[\s\S]*SECOND/);
});
