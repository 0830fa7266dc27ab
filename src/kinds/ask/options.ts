import type { OptionTable, OptionValues } from '../../core/options';
import {
  ACCESS_OPTIONS,
  COMMON_OPTIONS,
  FOLLOW_UP_OPTIONS,
  MODEL_OPTION,
  QUESTION_DESCRIPTION,
} from '../shared/options';

export const ASK_OPTIONS = {
  model: MODEL_OPTION,
  providerModel: { type: 'text', value: 'id', help: "the vendor's name for a model; the same as -m PROFILE:MODEL" },
  prompt: {
    type: 'text',
    value: 'text',
    help: 'give the prompt here; stdin is then not read',
    tool: QUESTION_DESCRIPTION,
    toolRequires: true,
  },
  promptFile: { type: 'text', value: 'file', help: 'read the prompt from a file' },
  session: {
    type: 'text',
    value: 'id',
    suggest: ['new', 'last'],
    help: "resume one of the agent's own sessions: its id, last, or new (default)",
  },
  schema: { type: 'text', value: 'file', help: 'answer in JSON that matches this JSON Schema' },
  ...COMMON_OPTIONS,
  ...FOLLOW_UP_OPTIONS,
  ...ACCESS_OPTIONS,
} as const satisfies OptionTable;

export type AskOptions = OptionValues<typeof ASK_OPTIONS>;
