// The law: every fact on the page of a review, a fix or an attempt is the one that its text and its JSON give.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fixPage } from '../../src/kinds/fix/page';
import { reportDocument } from '../../src/kinds/fix/report';
import { EMPTY_REVIEW } from '../../src/kinds/review/empty-result';
import { numbered } from '../../src/kinds/review/findings/numbers';
import { failsGate } from '../../src/kinds/review/gate';
import { reviewPage } from '../../src/kinds/review/page';
import { renderReport } from '../../src/kinds/review/report';
import { SEVERITIES } from '../../src/kinds/review/severity';
import { toResult } from '../../src/runs/run';
import { findingOf, jobOf, specOf } from '../review/support';
import { json, runsFolderOf } from '../support/fake';
import { FINDINGS, JOBS, project } from './project';

const SEEDED = { seed: 7, numRuns: 60 * Number(process.env.TEST_SEEDS ?? 1) };
const textOf = (html: string) => html.replace(/<style>.*<\/style>/s, '').replace(/<[^>]*>/g, '');
const cardOf = (html: string, id: string) =>
  textOf(new RegExp(`<article[^>]* id="${id}".*?</article>`, 's').exec(html)?.[0] ?? '');
const severity = fc.constantFrom(...SEVERITIES);

test('generated reviews, with failures, second looks and later dismissals', () => {
  const fate = fc.record({
    severity,
    state: fc.constantFrom('new', 'open'),
    verdict: fc.constantFrom(undefined, 'confirmed', 'refuted'),
    dismissed: fc.boolean(),
    isDismissedNow: fc.boolean(),
  });
  const reviews = fc.record({
    fates: fc.array(fate, { maxLength: 5 }),
    status: fc.constantFrom('ok', 'ok', 'partial', 'failed'),
    failOn: fc.constantFrom(null, 'high', 'low'),
    isSecondLook: fc.boolean(),
  });
  fc.assert(
    fc.property(reviews, ({ fates, status, failOn, isSecondLook }) => {
      const earlier = isSecondLook ? { id: 'e', findings: [], files: [], unchanged: [] } : undefined;
      const job = jobOf(specOf({ failOn, earlier }));
      const findings = numbered(fates.map((each, index) => findingOf({ ...each, title: `Fault-${index}` })));
      const dismissedNow = findings.flatMap(({ number }, index) =>
        fates[index].isDismissedNow ? { number, reason: `Reason-${number}` } : [],
      );
      const gone = isSecondLook ? [findingOf({ title: 'Mended', quote: 'the old code' })] : [];
      const state = { status, answer: null, error: null, warnings: [], calls: [], findings, gone, dismissedNow };
      const run = { id: 'r', startedAt: '', job, state } as never;
      const result = toResult(run, EMPTY_REVIEW);
      const [page, text] = [reviewPage(run).body.source, renderReport(job, result, { format: 'text' })];

      const fails = failsGate(job.review, result);
      expect(textOf(page)).toContain(text.trim().split('\n').at(-1));
      expect([page.includes('Gate failed'), text.includes('The gate fails')]).toEqual([fails, fails]);
      expect(page.includes('Gate passed')).toBe(!fails && failOn !== null && status === 'ok');
      expect(text.includes('After this review')).toBe(fates.some((each) => each.dismissed !== each.isDismissedNow));
      for (const { number, verdict, state, title } of result.findings) {
        const reason = result.dismissedNow.find((each) => each.number === number)?.reason;
        const live = isSecondLook ? (state === 'new' ? 'new' : 'still open') : '';
        const mark = reason ? 'dismissed' : verdict === 'refuted' ? verdict : live;
        const card = cardOf(page, `finding-${number}`);
        expect(card).toMatch(new RegExp(`^${mark} ?(${SEVERITIES.join('|')}) ${number}. ${title}`));
        expect(card.includes('still open')).toBe(mark === 'still open');
        expect(text.includes(`\n${number}. `)).toBe(mark === live);
        if (reason) for (const shown of [card, text]) expect(shown).toContain(reason);
      }
      if (isSecondLook) expect(cardOf(page, 'gone-1')).toMatch(/^gone .*the old code/s);
    }),
    SEEDED,
  );
});

