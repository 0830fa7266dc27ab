import type { Kind } from '../kind';
import { ATTEMPT_OPTIONS } from './options';
import type { AttemptResult } from './saved';

const emptyResult: AttemptResult = { winner: null, attempts: [], checkBefore: null };

export const attempt = {
  name: 'attempt',
  summary: 'have agents make a change in private copies; apply the best',
  examples: [
    'attempt "Fix the flaky test" --setup "npm ci" --check "npm test"',
    'attempt --agents codex --from last --check "make test" --rounds 3',
  ],
  argument: { name: 'task', help: 'the change to make; piped input is added to it' },
  options: ATTEMPT_OPTIONS,
  mostUsed: ['agents', 'check', 'setup', 'rounds', 'judge', 'file', 'from', 'json', 'detach', 'timeout'],
  wordsAt: ['task'],
  toolDescription:
    'Have several agents make a change, each in a private copy of the repository, and a judge recommend one patch. The project itself is not changed.',
  access: 'workspace-write',
  emptyResult,
  load: async () => (await import('./behaviour')).attemptBehaviour,
  loadShapes: async () => (await import('./saved')).ATTEMPT_SHAPES,
} as const satisfies Kind;
