// Node's own client has no time limit and follows no redirect, so both are ours to decide.
import { type Agent as HttpAgent, request as httpRequest, type IncomingMessage } from 'node:http';
import { getProxyForUrl } from 'proxy-from-env';
import { Refusal } from '../../core/errors';
import { isLoopback } from './endpoint';

const MAX_REDIRECTS = 3;
const MAX_BODY_CHARACTERS = 2 ** 22;

export interface HttpOrder {
  url: URL;
  headers: Record<string, string>;
  /** JSON. Without it, the request is a GET. */
  body?: string;
  signal: AbortSignal;
}

async function proxyFor(url: URL, signal: AbortSignal): Promise<HttpAgent | undefined> {
  // A proxy's loopback is not the user's.
  const proxy = isLoopback(url) ? '' : getProxyForUrl(url.href);
  return proxy === '' ? undefined : (await import('./proxy')).proxyAgent(proxy, url, signal);
}

async function requestOnce({ url, headers, body, signal }: HttpOrder): Promise<IncomingMessage> {
  const request = url.protocol === 'https:' ? (await import('node:https')).request : httpRequest;
  const options = {
    method: body === undefined ? 'GET' : 'POST',
    // `false` is a connection of its own, which ends with the call.
    agent: (await proxyFor(url, signal)) ?? false,
    signal,
    headers: {
      'user-agent': 'cli-agents',
      ...(body !== undefined && { 'content-type': 'application/json', 'content-length': Buffer.byteLength(body) }),
      ...headers,
    },
  };
  return new Promise((resolve, reject) => request(url, options, resolve).on('error', reject).end(body));
}

/** Neither the key nor the prompt goes to another origin than the profile's. */
export async function sendRequest(order: HttpOrder, redirects = 0): Promise<IncomingMessage> {
  const response = await requestOnce(order);
  const {
    statusCode = 0,
    headers: { location },
  } = response;
  if (statusCode < 300 || statusCode >= 400 || !location) return response;
  response.destroy();
  const url = new URL(location, order.url);
  const keepsRequest = statusCode >= 307 || order.body === undefined;
  if (url.origin === order.url.origin && keepsRequest && redirects < MAX_REDIRECTS)
    return sendRequest({ ...order, url }, redirects + 1);
  throw new Refusal(
    'provider_error',
    `it redirects to ${url.origin}${url.pathname}, where nothing was sent`,
    "If you trust that address, make it the profile's url.",
  );
}

export async function* textOf(response: IncomingMessage): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const bytes of response) yield decoder.decode(bytes, { stream: true });
}

/** For a reply that is no stream. What lies past the limit is not read. */
export async function readBody(response: IncomingMessage): Promise<string> {
  let text = '';
  for await (const piece of textOf(response)) {
    text += piece;
    if (text.length > MAX_BODY_CHARACTERS) break;
  }
  return text;
}
