import type { Kind } from '../kind';
import { EMPTY_REVIEW } from './empty-result';
import { REVIEW_OPTIONS } from './options';

export const review = {
  name: 'review',
  summary: 'have one or more agents review a git change, or a plan',
  examples: [
    'review',
    'review --base main --agents claude,codex "error handling"',
    'review --plan docs/plan.md --verify --fail-on high',
  ],
  argument: { name: 'focus', help: REVIEW_OPTIONS.focus.help },
  options: REVIEW_OPTIONS,
  mostUsed: ['model', 'agents', 'base', 'uncommitted', 'commit', 'pr', 'continue', 'verify', 'failOn', 'json'],
  wordsAt: ['review', 'focus'],
  toolDescription:
    'Have one or more agents review a git change, as findings with checked locations. Name one change, or none for the current one.',
  reseats: ['model', 'agents'],
  emptyResult: EMPTY_REVIEW,
  load: async () => (await import('./behaviour')).reviewBehaviour,
  loadShapes: async () => (await import('./shapes')).REVIEW_SHAPES,
} as const satisfies Kind;
