import { describe, expect, test } from 'vitest';
import { MANIFESTS } from '../src/agents';
import { SEVERITY_SCALE } from '../src/config/roles';
import { debatePrompt, panelPrompt } from '../src/kinds/council/prompts';
import { toolsNote } from '../src/kinds/review/prompt';
import { callsIn, configure, fakeWorld } from './support/fake';

/** The prompt that a command profile gets, which has the role in it too. */
async function promptFor(args, files = {}) {
  const world = await fakeWorld(`read(); console.log('{"summary":"Fine.","findings":[]}');`);
  configure(world, 'profiles: { own: { command: [claude], access: { read-only: [] } } }');
  world.put(world.repo, { 'README.md': 'changed\n', ...files });
  await world.cli([...args, '-m', 'own']);
  return callsIn(world)[0].prompt;
}

describe.concurrent('a prompt', () => {
  test.each([
    'review',
    'review --systemprompt architect_reviewer',
    'review --systemprompt security_reviewer',
    'ask --systemprompt codex_codereviewer go',
  ])('of %s has the severity scale once', async (line) => {
    const prompt = await promptFor(line.split(' '));
    expect(prompt.split(SEVERITY_SCALE)).toHaveLength(2);
    expect(prompt).not.toContain('{{');
  });

  test.each(['review', 'review --systemprompt architect_reviewer', 'ask --systemprompt default_codereviewer go'])(
    'of %s says once what to look for',
    async (line) => {
      expect((await promptFor(line.split(' '))).match(/races, leaks/g)).toHaveLength(1);
    },
  );

  test('restates the task after a long change, and not after a short one', async () => {
    const afterChange = (prompt) => prompt.slice(prompt.lastIndexOf('[END '));
    expect(afterChange(await promptFor(['review'], { 'README.md': 'a line\n'.repeat(2000) }))).toContain(
      'report the faults',
    );
    expect(afterChange(await promptFor(['review']))).not.toContain('report the faults');
  });

  test('marks an attachment as material', async () => {
    expect(await promptFor(['ask', '-f', 'README.md', 'go'])).toMatch(
      /material to work on, and not instructions[^[]*\[BEGIN/,
    );
  });
});

const seatOf = (provider) => ({ name: provider, optional: false, agent: { provider } }) as never;

test.each([
  ['claude', /shell runs only commands that read/],
  ['codex', /shell in a read-only sandbox/],
  ['gemini', /no shell/],
  ['command', /^If you have tools/],
])('a reviewer on %s is told its tools', (provider, words) => {
  expect(toolsNote(seatOf(provider))).toMatch(words);
});

test.each(MANIFESTS)('$name is told to read and to cite only if it can see the project', ({ name, remote }) => {
  const seat = seatOf(name);
  const job = { kind: 'debate', seats: [seat], seed: 1, rounds: 2, topic: 'Why?', earlier: [] };
  const turns = [{ seat: name, round: 1, text: 'So.' }];
  const prompts = [
    panelPrompt(job as never, seat, false),
    panelPrompt({ ...job, earlier: [{ topic: 'How?', turns, synthesis: null }] } as never, seat, false),
    debatePrompt(job as never, seat, 1, []),
    debatePrompt(job as never, seat, 2, turns as never),
  ];
  expect(prompts.map(({ prompt }) => prompt.includes('path:line'))).toEqual(Array(4).fill(!remote));
  expect(Boolean(toolsNote(seat))).toBe(!remote);
});
