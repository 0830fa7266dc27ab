import type { Command } from 'commander';
import { describe, expect, test, vi } from 'vitest';
import { complete } from '../../src/cli/commands/completion';
import { commandPath } from '../../src/cli/help';
import { parseArguments } from '../../src/cli/parse';
import { createProgram } from '../../src/cli/program';
import { stdout } from '../../src/cli/terminal';
import { flagName } from '../../src/core/options';
import { KINDS, loadKind } from '../../src/jobs/kinds';

const program = createProgram(() => {});
const commandsUnder = (command: Command): Command[] => [command, ...command.commands.flatMap(commandsUnder)];
const write = vi.spyOn(stdout, 'write').mockImplementation(() => {});

async function printed(work: () => Promise<void>): Promise<string> {
  write.mockClear();
  await work();
  return write.mock.calls.map(([text]) => text).join('');
}
const help = (...args: string[]) => printed(() => parseArguments(args, () => {}));
const optionsIn = (text: string) => [...text.matchAll(/^ {2}(?:-\w, )?(--[\w-]+)/gm)].map(([, name]) => name);

test.each(commandsUnder(program).map((command) => [commandPath(command).join(' '), command] as const))(
  '`%s -h` fits 30 lines of 80 columns, and --help has every option',
  async (_name, command) => {
    const brief = await help(...commandPath(command), '-h');
    const full = await help(...commandPath(command), '--help');
    expect(brief).toMatch(/^Examples:\n {2}cli-agents /);
    expect(brief.trimEnd().split('\n').length, brief).toBeLessThanOrEqual(30);
    expect(`${brief}${full}`.split('\n').filter((line) => line.length > 80)).toEqual([]);
    const offered = command.options.filter(({ hidden }) => !hidden).map(({ long }) => long);
    expect(optionsIn(full).sort()).toEqual([...offered, '--help'].sort());
  },
);

describe.each(KINDS)('$name', (kind) => {
  test('-h shows its most used options and the way to the rest, and --help leads with them', async () => {
    const mostUsed = kind.mostUsed.map(flagName);
    const brief = await help(kind.name, '-h');
    expect(mostUsed.length).toBeGreaterThanOrEqual(7);
    expect(optionsIn(brief)).toEqual(mostUsed);
    expect(brief).toContain(`cli-agents ${kind.name} --help`);
    const full = await help(kind.name, '--help');
    expect(optionsIn(full).slice(0, mostUsed.length)).toEqual(mostUsed);
    expect(full.slice(full.indexOf('Usage:'))).not.toMatch(/(?<!-)\b(seats?|we|ours?|gate|mends?)\b/i);
  });

  test('--no-save is offered only where it is taken', async () => {
    const isTaken = !(await loadKind(kind)).patches;
    expect(optionsIn(await help(kind.name, '--help')).includes('--no-save')).toBe(isTaken);
    expect((await printed(() => complete(program, [kind.name, '--no-']))).includes('--no-save')).toBe(isTaken);
  });
});

test('no arguments give the short help, and a -h that is the value of an option gives none', async () => {
  expect(await help()).toBe(await help('-h'));
  expect(await help('ask', '--prompt', '-h')).toBe('');
});
