import type { OptionTable, OptionValues } from '../../core/options';
import {
  ACCESS_OPTIONS,
  COMMON_OPTIONS,
  FOLLOW_UP_OPTIONS,
  QUESTION_DESCRIPTION,
  SEAT_OPTIONS,
} from '../shared/options';

export const OPENINGS = ['blind', 'sequential'] as const;

const COUNCIL_OPTIONS = {
  ...SEAT_OPTIONS,
  topic: {
    type: 'text',
    value: 'text',
    help: 'give the topic here; stdin is then not read',
    tool: QUESTION_DESCRIPTION,
  },
  topicFile: { type: 'text', value: 'file', help: 'read the topic from a file' },
  choices: {
    type: 'list',
    value: 'a,b',
    help: 'have the agents vote for one of these',
    tool: 'Short names of the options. Each agent votes for one, and the result has the count',
  },
  expect: { type: 'text', value: 'choice', help: 'exit 3 unless this choice wins the vote' },
  synthesizeWith: {
    type: 'text',
    value: 'profile',
    suggest: 'profiles',
    help: 'who sums up (default: the first who answered)',
    tool: 'The profile that writes the synthesis',
  },
  noSynthesis: { type: 'flag', help: 'print all the answers, and no summary' },
  schema: { type: 'text', value: 'file', help: 'sum up in JSON that matches this JSON Schema' },
  ...COMMON_OPTIONS,
  ...FOLLOW_UP_OPTIONS,
  ...ACCESS_OPTIONS,
} as const satisfies OptionTable;

export const PANEL_OPTIONS = {
  ...COUNCIL_OPTIONS,
  topic: { ...COUNCIL_OPTIONS.topic, toolRequires: true },
} as const satisfies OptionTable;

export const DEBATE_OPTIONS = {
  ...COUNCIL_OPTIONS,
  rounds: {
    type: 'count',
    value: 'n',
    help: 'stop after this many rounds (default 5)',
    tool: 'The most rounds. Default 5',
  },
  minLen: {
    type: 'count',
    value: 'n',
    help: 'a turn shorter than this many characters counts as nothing to add (default 40)',
  },
  opening: {
    type: 'text',
    value: 'kind',
    suggest: OPENINGS,
    help: 'blind (default): in round 1 nobody sees the others; sequential: they speak in turn',
  },
} as const satisfies OptionTable;

export type DebateOptions = OptionValues<typeof DEBATE_OPTIONS>;
