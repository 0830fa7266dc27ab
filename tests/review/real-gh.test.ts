// The gh on PATH, whatever its version, against a stand-in for GitHub.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { callsIn, fakeWorld, json } from '../support/fake';
import { closeAtEnd } from '../support/lifetimes';
import { needs } from '../support/needs';
import { link } from '../support/pull-request';

const DIFF =
  'diff --git a/a.txt b/a.txt\nnew file mode 100644\n--- /dev/null\n+++ b/a.txt\n@@ -0,0 +1 @@\n+in \x1b[31mred\n';

test("in a fork's clone, a pull request with a colour code is read, and the hint names the remote that has it", async (context) => {
  needs(context, 'gh');
  const world = await fakeWorld(`read(); answer('{"summary":"Scripted.","findings":[]}');`);
  link(world, 'gh');
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (!request.url.endsWith('/graphql')) return response.end(DIFF);
    const { owner, repo } = JSON.parse(body).variables;
    const url = `https://github.com/${owner}/${repo}/pull/7`;
    const pullRequest = { number: 7, title: 'Colour', body: '', url, baseRefName: 'main', headRefOid: 'a'.repeat(40) };
    response
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify({ data: { repository: { pullRequest } } }));
  });
  const socket = join(world.root, 'github.sock');
  await once(server.listen(socket), 'listening');
  closeAtEnd(() => server.close());
  world.put(world.home, { '.config/gh/config.yml': `version: "1"\nhttp_unix_socket: ${socket}\n` });
  world.git('remote', 'add', 'origin', 'https://github.com/fork/shop.git');
  world.git('remote', 'add', 'upstream', 'https://github.com/Team/shop.git');
  const result = await json(world, ['review', '--pr', '7'], { env: { GH_TOKEN: 'scripted', GH_TELEMETRY: 'false' } });
  expect(result).toMatchObject({ code: 0, warnings: [expect.stringContaining('`git fetch upstream pull/7/head`')] });
  expect(callsIn(world)[0].prompt).toContain('+in ␛[31mred');
});
