import { statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { findExecutable } from '../src/process/which';
import { launchChromium } from '../tests/support/chromium';
import { put, type World } from '../tests/support/plain-world';
import { compare, type Sample } from './measure';
import { note, report } from './report';
import { cli } from './subjects';

const [FILES, PER_FILE, LINES_APART] = [100, 20, 5];
const MEASURE = 'A page of 2,000 findings: `runs open`, and then Chromium until it has painted';
const EXPLANATION =
  'When `value` is **negative**, the product changes its sign, and the caller stores it without a check. '.repeat(5);

const lineOf = (file: number, line: number): string => `export const f${file}x${line} = (value) => value * ${line};`;

/** Two seats report half of the findings each. */
async function review(world: World): Promise<void> {
  const findings = Array.from({ length: FILES * PER_FILE }, (_, index) => {
    const [file, line] = [Math.floor(index / PER_FILE), (index % PER_FILE) * LINES_APART + 1];
    const severity = ['high', 'medium', 'low'][index % 3];
    const title = `f${file}x${line} has the wrong sign`;
    return { severity, title, explanation: EXPLANATION, file: `f${file}.js`, line, quote: lineOf(file, line) };
  });
  for (let file = 0; file < FILES; file++) {
    const lines = Array.from({ length: PER_FILE * LINES_APART }, (_, index) => `${lineOf(file, index + 1)}\n`);
    put(world.repo, { [`f${file}.js`]: lines.join('') });
  }
  // Each seat answers for the files in the part that it was sent.
  const script = `const prompt = fs.readFileSync(0, 'utf8');
    const own = require(process.argv[1]).filter(({ file }, i) => i % 2 == process.argv[2] && prompt.includes('File: ' + file));
    console.log(JSON.stringify({ summary: 'Scripted.', findings: own }));`;
  const seat = (half: string): object => ({
    command: ['node', '-e', script, `${world.root}/findings.json`, half],
    access: { 'read-only': [] },
  });
  put(world.root, { 'findings.json': JSON.stringify(findings) });
  put(world.home, { '.config/cli-agents/config.yaml': JSON.stringify({ profiles: { a: seat('0'), b: seat('1') } }) });
  await cli(world, 'review', '--uncommitted', '--agents', 'a,b')();
}

async function untilPainted(tab: Page, action: () => Promise<unknown>): Promise<Sample> {
  const began = performance.now();
  await action();
  await tab.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
  return { ms: performance.now() - began, cpuMs: 0, peakMiB: 0 };
}

export async function page(world: World): Promise<void> {
  if (!findExecutable('chromium')) return note(MEASURE, 'skipped', 'needs chromium on PATH');
  await review(world);
  const path = (await world.cli(['runs', 'open'])).stdout.trim();
  const browser = await launchChromium();
  try {
    const tab = await browser.newPage();
    const { write, load } = await compare(5, {
      write: cli(world, 'runs', 'open'),
      async load() {
        await tab.goto('about:blank');
        return untilPainted(tab, () => tab.goto(pathToFileURL(path).href));
      },
    });
    const shown = await tab.locator('.finding').count();
    if (shown !== FILES * PER_FILE) throw new Error(`The page has ${shown} findings.`);
    const size = `${(statSync(path).size / 1e6).toFixed(1)} MB`;
    const detail = `${write.ms.toFixed(0)} ms to write ${size}, ${load.ms.toFixed(0)} ms to show it`;
    report(MEASURE, write.ms + load.ms, ' ms', 3000, detail);
    await tab.focus('.filters input');
    const { filter } = await compare(5, { filter: () => untilPainted(tab, () => tab.keyboard.press('ArrowRight')) });
    note('Changing a filter on that page', `${filter.ms.toFixed(0)} ms`, '');
  } finally {
    await browser.close();
  }
}
