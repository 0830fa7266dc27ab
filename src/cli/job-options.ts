import { type Command, Option } from 'commander';

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const JSON_HELP = 'print one JSON result object, whatever the outcome';
export const CONFIG_OPTION = ['--config <file>', 'use this configuration file'] as const;
export const ACCESS_OPTION = [
  '--access <mode>',
  'read-only (default), workspace-write, or inherit for no restriction of ours',
] as const;

export function viewOptions(command: Command): Command {
  return command
    .option('--stream', 'show text and tool activity live')
    .option('--json', JSON_HELP)
    .option('-q, --quiet', 'show no progress');
}

function commonOptions(command: Command): Command {
  command
    .optionsGroup('Agent options:')
    .option('--cwd <dir>', 'where the agents work')
    .option('--systemprompt <role>', 'a role from `cli-agents roles`, or a .txt or .md file')
    .option('-f, --file <path>', "put a text file's content into the prompt (repeatable)", collect)
    .option('--effort <level>', 'reasoning effort, such as low, medium or high')
    .option('--timeout <time>', 'limit for each call: seconds, or 90s, 5m, 1h (default 30m)')
    .option('--hard-timeout <time>', 'the same as --timeout')
    .option('--idle-timeout <time>', 'limit for a call that prints nothing (default 6m, codex 10m)')
    .optionsGroup('Run options:');
  return viewOptions(command)
    .option('-o, --output <file>', 'also write the answer, transcript or report there')
    .option('--detach', "start in the background and print the run's id")
    .option('--info', 'show what would be run, and call no model')
    .option('--no-save', 'keep no run')
    .option('--no-stdin', 'ignore stdin')
    .option(...CONFIG_OPTION);
}

function conversationOptions(command: Command): Command {
  return commonOptions(command)
    .option('-c, --continue', 'follow up on the latest run of this command in this directory')
    .option('--run <id>', 'follow up on that run')
    .optionsGroup('Agent options:')
    .option(...ACCESS_OPTION)
    .option(
      '--allow-command <prefix>',
      'with workspace-write, a command that the agent may run (repeatable). Where the vendor has no sandbox (Gemini; Claude without bwrap and socat), it runs with your full rights',
      collect,
    );
}

function seatOptions(command: Command, defaultSeats: string): Command {
  return command
    .option('--agents <profiles>', `up to 16 seats, such as claude,codex:MODEL (default: ${defaultSeats})`, collect)
    .option('--quorum <n>', 'seats that must answer for exit 0 (default: all)')
    .option('--concurrency <n>', 'calls at a time (default 8)');
}

const modelOption = (): Option =>
  new Option('-m, --model <profile>', 'a profile from `cli-agents profiles`, or PROFILE:MODEL');

export function askOptions(command: Command): Command {
  command
    .argument('[prompt...]', 'the prompt, or - for stdin; piped input is appended to it')
    .addOption(modelOption())
    .option('--provider-model <id>', "the vendor's name for a model")
    .option('--prompt <text>', 'the prompt; stdin is not read')
    .option('--prompt-file <file>', 'read the prompt from a file')
    .option('--session <id>', "new (default), last, or the id of a vendor's session")
    .option('--schema <file>', 'print JSON that matches this JSON Schema');
  return conversationOptions(command);
}

export function councilOptions(command: Command, hasRounds: boolean): Command {
  seatOptions(command, 'each installed vendor')
    .argument('[topic...]', 'the topic, or - for stdin; piped input is appended to it')
    .option('--topic <text>', 'the topic; stdin is not read')
    .option('--topic-file <file>', 'read the topic from a file')
    .option('--synthesize-with <profile>', 'who writes the synthesis (default: the first seat that answered)')
    .option('--no-synthesis', 'print the transcript instead');
  if (hasRounds) {
    command
      .option('--rounds <n>', 'the most rounds (default 5)')
      .option('--min-len <n>', 'a turn with fewer characters adds nothing (default 40)')
      .option('--opening <kind>', 'blind (default): first turns in parallel and unseen; or sequential');
  }
  return conversationOptions(command);
}

export function reviewOptions(command: Command): Command {
  seatOptions(command.addOption(modelOption()), 'the one of -m')
    .argument('[focus...]', 'what to look at most')
    .option('--base <ref>', 'review the commits since the merge base with this ref')
    .option('--commit <sha>', 'review one commit')
    .option('--staged', 'review what is staged')
    .option('--uncommitted', 'review what is not committed, untracked files included; may be added to --base')
    .option('--diff <file>', 'review a unified diff, or - for stdin')
    .option('--exclude <glob>', 'leave out the files that match (repeatable)', collect)
    .option('--format <format>', 'text (default), markdown, github or sarif')
    .option('--fail-on <severity>', 'exit 3 on a finding this bad or worse: critical, high, medium or low');
  return commonOptions(command);
}
