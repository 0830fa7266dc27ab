// A stand-in for the part of GitHub's REST API that the Action uses, written from its documentation.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const MAX_BODY = 65_536;
/** Not documented: users report refusals from about this many. */
const MAX_REVIEW_COMMENTS = 30;
const PAGE_SIZE = 2;
const BOT = { login: 'github-actions[bot]', type: 'Bot' };

/** `diffOf` gives the pull request's diff at a commit. */
export async function startGithub(socket: string, token: string, diffOf: (commit: string) => string) {
  const reviews = [];
  const comments = [];
  const limits = { reviews: Infinity };

  function isInDiff(commit, { path, line, start_line: start = line, side }) {
    const file =
      diffOf(commit)
        .split(/^diff --git /m)
        .find((section) => section.includes(`\n+++ b/${path}\n`)) ?? '';
    const hunks = [...file.matchAll(/^@@ -\S+ \+(\d+)(?:,(\d+))? @@/gm)];
    return side === 'RIGHT' && hunks.some(([, first, length = '1']) => +first <= start && line < +first + +length);
  }

  function createReview(review) {
    const { commit_id: commit, event, body, comments: lines = [] } = review;
    if (reviews.length >= limits.reviews) return [403, { message: 'You have exceeded a secondary rate limit' }];
    if (lines.length > MAX_REVIEW_COMMENTS) return [422, { message: 'was submitted too quickly' }];
    const isValid =
      event === 'COMMENT' &&
      [body, ...lines.map((each) => each.body)].every((words) => words && words.length <= MAX_BODY) &&
      lines.every((each) => isInDiff(commit, each) && (each.start_line ?? 0) < each.line);
    if (!isValid) return [422, { message: 'Unprocessable Entity', errors: ['Line could not be resolved'] }];
    return [200, { id: reviews.push(review) }];
  }

  function route(method, url, body) {
    const { pathname, searchParams } = new URL(url, 'https://api.github.com');
    const request = `${method} ${pathname.replace('/repos/team/shop', '')}`;
    if (request === 'GET /user') return [403, { message: 'Resource not accessible by integration' }];
    if (request === 'POST /pulls/7/reviews') return createReview(body);
    if (body?.body?.length > MAX_BODY) return [422, { message: 'Body is too long' }];
    if (request === 'POST /issues/7/comments')
      return [201, { id: comments.push({ id: comments.length + 1, user: BOT, ...body }) }];
    if (request === 'GET /issues/7/comments') {
      const page = Number(searchParams.get('page') ?? 1);
      const next = page * PAGE_SIZE < comments.length && {
        link: `<https://api.github.com${pathname}?page=${page + 1}>; rel="next"`,
      };
      return [200, comments.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE), next];
    }
    const edited = comments.find(({ id }) => request === `PATCH /issues/comments/${id}`);
    return edited ? [200, Object.assign(edited, body)] : [404, { message: 'Not Found' }];
  }

  const server = createServer(async (request, response) => {
    const sent = await text(request);
    const [status, reply, headers] = request.headers.authorization?.endsWith(` ${token}`)
      ? route(request.method, request.url, sent ? JSON.parse(sent) : undefined)
      : [401, { message: 'Bad credentials' }];
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(reply));
  });
  await once(server.listen(socket).unref(), 'listening');
  return { reviews, comments, limits, createReview, close: () => server.close() };
}
