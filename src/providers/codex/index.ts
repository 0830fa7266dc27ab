import type { Provider } from '../provider';
import { CodexDecoder } from './decoder';
import { planCodex } from './plan';

export const codex: Provider = {
  plan: planCodex,
  createDecoder: (emit, { variant }) => new CodexDecoder(emit, variant === 'json'),
};
