import { expect, test } from 'vitest';
import { openPullRequest } from '../support/pull-request';

test('each use keeps its own summary, and reviews what its inputs say now', async (context) => {
  const { github, commit, use } = await openPullRequest(context);
  const summaries = () => github.comments.map(({ body }) => ['api1', 'web1'].filter((title) => body.includes(title)));
  github.comments.push({ id: 1, user: { type: 'Bot' }, body: '<!-- cli-agents summary -->\n\nOf an older version.' });
  commit({ api: 1, web: 1 });
  await use(1, '--path api');
  // As in a second call of a reusable workflow, only the inputs differ.
  await use(1, '--path web');
  expect(summaries()).toEqual([['api1'], ['web1']]);
  await use(2, '--path api', { step: 2 });
  await use(2, '--path api', { matrix: { os: 'linux' } });
  expect(summaries()).toEqual([['api1'], ['web1'], ['api1'], ['api1']]);
  await use(3, '', { matrix: { os: 'linux' } });
  expect(summaries()).toEqual([['api1'], ['web1'], ['api1'], ['api1', 'web1']]);
  expect(github.comments[3].body).toContain('`review linux`');
}, 120_000);

test('many comments go in batches, and those that GitHub refused follow with the next run', async (context) => {
  const { github, commit, use } = await openPullRequest(context);
  commit({ api: 35 });
  github.limits.reviews = 1;
  expect(await use(1, '')).toMatchObject({ code: 3, log: expect.stringContaining('GitHub refused') });
  github.limits.reviews = Infinity;
  await use(2, '');
  const comments = github.reviews.flatMap((review) => review.comments);
  expect(comments.map(({ line }) => line).sort((a, b) => a - b)).toEqual([...Array(35).keys()].map((at) => at + 1));
  expect(github.createReview({ ...github.reviews[0], comments })[0]).toBe(422);
}, 120_000);
