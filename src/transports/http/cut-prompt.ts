// Some servers keep what fits their context and answer as usual. Only their count of input tokens shows it.
import { withCommas } from '../../core/text';
import type { Ending, TransportRequest } from '../transport';

export interface InputCount {
  tokens: number;
  /** Most servers include these in `tokens`, and some do not. */
  cached: number;
}

/** No context is smaller, so a lower count is a placeholder. */
const SMALLEST_CONTEXT = 500;
const FAR_FEWER = 0.6;
const FEWER = 0.9;
/** A server keeps a few tokens of the start, beside its context or half of it. */
const SLACK = 8;

/** What tokenisers do not join: a word, three digits, a run of signs. White space and long runs can be nearly free. */
const PIECE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,3}|[^\s\p{L}\p{N}]?[\p{L}\p{M}]{1,32}|\p{N}{1,3}|[^\s\p{L}\p{N}]{1,256}/gu;

/** A low estimate, which holds for text that tokenises densely too. */
export function fewestTokens(text: string): number {
  let pieces = 0;
  for (const _ of text.matchAll(PIECE)) pieces++;
  return Math.min(pieces, Math.floor(Buffer.byteLength(text) / 4));
}

export const CONTEXT_HINT =
  "Send less, or raise the server's context (for Ollama, OLLAMA_CONTEXT_LENGTH). With contextTokens in the profile, a review is split to fit.";

const usualContextNear = (tokens: number): number => 2 ** Math.max(10, Math.round(Math.log2(tokens)));

/** Images only add to the count, so they are left out of the estimate. */
export function cutPromptFailure(
  { agent: { contextTokens }, instructions, prompt }: TransportRequest,
  { tokens, cached }: InputCount,
): Ending | undefined {
  if (tokens < SMALLEST_CONTEXT) return undefined;
  const sent = fewestTokens(`${instructions}\n${prompt}`);
  const limits = [usualContextNear(tokens), ...(contextTokens ? [contextTokens, contextTokens / 2] : [])];
  const isAtLimit = cached <= tokens && limits.some((limit) => Math.abs(tokens - limit) <= SLACK);
  if (tokens + cached >= sent * FAR_FEWER && !(isAtLimit && tokens < sent * FEWER)) return undefined;
  return {
    ok: false,
    code: 'too_large',
    message: `it cut the prompt: it counted ${withCommas(tokens)} tokens, and was sent about ${withCommas(sent)} or more`,
    hint: CONTEXT_HINT,
  };
}

/** A slight cut is within the error of the estimate, and shows only as a round count. */
export function cutPromptWarning({ agent }: TransportRequest, { tokens }: InputCount): string | undefined {
  if (![usualContextNear(tokens), agent.contextTokens].some((limit) => limit === tokens || limit === tokens + 1))
    return undefined;
  return `${agent.profile} counted ${withCommas(tokens)} tokens of prompt, which looks like the size of its context, so it may have cut the prompt. ${CONTEXT_HINT}`;
}
