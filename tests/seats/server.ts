// A server whose every byte a test decides.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { configure, fakeWorld, json } from '../support/fake';
import { closeAtEnd } from '../support/lifetimes';

export async function serve(handle) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const body = await text(incoming);
    const request = {
      url: incoming.url,
      headers: incoming.headers,
      body: body && JSON.parse(body),
      at: Date.now(),
      closed: once(response, 'close'),
    };
    requests.push(request);
    await handle(response, request, requests.length);
  });
  closeAtEnd(() => server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, requests, url: `http://127.0.0.1:${server.address().port}` };
}

export const events = (...all) =>
  all.map((each) => (typeof each === 'string' ? each : `data: ${JSON.stringify(each)}\n\n`)).join('');
export const begin = (response, ...all) =>
  response.writeHead(200, { 'content-type': 'text/event-stream' }).write(events(...all));
export const stream =
  (...all) =>
  (response) => {
    begin(response, ...all);
    response.end();
  };
export const refuse =
  (status, message, headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end(JSON.stringify({ error: { message } }));

export const delta = (fields, finish_reason = null) => ({ choices: [{ index: 0, delta: fields, finish_reason }] });
export const say = (content) => delta({ content });
export const finish = (reason = 'stop') => delta({}, reason);
export const USAGE = { choices: [], usage: { prompt_tokens: 7, completion_tokens: 3 } };
export const DONE = 'data: [DONE]\n\n';
export const answer = (content) => stream(say(content), finish(), USAGE, DONE);

export const KEY = 'k-4711';

/** A user whose profile `seat` is served by `handle`. */
export async function seatWorld(handle, keys = 'api: chat, providerModel: m', keyEnv = 'SEAT') {
  const world = await fakeWorld();
  const { requests, url } = await serve(handle);
  world.env.SEAT = KEY;
  const profile = (address) =>
    configure(world, `profiles:\n  seat: { url: "${address}", keyEnv: ${keyEnv}, ${keys} }\n`);
  profile(`${url}/v1`);
  return { world, requests, url, profile, ask: (...args) => json(world, ['ask', '-m', 'seat', 'QUESTION', ...args]) };
}
