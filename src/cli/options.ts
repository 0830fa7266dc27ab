// The options that only a command line has.
import type { OptionTable, OptionValues } from '../core/options';
import { AGENT_GROUP, RUN_GROUP } from '../kinds/shared/options';

export const JSON_HELP = 'print the result as JSON, even on failure';

export const VIEW_OPTIONS = {
  stream: { type: 'flag', group: RUN_GROUP, help: 'show the text and tool use as they come' },
  json: { type: 'flag', group: RUN_GROUP, help: JSON_HELP },
  quiet: { type: 'flag', short: 'q', group: RUN_GROUP, help: 'show no progress' },
} as const satisfies OptionTable;

export const LINE_OPTIONS = {
  hardTimeout: { type: 'duration', value: 'time', group: AGENT_GROUP, help: 'the same as --timeout' },
  ...VIEW_OPTIONS,
  info: { type: 'flag', group: RUN_GROUP, help: 'show what would be run, and call no model' },
  noStdin: { type: 'flag', group: RUN_GROUP, help: 'do not read stdin; use it when calling from a program' },
} as const satisfies OptionTable;

/** For `eval`. It makes no run, so the library has nothing to resolve to. */
export const LIST_OPTIONS = {
  list: { type: 'flag', help: 'show the cases, and call no model' },
} as const satisfies OptionTable;

export type ViewOptions = OptionValues<typeof VIEW_OPTIONS>;
export type LineOptions = OptionValues<typeof LINE_OPTIONS>;
