// Posts a review's comments on lines as several small reviews, and stops at the first that GitHub refuses.
// Usage: post-lines.mjs ENDPOINT REVIEW SENT. The file SENT lists what got through, for the next try to leave out.
import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';

/** GitHub documents no limit, but is reported to refuse a review of more than about 30 comments. */
const BATCH_SIZE = 20;
/** GitHub asks for at least a second between requests that write. */
const PAUSE_MS = 2000;

const [endpoint, reviewPath, sentPath] = process.argv.slice(2);
const review = JSON.parse(readFileSync(reviewPath, 'utf8'));

/** The first line has the severity and the title. The rest may be worded anew. */
const keyOf = ({ path, line, body }) => JSON.stringify([path, line, body.split('\n')[0]]);
const sent = new Set(existsSync(sentPath) ? readFileSync(sentPath, 'utf8').split('\n') : []);
const waiting = review.comments.filter((comment) => !sent.has(keyOf(comment)));

// The body has the findings that are on no line of the diff, so it goes even with no comment.
const batches = Math.max(1, Math.ceil(waiting.length / BATCH_SIZE));
for (let index = 0; index < batches; index++) {
  if (index > 0) await setTimeout(PAUSE_MS);
  const comments = waiting.slice(index * BATCH_SIZE, (index + 1) * BATCH_SIZE);
  const body = index === 0 ? review.body : `The review continues: part ${index + 1} of ${batches}.`;
  const input = `${reviewPath}.batch`;
  writeFileSync(input, JSON.stringify({ ...review, body, comments }));
  const { status } = spawnSync('gh', ['api', '--silent', '--method', 'POST', endpoint, '--input', input], {
    stdio: 'inherit',
  });
  if (status !== 0) process.exit(1);
  appendFileSync(sentPath, comments.map((comment) => `${keyOf(comment)}\n`).join(''));
}
