import type { Kind } from '../kind';
import { EVAL_OPTIONS } from './options';
import type { EvalFields } from './saved';

const emptyResult: EvalFields = { cases: [], scores: [], best: null };

export const evaluation = {
  name: 'eval',
  summary: "measure which reviewers catch this repository's past bugs",
  examples: ['eval --list', 'eval --agents claude,codex,gemini --limit 20', 'eval --cases cases.json --judge gemini'],
  argument: { name: 'focus', help: EVAL_OPTIONS.focus.help },
  options: EVAL_OPTIONS,
  mostUsed: ['list', 'agents', 'judge', 'since', 'limit', 'cases', 'maxTotalTokens', 'detach', 'json'],
  wordsAt: ['focus'],
  emptyResult,
  load: async () => (await import('./behaviour')).evalBehaviour,
  loadShapes: async () => (await import('./saved')).EVAL_SHAPES,
} as const satisfies Kind;
