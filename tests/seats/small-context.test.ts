import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { splitIntoParts } from '../../src/kinds/review/change/parts';
import { halves, piecesWithin } from '../../src/kinds/review/change/pieces';
import { json } from '../support/fake';
import { put } from '../support/world';
import { answer, DONE, finish, refuse, say, seatWorld, stream } from './server';

const CLEAN = JSON.stringify({ summary: 'Fine.', reviewed: true, findings: [] });
const TOO_LONG = refuse(400, 'the request exceeds the available context size');
const NAMES = ['a', 'b', 'c', 'd'];
const linesOf = (name) => Array.from({ length: 150 }, (_, n) => `export const ${name}_${n} = compute(${n});`);
const textOf = ({ body }) => body.messages.map(({ content }) => content).join('');
const marks = (requests) => requests.flatMap((each) => textOf(each).match(/const [a-d]_\d+/g) ?? []);

async function reviewWorld(handle, keys = '') {
  const { world, requests } = await seatWorld(handle, `api: chat, providerModel: m${keys}`);
  put(world.repo, Object.fromEntries(NAMES.map((name) => [`${name}.js`, `${linesOf(name).join('\n')}\n`])));
  return { world, requests, review: () => json(world, ['review', '-m', 'seat', '--uncommitted', '--fail-on', 'high']) };
}

test('pieces hold every line once, in order, under the name of its file', () => {
  const placed = (pieces) =>
    pieces.flatMap(({ text, files }) =>
      text.split(/^File: /m).flatMap((section) => {
        const [header, ...lines] = section.split('\n');
        const file = files.find((name) => header.split(' ')[0] === name);
        return lines.filter((line) => line && line !== '@@').map((line) => `${file} ${line}`);
      }),
    );
  const hunks = fc.array(fc.array(fc.constantFrom('+File: f0', '-é', ' @@', `+${'x'.repeat(60)}`), { minLength: 1 }));
  fc.assert(
    fc.property(fc.array(hunks, { minLength: 1 }), fc.integer({ min: 200, max: 900 }), (all, limit) => {
      const files = all.map((each, n) => ({
        path: `f${n}`,
        notes: [],
        hunks: each.map((lines) => ({ start: 1, lines })),
      }));
      const { parts } = splitIntoParts(files);
      const pieces = piecesWithin(parts[0], limit);
      expect(placed(pieces)).toEqual(placed(parts));
      expect(Math.max(...pieces.map(({ text }) => Buffer.byteLength(text)))).toBeLessThanOrEqual(limit);
      expect(placed(pieces.flatMap((each) => (halves(each).length ? halves(each) : each)))).toEqual(placed(parts));
    }),
    { seed: 1, numRuns: 30 },
  );
});

describe.concurrent('a review by a seat with a small context', () => {
  test('fits contextTokens', async () => {
    const { review, requests } = await reviewWorld(answer(CLEAN), ', contextTokens: 4096');
    expect((await review()).code).toBe(0);
    expect(Math.max(...requests.map((each) => textOf(each).length))).toBeLessThanOrEqual(3072 * 3);
    expect([marks(requests).length, new Set(marks(requests)).size]).toEqual([600, 600]);
  });

  test.for(['retry', 'second look'])('splits what is refused, and a %s sends only what is missing', async (next) => {
    let isMended = false;
    const { review, requests, world } = await reviewWorld((response, request) => {
      if (isMended) return answer(CLEAN)(response);
      if (marks([request]).length > 150) return TOO_LONG(response);
      return (textOf(request).includes('const c_0') ? refuse(400, 'melted') : answer(CLEAN))(response);
    });
    const first = await review();
    expect(first).toMatchObject({ status: 'partial', skipped: [{ file: 'c.js' }] });
    expect(first.code).not.toBe(0);
    isMended = true;
    requests.length = 0;
    const second = await json(world, next === 'retry' ? ['runs', 'retry', first.id] : ['review', '-c']);
    expect(second).toMatchObject({ code: 0, status: 'ok' });
    expect(marks(requests)).toEqual(linesOf('c').map((_, n) => `const c_${n}`));
  });

  test('gives up on a server that refuses any length', async () => {
    const { review, requests } = await reviewWorld(TOO_LONG);
    expect(await review()).toMatchObject({ status: 'failed', error: { code: 'too_large' } });
    expect(requests.length).toBeLessThan(10);
  });

  test('does not pass, or pay again, if the server cut the change', async () => {
    const { review, requests } = await reviewWorld(
      stream(say(CLEAN), finish(), { usage: { prompt_tokens: 2050 } }, DONE),
    );
    expect([(await review()).error.code, requests.length]).toEqual(['too_large', 1]);
  });
});
