import type { Provider } from '../provider';
import { GeminiDecoder } from './decoder';
import { planGemini } from './plan';

export const gemini: Provider = {
  plan: planGemini,
  createDecoder: (emit, { variant }) => new GeminiDecoder(emit, variant === 'json'),
  // HTTP errors exit with the status modulo 256.
  exitCodes: { 41: 'auth', [401 % 256]: 'auth', [429 % 256]: 'rate_limit' },
};
