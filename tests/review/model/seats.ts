// The scripted reviewer and fixer. `faultN` is reported with its line, and `lapseN` with only its file.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { configure } from '../../support/fake';

const START = String.raw`const fs = require('fs'), root = process.argv[1], prompt = fs.readFileSync(0, 'utf8');
const { mood, step } = JSON.parse(fs.readFileSync(root + '/mood', 'utf8'));
const files = fs.readdirSync('.').filter((name) => name.endsWith('.js'));
const log = (...words) => fs.appendFileSync(root + '/log', words.join(' ') + '\n');`;

const REVIEWER = String.raw`${START}
if (mood === 'down') process.exit(1);
const code = files.map((name) => fs.readFileSync(name, 'utf8')).join('');
const [findings, earlier] = [[], []];
let file;
for (const row of prompt.split('\n')) {
  file = /^File: (\S+)/.exec(row)?.[1] ?? file;
  const [, line, quote, name] = /^ *(\d+) \+((\w+)\(.*)/.exec(row) ?? [];
  if (name) log('added', name);
  if (/^(fault|lapse)/.test(name))
    findings.push({ severity: 'high', title: name, explanation: 'Scripted.', suggestion: 'From step ' + step, file,
      ...(name.startsWith('fault') && { line: Number(line), quote }) });
  if (!row.startsWith('{"id"') || mood === 'silent') continue;
  const { id, title } = JSON.parse(row);
  earlier.push({ id, status: code.includes(title + '(') ? 'open' : 'fixed' });
  log(earlier.at(-1).status, title);
}
console.log(JSON.stringify({ summary: 'Scripted.', reviewed: true, findings: mood === 'silent' ? [] : findings, earlier }));`;

/** Where the reviewer is silent, the fixer only adds a line to the fault's file, and claims success. */
const FIXER = String.raw`${START}
for (const [, name] of prompt.matchAll(/^high: (\w+)$/gm)) {
  for (const file of files) {
    const code = fs.readFileSync(file, 'utf8'), mark = 'patch' + step + name + 'x';
    if (!code.includes(name + '(')) continue;
    const patched = mood === 'silent' ? code + mark + '();\n' : code.replace(name + '(value)', mark + '()');
    fs.writeFileSync(file, patched);
    log('wrote', mark);
  }
}
console.log('All are mended.');`;

export type Mood = 'honest' | 'silent' | 'down';

export function addSeats(world) {
  const profile = (script) => ({
    command: ['node', '-e', script, world.root],
    access: { 'read-only': [], 'workspace-write': [] },
  });
  const profiles = { reviewer: profile(REVIEWER), fixer: profile(FIXER) };
  configure(world, JSON.stringify({ defaults: { model: 'reviewer' }, profiles }));
  return {
    prepare: (mood: Mood, step: number) => world.put(world.root, { mood: JSON.stringify({ mood, step }), log: '' }),
    /** Since `prepare`: the lines sent as `added`, the findings called `fixed`, or the lines that the fixer `wrote`. */
    logged: (what: 'added' | 'fixed' | 'wrote'): string[] =>
      readFileSync(join(world.root, 'log'), 'utf8')
        .split('\n')
        .flatMap((line) => (line.startsWith(`${what} `) ? line.slice(what.length + 1) : [])),
  };
}
