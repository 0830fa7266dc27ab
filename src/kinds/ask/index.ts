import type { Kind } from '../kind';
import { NO_CITATIONS } from '../shared/citations';
import { askBehaviour } from './behaviour';
import { ASK_OPTIONS } from './options';

export const ask = {
  name: 'ask',
  summary: 'ask one agent a question',
  examples: [
    'ask -m codex "Is the locking in src/cache.ts correct?"',
    'ask -m claude-opus -f docs/design.md "What breaks first?"',
    'ask --continue "And under load?"',
  ],
  argument: { name: 'prompt', help: 'the question; piped input is added to it' },
  options: ASK_OPTIONS,
  mostUsed: ['model', 'file', 'continue', 'systemprompt', 'effort', 'stream', 'output', 'json', 'detach', 'timeout'],
  wordsAt: ['prompt'],
  toolDescription: 'Ask one other coding agent. It reads the project itself. Prefer a vendor other than your own.',
  solo: true,
  reseats: ['model', 'providerModel'],
  emptyResult: NO_CITATIONS,
  load: async () => askBehaviour,
  loadShapes: async () => (await import('./saved')).ASK_SHAPES,
} as const satisfies Kind;
