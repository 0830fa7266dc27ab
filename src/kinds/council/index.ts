import type { Kind } from '../kind';
import { DEBATE_OPTIONS, PANEL_OPTIONS } from './options';

const argument = { name: 'topic', help: 'the topic, or - for stdin; piped input is appended to it' };
const loadShapes: Kind['loadShapes'] = async () => (await import('./saved')).COUNCIL_SHAPES;

export const panel = {
  name: 'panel',
  summary: 'independent answers in parallel, then a synthesis',
  examples: [
    'panel "Queue or cron job for the nightly export?"',
    'panel --agents claude,claude,codex -f plan.md -o panel.md "What is missing?"',
    'panel --continue "What about rollback?"',
  ],
  argument,
  options: PANEL_OPTIONS,
  wordsAt: ['topic'],
  toolDescription:
    'Have several agents answer independently, then synthesize their consensus, divergence and a recommendation. For a decision that is costly to reverse.',
  load: async () => (await import('./behaviour')).councilBehaviour('panel'),
  loadShapes,
} as const satisfies Kind;

export const debate = {
  name: 'debate',
  summary: 'rounds over a shared transcript, then a synthesis',
  examples: [
    'debate --rounds 3 "Should we split the billing service?"',
    'debate --agents codex,gemini --topic-file question.md -o debate.md',
    'debate --continue --rounds 2',
  ],
  argument,
  options: DEBATE_OPTIONS,
  wordsAt: ['topic'],
  toolDescription:
    'Have several agents argue over rounds, then synthesize. The slowest and dearest tool: use it when a panel disagreed.',
  load: async () => (await import('./behaviour')).councilBehaviour('debate'),
  loadShapes,
} as const satisfies Kind;
