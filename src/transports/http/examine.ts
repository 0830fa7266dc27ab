import { Refusal } from '../../core/errors';
import { asArray, asObject, isObject, parseJson } from '../../core/json';
import { maskSentKey } from '../../core/redactor';
import { oneLine } from '../../core/text';
import type { TransportRequest } from '../transport';
import type { Api } from './api';
import { endpoint, keyWarnings, profileHeaders, readKeys } from './endpoint';
import { networkFailure, statusFailure } from './failures';
import { readBody, sendRequest } from './request';

const LIMIT_MS = 10_000;

/** Asks for the list of models, which tests the address and the key and costs nothing. */
export async function examineServer(api: Api, { agent, signal: stop }: TransportRequest): Promise<string[]> {
  const headers = profileHeaders(agent);
  const late = AbortSignal.timeout(Math.min(LIMIT_MS, agent.idleTimeoutMs));
  const signal = AbortSignal.any([late, ...(stop ? [stop] : [])]);
  const { status, body } = await sendRequest({ url: endpoint(agent, 'models'), headers, signal })
    .then(async (response) => ({ status: response.statusCode ?? 0, body: await readBody(response) }))
    .catch((error: unknown) => {
      const { code, message, hint } = networkFailure(late.aborted ? new Error('no reply in time') : error);
      throw new Refusal(code, message, hint);
    });
  const list = parseJson(body);
  // A key may be allowed to ask and not to list, and a server need not have a list.
  if ([403, 404, 405].includes(status) || (status === 200 && !isObject(list) && !Array.isArray(list)))
    return [...keyWarnings(agent), `It gave no list of models (HTTP ${status}), so its url and key are not confirmed.`];
  if (status !== 200) {
    const { code, message, hint = 'Check the server.' } = statusFailure(agent, status, body);
    throw new Refusal(code, readKeys(agent).reduce(maskSentKey, message), hint);
  }
  const listed = asArray(asObject(list).data ?? list).map((model) => asObject(model).id);
  const wanted = api.listedModel(agent);
  // Ollama lists a model with its tag, and Google with a prefix. Both take it without.
  const isMissing =
    wanted !== null &&
    listed.length > 0 &&
    !listed.some((id) => id === wanted || id === `${wanted}:latest` || id === `models/${wanted}`);
  return [
    ...keyWarnings(agent),
    ...(isMissing ? [`It does not list ${wanted}, but ${oneLine(listed.join(', '), 200)}.`] : []),
  ];
}
