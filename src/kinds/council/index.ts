import type { Kind } from '../kind';
import { NO_CITATIONS } from '../shared/citations';
import { DEBATE_OPTIONS, PANEL_OPTIONS } from './options';
import type { CouncilFields } from './saved';

const emptyResult: CouncilFields = { ...NO_CITATIONS, votes: undefined, earlierFailures: undefined };
const argument = { name: 'topic', help: 'the question; piped input is added to it' };
const mostUsed = ['choices', 'file', 'continue', 'stream', 'output', 'json', 'detach', 'timeout'];
const loadShapes: Kind['loadShapes'] = async () => (await import('./saved')).COUNCIL_SHAPES;

export const panel = {
  name: 'panel',
  summary: 'ask several agents at once, and sum up their answers',
  examples: [
    'panel --choices queue,cron "How should the nightly export run?"',
    'panel --agents claude,codex -f plan.md "What is missing?"',
    'panel --continue "What about rollback?"',
  ],
  argument,
  options: PANEL_OPTIONS,
  mostUsed: ['agents', ...mostUsed, 'noSynthesis'],
  wordsAt: ['topic'],
  toolDescription:
    'Have several agents answer independently, then synthesize their consensus, divergence and a recommendation. For a decision that is costly to reverse.',
  emptyResult,
  load: async () => (await import('./behaviour')).councilBehaviour('panel'),
  loadShapes,
} as const satisfies Kind;

export const debate = {
  name: 'debate',
  summary: 'have agents answer each other in rounds, then sum up',
  examples: [
    'debate --rounds 3 "Should we split the billing service?"',
    'debate --agents codex,gemini --topic-file question.md -o debate.md',
    'debate --continue --rounds 2',
  ],
  argument,
  options: DEBATE_OPTIONS,
  mostUsed: ['agents', 'rounds', ...mostUsed],
  wordsAt: ['topic'],
  toolDescription:
    'Have several agents argue over rounds, then synthesize. The slowest and dearest tool: use it when a panel disagreed.',
  emptyResult,
  load: async () => (await import('./behaviour')).councilBehaviour('debate'),
  loadShapes,
} as const satisfies Kind;
