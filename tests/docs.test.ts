import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { EXAMPLES } from '../src/cli/examples';
import { commandPath } from '../src/cli/help';
import { parseArguments } from '../src/cli/parse';
import { createProgram } from '../src/cli/program';
import { stdout } from '../src/cli/terminal';
import { PROJECT_ROOT } from './support/plain-world';

const PAGES = [
  'README.md',
  'skills/cli-agents/SKILL.md',
  ...readdirSync(join(PROJECT_ROOT, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(join(PROJECT_ROOT, page), 'utf8');
const commandsUnder = (command) => [command, ...command.commands.flatMap(commandsUnder)];
const COMMANDS = commandsUnder(createProgram(() => {}));
vi.spyOn(stdout, 'write').mockImplementation(() => {});

/** In code blocks and in code spans, up to where the shell would take over. */
function linesIn(markdown) {
  const blocks = [...markdown.matchAll(/```\w*\n([\s\S]*?)```/g)].map(([, code]) => code.replaceAll('\\\n', ' '));
  const spans = markdown.replace(/```[\s\S]*?```/g, '').match(/(?<=`)cli-agents [^`]+(?=`)/g) ?? [];
  const LINE = /(?:^\s*|\$ |[|(] ?|run: |-- |if !? ?)cli-agents ((?:"[^"]*"|'[^']*'|[^\n|;&<>)#"'])+)/gm;
  return [...blocks, ...spans].flatMap((code) => [...code.matchAll(LINE)].map(([, line]) => line.trim()));
}

const wordsOf = (line) =>
  execFileSync('xargs', ['printf', '%s\\0'], { input: line.replace(/ >.*/, '') })
    .toString()
    .split('\0')
    .slice(0, -1);
const parse = (line) => parseArguments(wordsOf(line), () => {});

describe('every command line that we show parses', () => {
  test.each(PAGES)('%s', async (page) => {
    for (const line of linesIn(read(page))) await expect(parse(line), line).resolves.toBeUndefined();
  });

  test('in the help, where each command opens with two or three', async () => {
    for (const command of COMMANDS) {
      const examples = EXAMPLES[commandPath(command).join(' ')];
      expect([2, 3], command.name()).toContain(examples?.length);
      for (const example of examples) await parse(example);
    }
  });

  test('control: a wrong line is found and fails', async () => {
    const [line] = linesIn('```sh\ngit diff | cli-agents ask --nope "a | b" > out\n```');
    expect(line).toBe('ask --nope "a | b"');
    await expect(parse(line)).rejects.toThrow('--nope');
    expect(linesIn(read('README.md')).length).toBeGreaterThan(5);
  });
});

const mentions = (text, option) => new RegExp(`(?<![\\w-])${option}(?![\\w-])`).test(text);

test('every option is in the docs', () => {
  const manual = PAGES.map(read).join('\n');
  expect(
    COMMANDS.flatMap(({ options }) => options.map(({ long }) => long)).filter((option) => !mentions(manual, option)),
  ).toEqual([]);
});

test('control: a longer option does not stand in for a shorter one', () => {
  expect(mentions('`--prompt-file FILE`', '--prompt')).toBe(false);
  expect(mentions('`--prompt TEXT`', '--prompt')).toBe(true);
});

const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

function brokenLinks(page, text = read(page)) {
  return [...text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(([link, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    const isThere = existsSync(join(PROJECT_ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor));
    return isThere ? [] : [link];
  });
}

test.each(PAGES)('the links of %s lead to files and headings', (page) => {
  expect(brokenLinks(page)).toEqual([]);
});

test('control: a missing file and a missing heading are found', () => {
  const text = '[a](nope.md) [b](limits.md#nope) [c](limits.md#read-only)';
  expect(brokenLinks('docs/guide.md', text)).toEqual(['](nope.md)', '](limits.md#nope)']);
});

test('the README and docs/ stay a short manual', () => {
  const manual = PAGES.filter((page) => !page.startsWith('skills/')).map(read);
  expect(manual.join('\n').match(/\S+/g)?.length).toBeLessThan(15_500);
});
