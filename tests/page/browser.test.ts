// The pages in a real browser.
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, BrowserContextOptions, Locator } from 'playwright-core';
import { afterAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../support/chromium';
import { needs } from '../support/needs';
import { FINDINGS, JOBS, project } from './project';

let browser: Browser | undefined;
beforeEach(async (context) => {
  needs(context, 'chromium');
  browser ??= await launchChromium();
});
afterAll(() => browser?.close());

async function show(html: string, options: BrowserContextOptions = { javaScriptEnabled: false }) {
  const tab = await browser.newPage(options);
  onTestFinished(() => tab.close());
  const folder = mkdtempSync(join(tmpdir(), 'page-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  async function go(source: string) {
    const path = join(folder, `${randomUUID()}.html`);
    writeFileSync(path, source);
    await tab.goto(pathToFileURL(path).href);
  }
  await go(html);
  return Object.assign(tab, { go });
}

async function everyKind(words?: object, topic = '') {
  const { run } = await project(words);
  const runs = {};
  for (const [kind, args] of Object.entries(JOBS))
    runs[kind] = await run(topic && kind !== 'fix' ? [...args, topic] : args);
  return runs as Record<keyof typeof JOBS, Awaited<ReturnType<typeof run>>>;
}
let made: ReturnType<typeof everyKind> | undefined;
const usual = () => {
  made ??= everyKind();
  return made;
};

const tops = (all: Locator) => all.evaluateAll((each) => each.map((one) => one.getBoundingClientRect().top));

test('a council leads with its recommendation, and sets the seats abreast, round by round', async () => {
  const { panel, debate } = await usual();
  const tab = await show(panel.html);
  expect(await tab.innerText('main')).toMatch(/^SYNTHESIS\s+Recommendation\s+Keep the cron job/);
  expect(await tab.innerText('.result')).toMatch(/(opus|sonnet|haiku) and (opus|sonnet|haiku) weigh/);
  expect(await tab.locator('.card h3').allInnerTexts()).toEqual(['opus', 'sonnet', 'haiku']);
  expect(new Set(await tops(tab.locator('.card'))).size).toBe(1);

  await tab.go(debate.html);
  expect((await tab.locator('h2').allInnerTexts()).slice(1, 3)).toEqual(['Round 1', 'Round 2']);
  const [a, b, c, d] = await tops(tab.locator('.card'));
  expect([a === b, b < c, c === d]).toEqual([true, true, true]);
});

test('a debater keeps its column in the rounds after it has left', async () => {
  const { run } = await project({ opus: 'I have no more to say on this matter than I have said.\n\nCONCLUDED' });
  const tab = await show((await run(['debate', '--agents', 'opus,sonnet,haiku', '--rounds', '2', 'Which?'])).html);
  const cards = await tab.locator('.card:has(h3:text-is("sonnet"))').all();
  const [first, second] = await Promise.all(cards.map((card) => card.boundingBox()));
  expect(await tab.innerText('.silent')).toBe('opus has no turn in this round.');
  expect([second.x, second.width]).toEqual([first.x, first.width]);
});

/** Runs in the page: the texts that are hidden, or that reach past the right edge. */
function lostTexts() {
  return [...document.querySelectorAll('main :not(.filters *, svg *), header *')]
    .filter((each) => each.textContent.trim() && !each.matches('.filters'))
    .filter(
      (each) =>
        !each.checkVisibility() ||
        each.scrollWidth > each.clientWidth + 1 ||
        each.getBoundingClientRect().right > innerWidth,
    )
    .map((each) => each.textContent);
}

test('print shows what the screen folds, filters or scrolls', async () => {
  const wide = `|${' heading_of_a_column |'.repeat(12)}\n|${'-|'.repeat(12)}\n\n\`\`\`\n${'code '.repeat(60)}\n\`\`\``;
  const ask = await (await project({ opus: wide })).run(JOBS.ask);
  const tab = await show(ask.html, { viewport: { width: 700, height: 900 } });
  for (const name of ['.scroller', 'pre'])
    expect(await tab.locator(name).evaluate((box) => getComputedStyle(box).backgroundAttachment)).toContain('local');
  for (const { html, kind } of [ask, ...Object.values(await usual())]) {
    await tab.emulateMedia({ media: 'screen' });
    await tab.go(html);
    if (kind === 'review') await tab.locator('.filters input').nth(1).check();
    if (html === ask.html || kind === 'review') expect(await tab.evaluate(lostTexts), kind).not.toEqual([]);
    await tab.emulateMedia({ media: 'print' });
    expect(await tab.evaluate(lostTexts), kind).toEqual([]);
  }
});

test('findings stand under their highlighted lines, and the keyboard filters them without a script', async () => {
  const tab = await show((await usual()).review.html);
  expect(await tab.innerText('.row.added:has(+ #finding-1) code')).toBe(FINDINGS[0].quote);
  expect(await tab.locator('.row:has(+ #finding-1) .t-keyword').allInnerTexts()).toEqual(['if', 'return']);
  expect(await tab.innerText('.removed code')).toBe('    return entry?.value;');
  expect(await tab.innerText('#finding-2 .byline')).toContain('found by opus · confirmed by sonnet');

  const press = async (...keys: string[]) => {
    for (const key of keys) await tab.keyboard.press(key);
    return (await tab.locator('.finding:visible').evaluateAll((all) => all.map(({ id }) => id.at(-1)))).sort().join('');
  };
  await tab.focus('.filters input');
  expect(await press()).toBe('123');
  expect(await press('ArrowRight', 'ArrowRight')).toBe('2');
  expect(await press('Tab', 'ArrowRight', 'ArrowRight')).toBe('');
  await tab.click('.worst a');
  expect(await press()).toBe('1');
  await tab.goBack();
  await tab.focus('[name="filter-1"]:checked');
  expect(await tab.innerText('.tally')).toBe('No finding matches these filters.');
  expect(await press('Shift+Tab', 'ArrowLeft', 'ArrowLeft')).toBe('13');
  await press('Tab', 'Tab', 'Tab', 'Tab');
  expect(await tab.innerText('summary:focus')).toContain('src/cache.js');
  expect(await press('Enter')).toBe('');
});

test('patches stand abreast with their checks, under the reason of the judge in real names', async () => {
  const { attempt, fix } = await usual();
  const tab = await show(attempt.html);
  expect(await tab.innerText('.card h3')).toBe(`${attempt.winner} recommended check passed`);
  expect(await tab.innerText('.card:has(.badge.bad)')).toMatch(/^haiku check failed.*entry\?\.expires.*not ok 1/s);
  expect(new Set(await tops(tab.locator('.card'))).size).toBe(1);
  // The fix had a second round, so what the judge said of the first is no part of its result.
  for (const [{ html }, place] of [
    [attempt, '.result'],
    [fix, 'section:has(> h2:text-is("Rounds"))'],
  ] as const) {
    await tab.go(html);
    expect(await tab.innerText(place)).toMatch(/(opus|sonnet|haiku) and (opus|sonnet|haiku) both mend/);
    expect(await tab.innerText(place)).not.toContain('Participant');
  }
  expect(await tab.innerText('main')).toMatch(/fixed high 1\..*fixed medium 2\..*open low 3\./s);
});

test('an eval plots each row with its interval, and sets the fix beside the findings', async () => {
  const { html, scores } = (await usual()).eval;
  const tab = await show(html);
  const boxes = (selector: string) =>
    tab.locator(selector).evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
  const [dots, ranges, grid] = await Promise.all(['circle', '.range', '.grid'].map((name) => boxes(`.chart ${name}`)));
  const level = (y: number) => expect.closeTo((grid[0].y - y) / (grid[0].y - grid.at(-1).y), 1);
  expect(scores).toMatchObject(ranges.map(({ top, bottom }) => ({ interval: [level(bottom), level(top)] })));
  expect(scores.map(({ caught, of }) => caught / of)).toEqual(dots.map(({ y, height }) => level(y + height / 2)));
  expect(dots[2].x).toBeGreaterThan(Math.max(dots[0].x, dots[1].x));
  expect(await tab.innerText('.case .added')).toContain('limit = 1');
  expect(await tab.locator('.case .finding:visible').allInnerTexts()).toEqual([expect.stringMatching(/^match /)]);
  expect(new Set(await tops(tab.locator('.case .card'))).size).toBe(1);
});

/** Runs in the page: the lowest contrast of any text against what lies behind it. */
function lowestContrast() {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  const luminance = (layers: string[]) => {
    for (canvas.fillStyle of layers) canvas.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((each) => ((each / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (element) =>
    element ? [...behind(element.parentElement), getComputedStyle(element).backgroundColor] : [];
  const ratios = [...document.querySelectorAll('body *')].map((element) => {
    const ratio = luminance([getComputedStyle(element).color]) / luminance(behind(element));
    return element.textContent ? Math.max(ratio, 1 / ratio) : 21;
  });
  return Math.min(...ratios);
}

test('every page has a bar for each call, fits a phone, and can be read in light and dark', async () => {
  const tab = await show('', { viewport: { width: 360, height: 700 } });
  for (const { html, calls, kind } of Object.values(await usual())) {
    await tab.go(html);
    const tokens = calls.map(({ usage }) => usage.inputTokens);
    const widths = await tab
      .locator('.calls td:last-child rect:first-child')
      .evaluateAll((all) => all.map((bar) => bar.getBBox().width));
    expect(widths.map((width, index) => (width / tokens[index] / (widths[0] / tokens[0])).toFixed(1))).toEqual(
      calls.map(() => '1.0'),
    );
    expect(await tab.evaluate(() => document.documentElement.scrollWidth), kind).toBe(360);
    const backgrounds = new Set();
    for (const colorScheme of ['light', 'dark'] as const) {
      await tab.emulateMedia({ colorScheme });
      backgrounds.add(await tab.evaluate(() => getComputedStyle(document.body).backgroundColor));
      expect(await tab.evaluate(lowestContrast), `${kind}, ${colorScheme}`).toBeGreaterThanOrEqual(4.5);
    }
    expect(backgrounds.size).toBe(2);
  }
});

test("a model's markup stays text, and the policy would stop it if it did not", async () => {
  const requests: string[] = [];
  const server = createServer((request, response) => response.end(void requests.push(request.url)));
  await new Promise<void>((done) => server.listen(0, '127.0.0.1', done));
  onTestFinished(() => void server.close());
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const markup = `</title></code>"><script>window.ran=1</script><img src="${address}/img"><style>h1{display:none}</style>`;
  const text = `${markup}\n\n![x](${address}/md) [y](javascript:ran=1) ${'w'.repeat(200)}\n\n\`\`\`"><img>\n${markup}\n\`\`\``;
  const findings = [{ ...FINDINGS[0], title: markup, explanation: text, suggestion: text, replacement: markup }];
  const runs = await everyKind(
    {
      ...Object.fromEntries(
        ['opus', 'sonnet', 'synthesis', 'reason', 'account', 'summary', 'verdict'].map((name) => [name, text]),
      ),
      findings: { opus: findings, sonnet: [{ ...findings[0], file: markup, quote: markup }] },
      writes: { '"><img src=x>.html': markup },
    },
    markup,
  );
  const tab = await show('', { viewport: { width: 360, height: 700 } });
  const effects = async (html: string) => {
    await tab.go(html);
    return {
      ran: await tab.evaluate(() => 'ran' in window),
      hid: await tab.isHidden('h1'),
      loaded: requests.length > 0,
    };
  };
  const withoutPolicy = (html: string) => html.replace(/<meta http-equiv="Content-Security-Policy".*/, '');
  const unescaped = (html: string) => html.replace('<main>', `<main>${markup}`);
  const none = { ran: false, hid: false, loaded: false };
  for (const { html, kind } of Object.values(runs)) {
    expect(await effects(withoutPolicy(html)), kind).toEqual(none);
    expect(await tab.locator('script, img, body style, a:not([href^="#"], [href^="http"])').count()).toBe(0);
    expect(await tab.innerText('main')).toContain(markup);
    expect(await tab.evaluate(() => document.documentElement.scrollWidth), kind).toBe(360);
  }
  expect(await effects(unescaped(runs.ask.html))).toEqual(none);
  expect(await effects(unescaped(withoutPolicy(runs.ask.html)))).toEqual({ ran: true, hid: true, loaded: true });
});
