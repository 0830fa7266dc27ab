import type { Command } from 'commander';
import type { OptionTable } from '../core/options';
import { KIND_NAMES } from '../jobs/kinds';
import { ATTEMPT_OPTIONS } from '../kinds/attempt/options';
import { REVIEW_FORMATS } from '../kinds/review/options';
import { ACCESS_OPTIONS, BUDGET_OPTIONS, COMMON_OPTIONS } from '../kinds/shared/options';
import type { Dispatch } from './flags';
import { addFlags, Flag } from './flags';
import { JSON_HELP, VIEW_OPTIONS } from './options';

const ID_HELP = "a run's id, any unique start of it, or last";
const LIVE = 'the one that is running here';
/** What the commands that need no id take without one. */
const DEFAULT_RUNS: Record<string, string> = {
  show: 'the latest here',
  open: 'the latest here',
  diff: 'the latest here with a patch',
  wait: LIVE,
  watch: LIVE,
};
const FILTERS = {
  search: { type: 'text', value: 'words', help: 'only runs with all these words, in any order' },
  since: { type: 'text', value: 'when', help: 'only runs since an age such as 7d, or a date such as 2025-03-31' },
  kind: { type: 'text', value: 'kind', suggest: KIND_NAMES, help: `only ${KIND_NAMES.join(', ')}` },
  here: { type: 'flag', help: 'only runs that worked in this directory' },
  limit: { type: 'count', value: 'n', help: 'only the newest n' },
} as const satisfies OptionTable;
const FORMAT = {
  type: 'text',
  value: 'format',
  suggest: ['html', ...REVIEW_FORMATS],
  help: `html for a page to send; for a review also ${REVIEW_FORMATS.join(', ')}`,
} as const;
const TIMEOUT_HELP = 'exit 75 if it is still running after this long (default, and 0: no limit)';

export function addRuns(program: Command, dispatch: Dispatch): void {
  const runs = program.command('runs').description('find, show, follow, stop, retry and remove saved runs');
  addFlags(runs.command('list'), FILTERS)
    .description('list the saved runs, newest first')
    .option('--json', 'print a JSON array')
    .action((flags) => dispatch(async () => (await import('./commands/runs-list')).listRuns(flags)));

  const withId = (name: string, description: string): Command => {
    const command = runs.command(name).description(description);
    const fallback = DEFAULT_RUNS[name];
    return fallback ? command.argument('[id]', `${ID_HELP} (default: ${fallback})`) : command.argument('<id>', ID_HELP);
  };
  withId('show', "print a run's answer, transcript or report")
    .option('--seat <name>', 'only what this seat said')
    .option('--thread', 'with the earlier questions and answers')
    .addOption(new Flag('format', FORMAT))
    .option('--json', JSON_HELP)
    .action((id: string, flags) => dispatch(async () => (await import('./commands/runs-show')).show(id, flags)));
  withId('open', 'open a run as a page in the browser, and print the path of its file').action((id: string) =>
    dispatch(async () => (await import('./commands/runs-page')).open(id)),
  );

  const oneRun = (name: 'wait' | 'watch' | 'stop' | 'retry', description: string): Command =>
    withId(name, description).action((id: string, flags) =>
      dispatch(async () => (await import('./commands/runs'))[name](id, flags)),
    );
  oneRun('wait', 'wait for a run, then print and exit as it would have')
    .option('--timeout <time>', TIMEOUT_HELP)
    .option('--json', JSON_HELP)
    .option('-q, --quiet', 'show no progress');
  oneRun('watch', "wait, showing each seat's progress and tool activity")
    .option('--timeout <time>', TIMEOUT_HELP)
    .option('--json', JSON_HELP);
  oneRun('stop', 'end a run, keeping what it finished').option('--json', JSON_HELP);
  addFlags(oneRun('retry', 'make only the calls that a run is missing'), {
    check: { ...ATTEMPT_OPTIONS.check, help: "check an attempt's saved patches with this command, and call no seat" },
    setup: { ...ATTEMPT_OPTIONS.setup, help: "with --check: the set-up, instead of the run's" },
    checkTimeout: { ...ATTEMPT_OPTIONS.checkTimeout, help: "with --check: its limit, instead of the run's" },
    unsandboxedCheck: { ...ATTEMPT_OPTIONS.unsandboxedCheck, help: 'with --check: run it with your full rights' },
    allowNetwork: ATTEMPT_OPTIONS.allowNetwork,
    access: ACCESS_OPTIONS.access,
    timeout: { ...COMMON_OPTIONS.timeout, help: "limit for each call, instead of the run's" },
    idleTimeout: { ...COMMON_OPTIONS.idleTimeout, help: "limit for a call that prints nothing, instead of the run's" },
    ...BUDGET_OPTIONS,
    detach: COMMON_OPTIONS.detach,
    ...VIEW_OPTIONS,
  });

  const patchCommand = (name: 'diff' | 'apply', description: string): Command =>
    withId(name, description)
      .option('--seat <name>', "this seat's patch (default: the winner's)")
      .action((id: string, flags) => dispatch(async () => (await import('./commands/runs-patch'))[name](id, flags)));
  patchCommand('diff', "print an attempt's patch");
  patchCommand('apply', "apply an attempt's patch to the working tree, all or nothing").option('--json', 'print JSON');

  addFlags(runs.command('usage'), FILTERS)
    .description('calls, tokens and known cost for each profile, and in total')
    .option('--json', 'print JSON')
    .action((flags) => dispatch(async () => (await import('./commands/runs-usage')).showUsage(flags)));
  runs
    .command('delete')
    .description('remove runs that have ended')
    .argument('<id...>', ID_HELP)
    .option('--json', 'print the ids removed as JSON')
    .action((ids: string[], flags) => dispatch(async () => (await import('./commands/runs-list')).remove(ids, flags)));
  runs
    .command('prune')
    .description('remove old runs, but never a live one')
    .requiredOption('--older-than <time>', 'an age such as 12h, 30d or 6mo, or a date')
    .option('--json', 'print the ids removed as JSON')
    .action((flags) => dispatch(async () => (await import('./commands/runs-list')).prune(flags)));
}