test.concurrent('a gate and a later dismissal, and then a second look at a branch', async () => {
  const long = `${'let a = 1; '.repeat(300)}eval(input); ${'let b = 2; '.repeat(20)}`;
  const far = { ...FINDINGS[1], title: 'Runs input', file: 'src/long.js', line: 1, quote: 'eval(input);' };
  const { world, run, says, pageOf } = await project({ findings: { opus: [FINDINGS[0], far] } });
  world.git('checkout', '-qb', 'expiry');
  world.put(world.repo, { 'src/long.js': `${long}\n`, 'src/other.js': 'export const other = 1;\n' });
  world.git('add', '.');
  world.git('commit', '-qm', 'Let entries expire');
  const { id, html } = await run(['review', '-m', 'opus', '--base', 'main', '--fail-on', 'high']);
  const commit = world.git('rev-parse', 'HEAD').slice(0, 10);
  expect(textOf(html)).toContain(`Branch expiry · commit ${commit} Let entries expire · 3 files +6 −3`);
  expect(cardOf(html, 'finding-2')).toContain('eval(input);');

  await world.cli(['findings', 'dismiss', '1', '--reason', 'Meant so']);
  for (const shown of [textOf(await pageOf(id)), (await world.cli(['runs', 'show', id])).stdout]) {
    expect(shown).toMatch(/The gate fails.*After this review, finding 1 was dismissed. The gate would now pass./);
    expect(shown).toContain('Meant so');
  }
  expect(await json(world, ['runs', 'show', id])).toMatchObject({
    findings: [{ dismissed: false }, { dismissed: false }],
    dismissedNow: [{ number: 1, reason: 'Meant so' }],
  });

  says({ findings: { opus: [] } });
  world.put(world.repo, { 'src/long.js': 'parse(input);\n' });
  world.git('commit', '-qam', 'Parse the input');
  const second = (await run(['review', '-c'])).html;
  expect(cardOf(second, 'gone-1')).toContain('eval(input);');
  expect(cardOf(second, 'gone-1')).not.toContain('parse(input)');
  expect(textOf(second)).toContain('export const other = 1;');
});

test.concurrent('a patch that is applied later, and fixes generated from that run', async () => {
  const { world, run, pageOf } = await project();
  await run(JOBS.review);
  const [attempt, fix] = [await run(JOBS.attempt), await run([...JOBS.fix, '1'])];
  expect(cardOf(fix.html, 'finding-3')).toMatch(/^not attempted low/);
  expect(textOf(attempt.html)).toMatch(
    new RegExp(`haiku failed the check.*runs apply ${attempt.id} --seat haiku`, 's'),
  );
  const before = readFileSync(join(world.repo, 'src/cache.js'), 'utf8');
  for (const { id, html, winner } of [attempt, fix]) {
    expect(textOf(html)).toContain(`Apply it: cli-agents runs apply ${id}`);
    expect(html).not.toContain('was applied');
    world.put(world.repo, { 'src/cache.js': before });
    await world.cli(['runs', 'apply', id]);
    for (const shown of [await pageOf(id), (await world.cli(['runs', 'show', id])).stdout])
      expect(shown).toContain(`The patch of ${winner} was applied later.`);
    const { attempts, applied } = await json(world, ['runs', 'show', id]);
    expect(attempts.flatMap((each) => (each.applied ? each.seat : []))).toEqual([winner]);
    expect(applied).toBe(id === fix.id || undefined);
  }

  const [job, saved] = ['job', 'state'].map((name) =>
    JSON.parse(readFileSync(join(runsFolderOf(world), fix.id, `${name}.json`), 'utf8')),
  );
  const fate = fc.record({
    severity,
    state: fc.constantFrom('new', 'open'),
    outcome: fc.constantFrom('fixed', 'open'),
  });
  const fixes = fc.tuple(fc.array(fate, { minLength: 1, maxLength: 5 }), fc.constantFrom(1, 2), fc.boolean());
  fc.assert(
    fc.property(fixes, ([fates, round, applied]) => {
      const findings = fates.map((each, index) => findingOf({ ...each, number: 10 + index, title: `Fault-${index}` }));
      const first = { ...saved.tries[0], rulings: [{ winner: saved.winner, reason: 'Not fit to apply', among: [] }] };
      const state = { ...saved, findings, round, applied, tries: [first, saved.tries[0]] };
      const made = { id: fix.id, startedAt: '', job, state };
      const [page, text] = [fixPage(made, false).body.source, reportDocument(made)];
      const under = (heading: string) => page.split('<section').find((part) => part.includes(`<h2>${heading}`)) ?? '';
      for (const { number, state, outcome, severity } of findings) {
        const card = cardOf(under(state === 'new' ? 'Brought in' : 'Findings to fix'), `finding-${number}`);
        expect(card).toMatch(new RegExp(`^${outcome === 'open' ? state : outcome} ${severity} `));
        expect(text).toMatch(new RegExp(`^${number} +${outcome} +${severity}`, 'm'));
      }
      expect(under(round === 1 ? 'Result' : 'Rounds')).toContain('Not fit to apply');
      expect(under('Result').includes('Not fit to apply')).toBe(round === 1);
      for (const shown of [page, text]) {
        expect(shown).toMatch(new RegExp(`Round ${round}: [^.]*. This is the patch that counts`));
        expect(shown).toMatch(/Not attempted: finding .*3 \(low\)/);
        expect(shown.includes(`runs apply ${fix.id}`) && !/(was|is) applied/.test(shown)).toBe(!applied);
      }
    }),
    SEEDED,
  );
});
