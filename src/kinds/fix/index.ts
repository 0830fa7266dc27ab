import type { Kind } from '../kind';
import { FIX_OPTIONS } from './options';
import type { FixResult } from './saved';

const emptyResult: FixResult = { winner: null, attempts: [], checkBefore: null, findings: [], applied: false };

export const fix = {
  name: 'fix',
  summary: "fix the current review's findings; its reviewers check the patch",
  examples: ['fix', 'fix 1 3 -m codex --check "npm test"', 'fix --agents claude,codex --check "make test" --apply'],
  argument: { name: 'finding', help: FIX_OPTIONS.findings.help },
  options: FIX_OPTIONS,
  mostUsed: ['model', 'agents', 'check', 'setup', 'apply', 'rounds', 'json', 'detach', 'timeout'],
  wordsAt: ['reviewed', 'job', 'review', 'focus'],
  toolDescription:
    "Have an agent mend the current review's open findings in a private copy, and that review's seats look at the patch. The project changes only with apply.",
  access: 'workspace-write',
  emptyResult,
  load: async () => (await import('./behaviour')).fixBehaviour,
  loadShapes: async () => (await import('./saved')).FIX_SHAPES,
} as const satisfies Kind;
