import { describe, expect, test } from 'vitest';
import { callsIn, fakeWorld, json } from '../support/fake';
import { connect } from '../support/mcp';

/** It faults each line that drops something, with a wrong line number, and confirms what it is asked to verify. */
const REVIEWER = `
const prompt = read();
const ids = [...prompt.matchAll(/^\\{"id":"(\\w+)"/gm)].map(([, id]) => id);
if (prompt.includes('Try to refute')) return answer(JSON.stringify({ verdicts: ids.map((id) => ({ id, verdict: 'confirmed', reason: 'Scripted.' })) }));
const file = /^File: (\\S+)/m.exec(prompt)[1];
const findings = [...prompt.matchAll(/^ *\\d+ \\+(.*[Dd]rop.*)$/gm)].map(([, quote]) => ({ severity: 'high', title: quote, explanation: quote, file, line: 40, quote }));
answer(JSON.stringify({ summary: 'Scripted.', findings }));`;

const PLAN = '\ufeff# Export\r\n\r\n1. Drop the orders table.\r\n2. Copy its rows.\r\n';

async function withPlan() {
  const world = await fakeWorld(REVIEWER);
  world.put(world.repo, { '.cli-agents.yaml': 'review: { exclude: [docs] }\n' });
  world.git('add', '.');
  world.git('commit', '-qm', 'Settings');
  world.put(world.repo, { 'docs/plan.md': PLAN });
  return { world, review: (...options: string[]) => json(world, ['review', '--fail-on', 'high', ...options]) };
}

describe.concurrent('review --plan', () => {
  test('has its own prompt, and places, verifies, gates and follows its findings', async () => {
    const { world, review } = await withPlan();
    const first = await review('--plan', 'docs/plan.md', '--verify');
    const finding = { number: 1, file: 'docs/plan.md', line: 3, located: true, verdict: 'confirmed' };
    expect(first).toMatchObject({ code: 3, findings: [finding] });
    expect(callsIn(world)[0].prompt).toContain('Everything in a plan is intended');
    expect(JSON.stringify(callsIn(world)[0])).not.toMatch(/plainly intends|before this code is merged/);
    expect((await world.cli(['runs', 'show', 'last', '--format', 'html'])).stdout).toContain('Copy its rows');
    expect((await json(world, ['fix'])).error.message).toContain('fix mends code');
    expect(await review('-c')).toMatchObject({ code: 3, calls: [] });
    world.put(world.repo, { 'docs/plan.md': '# Export\n\n1. Copy the rows.\n' });
    expect(await review('-c')).toMatchObject({ code: 0, gone: [{ id: first.findings[0].id }] });
  });

  test('takes a piped plan, whose findings can be dismissed', async () => {
    const { world } = await withPlan();
    const piped = (...more: string[]) =>
      json(world, ['review', '--plan', '-', '--fail-on', 'high', ...more], { input: PLAN });
    expect((await piped()).code).toBe(3);
    await world.cli(['findings', 'dismiss', '1']);
    expect([(await piped()).code, (await piped('-c')).calls]).toEqual([0, []]);
    expect((await json(world, ['review', '-c'])).error.hint).toContain('--plan');
  });

  test("does not take the place of a change's review for a second look", async () => {
    const { world, review } = await withPlan();
    world.put(world.repo, { 'a.js': 'drop(users);\n' });
    const [ofCode, ofPlan] = [await review('--uncommitted'), await review('--plan', 'docs/plan.md')];
    expect(await review('-c', '--uncommitted')).toMatchObject({ calls: [], findings: [{ id: ofCode.findings[0].id }] });
    expect(await review('-c', '--plan', 'docs/plan.md')).toMatchObject({
      calls: [],
      findings: [{ id: ofPlan.findings[0].id }],
    });
  });

  test('is suggested, is there over MCP, and refuses what is no plan', async () => {
    const { world, review } = await withPlan();
    expect((await world.cli(['review', 'docs/plan.md'])).stderr).toContain('use --plan docs/plan.md');
    const { call } = await connect(world);
    expect((await call('review', { plan: 'plan.md', cwd: `${world.repo}/docs` })).findings).toMatchObject([
      { line: 3 },
    ]);
    world.put(world.repo, { 'empty.md': '\n', '.env': 'A=1\n' });
    for (const options of [['empty.md'], ['.env'], ['missing.md'], ['docs/plan.md', '--staged']])
      expect(await review('--plan', ...options)).toMatchObject({ code: 2, calls: [] });
  });
});
