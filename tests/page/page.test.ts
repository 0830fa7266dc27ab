import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { detach } from '../runs/support';
import { fakeWorld, json, nothingLeftIn, PATIENTLY, runsFolderOf } from '../support/fake';
import { PROJECT_ROOT } from '../support/world';
import { FINDINGS, JOBS, project } from './project';

const textOf = (html: string) => html.slice(html.indexOf('<body>')).replace(/<[^>]*>/g, '');

test.concurrent('runs that the first release saved have a page', async () => {
  const { world, pageOf } = await project();
  cpSync(new URL('../fixtures/runs-format-1/runs', import.meta.url), runsFolderOf(world), { recursive: true });
  for (const id of readdirSync(runsFolderOf(world))) {
    const { findings = [] } = await json(world, ['runs', 'show', id]);
    const text = textOf(await pageOf(id));
    for (const words of ['Scripted', ...findings.flatMap(({ title, quote }) => [title, quote.split('=>')[0]])])
      expect(text).toContain(words);
    expect(text).not.toMatch(/undefined|NaN|\[object/);
  }
});

test.concurrent('a run that takes up another says what the question was, and no more of it', async () => {
  const { world, pageOf } = await project();
  world.put(world.repo, { 'notes.txt': 'IN_ATTACHED_FILE\n' });
  const asked = async (...args: string[]) => pageOf((await json(world, ['ask', '-m', 'claude-opus', ...args])).id);
  await asked('Queue or cron?\nSECOND_LINE', '-f', 'notes.txt');
  const pages = [await asked('--from', 'last'), await asked('--from', 'last'), await asked('--from', 'last', 'Why?')];
  expect(pages.map((page) => /<title>(.*)<\/title>/.exec(page)?.[1])).toEqual([
    'Queue or cron?',
    'Queue or cron?',
    'Why?',
  ]);
  for (const text of pages.map(textOf)) {
    expect(text).toContain('Queue or cron?');
    expect(text).not.toMatch(/Take up the earlier|any participants|SECOND_LINE|IN_ATTACHED_FILE/);
  }
});

test.concurrent('a page says that its run is incomplete or failed, and claims no result', async () => {
  const { run, says } = await project({ failing: ['sonnet'] });
  expect(textOf((await run(JOBS.panel)).html)).toMatch(
    /is incomplete.*Use a queue.*No answer\. claude: The model gave up/s,
  );
  expect(textOf((await run(JOBS.review)).html)).toMatch(/is incomplete, with 2 findings.*Fresh entries/s);
  says({ failing: ['opus', 'sonnet', 'haiku'] });
  for (const args of Object.values(JOBS).toReversed()) {
    const text = textOf((await run(args)).html);
    expect(text, args[0]).toMatch(/This run failed\..*The model gave up/s);
    expect(text).not.toMatch(/No findings|Recommended|(?<!return )undefined|NaN/);
  }
});

test.concurrent('a run has a page while it goes on, and after it was stopped', async () => {
  const { world, run, says, pageOf } = await project();
  await run(JOBS.review);
  says({ stalling: ['sonnet'] });
  for (const args of [JOBS.fix, JOBS.panel, JOBS.review]) {
    const id = await detach(world, ...args);
    await vi.waitFor(
      async () => expect(textOf(await pageOf(id))).toMatch(/has not ended.*Time and tokens/s),
      PATIENTLY,
    );
    await world.cli(['runs', 'stop', id]);
    const text = textOf(await pageOf(id));
    expect(text).toContain('This run was stopped.');
    expect(text).not.toMatch(/still working|No findings|Recommended/);
  }
  await nothingLeftIn(world);
});

test.concurrent('keys, files of secrets and attached files stay out', async () => {
  const [ours, shaped] = ['a-value-only-we-know-of', `ghp_${'Ab1'.repeat(12)}`];
  const code = `const keys = ['${ours}', '${shaped}', 'HARMLESS'];\n`;
  const files = { '.env': 'PASSWORD=IN_ENV_FILE\n', 'server.key': 'IN_KEY_FILE\n', 'keys.js': code };
  const leak = { ...FINDINGS[0], file: '.env', line: 1, quote: 'PASSWORD=IN_ENV_FILE', explanation: 'IN_ENV_FILE' };
  const { world, run, pageOf } = await project({ writes: files, opus: code, findings: { opus: [leak], sonnet: [] } });
  const runs = [await run(JOBS.attempt)];
  world.put(world.repo, { ...files, 'notes.txt': 'IN_ATTACHMENT' });
  runs.push(await run([...JOBS.ask, '-f', 'notes.txt']), await run([...JOBS.review, '--exclude', 'notes.txt']));
  for (const { id, html } of runs) {
    // The control: it is in the run, and nothing marks it as a key until a variable has it.
    expect(html).toContain(ours);
    const page = await pageOf(id, { env: { SERVICE_TOKEN: ours } });
    expect(page).toContain('HARMLESS');
    expect(page).not.toMatch(new RegExp(`${ours}|${shaped}|IN_ENV_FILE|IN_KEY_FILE|IN_ATTACHMENT`));
  }
  expect((await world.cli(['runs', 'diff', runs[0].id])).stdout).toMatch(/IN_ENV_FILE.*IN_KEY_FILE/s);
});

test.concurrent('a patch to a hidden file is only named', async () => {
  const { world, run, pageOf } = await project({ writes: { 'plans.txt': 'IN_HIDDEN_FILE\n' } });
  const { id, html } = await run(JOBS.attempt);
  expect(html).toContain('IN_HIDDEN_FILE');
  // As `--hide` saves it.
  const job = JSON.parse(readFileSync(join(runsFolderOf(world), id, 'job.json'), 'utf8'));
  world.put(runsFolderOf(world), { [`${id}/job.json`]: { ...job, hide: ['plans.*'] } });
  const page = await pageOf(id);
  expect(textOf(page)).toContain('plans.txt new file, its text is left out');
  expect(page).not.toContain('IN_HIDDEN_FILE');
});

test.concurrent('`runs open` gives the browser a private file, which goes with the run', async () => {
  const world = await fakeWorld();
  expect(await world.cli(['runs', 'open'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no saved runs'),
  });
  const { id } = await json(world, ['ask', '-m', 'claude', 'Why?']);
  const record = '#!/bin/sh\nfor last; do :; done; echo "$last" > "$HOME/opened"\n';
  world.put(world.bin, { viewer: record, firefox: record, broken: '#!/bin/sh\nexit 1\n' });
  const open = async (BROWSER: string) => {
    const { code, stdout, stderr } = await world.cli(['runs', 'open'], { env: { BROWSER } });
    expect(code).toBe(0);
    return { path: stdout.trim(), stderr, stdout };
  };
  const opened = () => readFileSync(join(world.home, 'opened'), 'utf8').trim();

  const { path, stderr } = await open('broken');
  expect(stderr).toContain('No browser could be started.');
  expect(readFileSync(path, 'utf8')).toContain('fake answer');
  expect(statSync(path).mode & 0o777).toBe(0o600);
  await open('broken:viewer');
  await vi.waitFor(() => expect(opened()).toBe(path), PATIENTLY);
  await open('viewer --new-tab "file://%s"');
  await vi.waitFor(() => expect(opened()).toBe(`file://${path}`), PATIENTLY);

  mkdirSync(join(world.home, 'snap/firefox/common'), { recursive: true });
  const inSnap = (await open('firefox')).path;
  expect(inSnap).toContain('/snap/firefox/common/');
  await world.cli(['runs', 'delete', id]);
  expect([path, inSnap].filter(existsSync)).toEqual([]);
});

test.concurrent('only a page loads the highlighter', async () => {
  const { world } = await project();
  const dist = join(PROJECT_ROOT, 'dist');
  const heavy = readdirSync(dist).filter(
    (name) => name.endsWith('.cjs') && readFileSync(join(dist, name), 'utf8').includes('registerLanguage'),
  );
  const hook = `const fs = require('fs'), read = fs.readFileSync;
    fs.readFileSync = (path, ...rest) => (${JSON.stringify(heavy)}.some((name) => String(path).includes(name)) && console.error('LOADED'), read(path, ...rest));`;
  world.put(world.root, { 'hook.cjs': hook });
  const loads = async (...args: string[]) =>
    (await world.cli(args, { env: { NODE_OPTIONS: `--require ${join(world.root, 'hook.cjs')}` } })).stderr.includes(
      'LOADED',
    );
  expect([await loads(...JOBS.review), await loads('runs', 'show'), await loads('runs', 'open')]).toEqual([
    false,
    false,
    true,
  ]);
});
