import { describe, expect, test } from 'vitest';
import { parseArguments } from '../../src/cli/parse';
import { callsIn, fakeWorld, json } from '../support/fake';

const world = await fakeWorld();
const hintFor = (line: string) => parseArguments(line.split(' '), () => {}).catch(({ hint }) => hint);

test.each([
  ['ask --agents claude,codex go', '`cli-agents panel --agents'],
  ['--agents=claude,codex go', '`cli-agents panel --agents'],
  ['review --fix', '`cli-agents fix`'],
  ['panel -m codex go', 'mean --agents?'],
  ['ask --agent codex go', 'mean -m?'],
  ['review --codex', 'mean -m codex?'],
  ['review --models claude,codex', 'mean --agents?'],
  ['runs show --agent codex', 'mean --seat?'],
  ['review --prompt locking', 'after the command'],
  ['panel --prompt go', 'mean --topic?'],
  ['panel --rounds 2 go', '`cli-agents debate --rounds'],
  ['review --branch main', 'mean --base?'],
  ['fix --base main', 'option of `cli-agents review`.'],
  ['ask --check make go', 'option of `cli-agents attempt` or `cli-agents fix`.'],
  ['attempt --apply go', '`cli-agents runs apply last`'],
  ['runs list --seat codex', 'option of `cli-agents runs show`'],
  ['runs show --html', '--format html'],
  ['show', '`cli-agents runs show` or `cli-agents findings show`?'],
  ['history', '`cli-agents runs list`?'],
  ['apply', '`cli-agents runs apply`?'],
  ['dismiss 2', '`cli-agents findings dismiss`?'],
  ['codex go', '`cli-agents ask -m codex`?'],
  ['runs 3f9a', '`cli-agents runs show 3f9a`?'],
  ['runs rm 3f9a', 'mean `cli-agents runs delete`?'],
  ['findings fix', '`cli-agents fix`?'],
  ['hook uninstall claude', '`cli-agents hook remove`?'],
  ['constructor', 'start with `cli-agents ask`'],
  ['ask --nope', 'put -- before it'],
])('%s is pointed to %s', async (line, meant) => {
  expect(await hintFor(line)).toContain(meant);
});

describe.concurrent('through the command', () => {
  test.each([
    ['ask -m opus go', 'mean claude-opus?'],
    ['review -m Sonnet', 'mean claude-sonnet?'],
    ['ask -m openai go', 'mean codex?'],
    ['review --agents claude,codx', 'mean codex?'],
    ['ask -m cluade go', 'mean claude?'],
    ['ask -m gpt-5 go', 'mean codex:gpt-5?'],
    ['panel --agents claude,gemini-2.5-pro go', 'mean gemini:gemini-2.5-pro?'],
    ['ask -m anthropic/claude-opus-4-5 go', 'mean claude:claude-opus-4-5?'],
    ['ask -m claude,codex go', 'panel --agents'],
    ['review --fix', '`cli-agents fix`'],
    ['history', '`cli-agents runs list`'],
  ])('%s is refused, in text and in JSON', async (line, meant) => {
    const { code, error, stderr } = await json(world, line.split(' '));
    expect([code, error.code]).toEqual([2, 'usage']);
    expect(error.hint).toContain(meant);
    expect(stderr).toContain(meant);
    expect(callsIn(world)).toEqual([]);
  });
});
