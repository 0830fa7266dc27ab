import { expect, test } from 'vitest';
import { findingId } from '../../src/kinds/review/findings/identity';
import { reviewWorld, SIGN, WRONG_SUM } from './command';
import { waysIn } from './model/ways';

async function reviewed(finding = SIGN) {
  const world = await reviewWorld();
  world.write(WRONG_SUM);
  world.finds('a', finding);
  return { world, ways: waysIn(world, () => world.repo), first: await world.review('--uncommitted') };
}

test('a number is never taken for the start of an id', async () => {
  const variants = Array.from({ length: 500 }, (_, index) => ({ ...SIGN, title: `Fault ${index}` }));
  const finding = variants.find((each) => /^7[a-f]/.test(findingId(each)));
  const { world, ways, first } = await reviewed(finding);
  const { id } = first.findings[0];
  expect(id).toMatch(/^7/);
  for (const command of [['findings', 'show'], ['findings', 'dismiss'], ['fix']])
    expect(await world.cli([...command, '7'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('no finding "7"'),
    });
  expect(await ways.dismiss('command', id.slice(0, 2))).toBe(finding.title);
  expect(await ways.restore('7')).toBeUndefined();
  expect(await ways.restore(id.slice(0, 2))).toBe(finding.title);
});

test('a number is refused until it has been shown for a saved review', async () => {
  const { world, ways } = await reviewed();
  world.finds('a', { ...SIGN, title: 'The name is taken', explanation: 'Another module exports it.' });
  await world.review('--uncommitted', '--no-save');
  const { code, stderr } = await world.cli(['findings', 'dismiss', '1']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('last shown for a review that is not saved')]);
  expect(await ways.show('command')).toMatchObject([{ number: 1, dismissed: false }]);
  expect(await ways.dismiss('command', '1')).toBe(SIGN.title);
});

test('the command, MCP and the library take the same review as current', async () => {
  const { world, ways, first } = await reviewed();
  world.git('checkout', '-qb', 'other');
  world.finds('a', { ...SIGN, title: 'The name is taken', explanation: 'Another module exports it.' });
  await world.review('--uncommitted');
  world.git('checkout', '-q', '-');
  world.finds('a');
  const own = [{ id: first.findings[0].id, title: SIGN.title }];
  for (const way of ['command', 'mcp'] as const) expect(await ways.show(way)).toMatchObject(own);
  for (const way of ['library', 'mcp', 'command'] as const)
    expect((await ways.job(way, 'review', { continue: true })).findings).toMatchObject(own);
});
