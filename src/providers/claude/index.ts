import type { Provider } from '../provider';
import { ClaudeDecoder } from './decoder';
import { planClaude } from './plan';

export const claude: Provider = {
  plan: planClaude,
  createDecoder: (emit, { resumed }) => new ClaudeDecoder(emit, resumed),
};
