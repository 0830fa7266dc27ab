import { Command } from 'commander';
import { version } from '../../package.json';
import { KINDS, type KnownKind } from '../jobs/kinds';
import { debate } from '../kinds/council';
import { evaluation } from '../kinds/eval';
import type { Kind } from '../kinds/kind';
import { BASELINE_OPTION } from '../kinds/review/options';
import { COMMON_OPTIONS } from '../kinds/shared/options';
import { COUNCIL_MODES, runCouncilMode } from './commands/council';
import { type JobFlags, runJob } from './commands/job';
import type { Dispatch } from './flags';
import { addFlags, Flag } from './flags';
import { addHelp } from './help';
import { LINE_OPTIONS, LIST_OPTIONS } from './options';
import { addHook } from './program-hook';
import { addRuns } from './program-runs';
import { stdout } from './terminal';

const FINDING_HELP = "a finding's number in the current review, or its id";

function addJobSyntax(command: Command, kind: Kind): Command {
  const { argument, options, mostUsed } = kind;
  const table = { ...options, ...LINE_OPTIONS, ...(kind === evaluation && LIST_OPTIONS) };
  return addFlags(command.argument(`[${argument.name}...]`, argument.help), table, mostUsed);
}

function addJob(program: Command, kind: KnownKind, dispatch: Dispatch): void {
  const models: string[] = [];
  addJobSyntax(program.command(kind.name), kind)
    .on('option:model', (model: string) => models.push(model))
    .description(kind.summary)
    .action((words: string[], flags: JobFlags & { list?: boolean }) =>
      dispatch(async () =>
        flags.list ? (await import('./commands/eval-list')).listCases(flags) : runJob(kind, words, flags, { models }),
      ),
    );
}

function addJobs(program: Command, dispatch: Dispatch): void {
  for (const kind of KINDS) addJob(program, kind, dispatch);
  const mode = new Flag('mode', { type: 'text', value: 'mode', suggest: COUNCIL_MODES, help: 'panel or debate' });
  addJobSyntax(program.command('council', { hidden: true }).addOption(mode.makeOptionMandatory()), debate)
    .description("panel or debate for older scripts; prints the transcript's path")
    .action((words: string[], flags) => dispatch(() => runCouncilMode(words, flags)));
}

function addFindings(program: Command, dispatch: Dispatch): void {
  const findings = program
    .command('findings')
    .description("show the current review's findings, dismiss and restore them");
  const command = (name: string, description: string): Command =>
    addFlags(findings.command(name).description(description), { baseline: BASELINE_OPTION }).option(
      '--json',
      'print JSON',
    );
  const load = (): Promise<typeof import('./commands/findings')> => import('./commands/findings');
  findings
    .command('show')
    .description("list the current review's findings, or print some in full")
    .argument('[finding...]', FINDING_HELP)
    .option('--json', 'print a JSON array')
    .action((words: string[], flags) => dispatch(async () => (await load()).show(words, flags)));
  command('dismiss', 'keep findings out of later reports and gates')
    .argument('<finding...>', FINDING_HELP)
    .option('--reason <text>', 'why it is not a problem; required with --baseline')
    .action((words: string[], flags) => dispatch(async () => (await load()).dismiss(words, flags)));
  command('list', 'list the dismissed findings').action((flags) => dispatch(async () => (await load()).list(flags)));
  command('restore', 'undo dismissals')
    .argument('<finding...>', FINDING_HELP)
    .action((words: string[], flags) => dispatch(async () => (await load()).restore(words, flags)));
}

function addTools(program: Command, dispatch: Dispatch): void {
  const report = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .option('--json', 'print JSON')
      .addOption(new Flag('config', { ...COMMON_OPTIONS.config, group: undefined }));
  program
    .command('init')
    .description("write .cli-agents.yaml, with your team's reviewers and check")
    .option('--json', 'print JSON')
    .action((flags) => dispatch(async () => (await import('./commands/init')).runInit(flags)));
  report('doctor', 'check which agents are installed and signed in')
    .option('--verify', 'test that your versions of the agents cannot write; needs no account and spends no tokens')
    .action((flags) => dispatch(async () => (await import('./commands/doctor')).runDoctor(flags)));
  report('profiles', 'list the agents that -m and --agents accept').action((flags) =>
    dispatch(async () => (await import('./commands/catalog')).listProfiles(flags)),
  );
  report('roles', 'list the roles that --systemprompt accepts').action((flags) =>
    dispatch(async () => (await import('./commands/catalog')).listRoles(flags)),
  );
  program
    .command('mcp')
    .description('serve these commands as MCP tools, on stdio')
    .option('--allow-write', 'let tools edit files; attempt and fix need it')
    .option('--sandbox', 'run every agent inside the sandbox')
    .option('--max-reply <chars>', 'shorten replies to this (default: 40,000 for claude, codex and gemini, else none)')
    .action((flags) => dispatch(async () => (await import('./commands/mcp')).runServer(flags)));
  program
    .command('skill')
    .description('print or install a skill that teaches an agent these commands')
    .action(() => dispatch(async () => (await import('./commands/skill')).printSkill()))
    .command('install')
    .description('install it for Claude Code, Codex and Gemini CLI; your edits are kept')
    .action(() => dispatch(async () => (await import('./commands/skill')).installSkill()));
  program
    .command('completion')
    .description('print the completion script for a shell')
    .argument('<shell>', 'bash, zsh or fish')
    .action((shell: string) => dispatch(async () => (await import('./commands/completion')).printScript(shell)));
}

/** If `first`, the line's first word, names a job, only that command is declared, which saves time. */
export function createProgram(dispatch: Dispatch, { isBrief = false, first = '' } = {}): Command {
  const program = new Command('cli-agents')
    .description('A second opinion from claude, codex and gemini. Read-only by default.')
    .version(version, '-V, --version', 'print the version')
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ writeOut: (text) => stdout.write(text), outputError: () => {} });
  addHelp(program, isBrief);
  const kind = KINDS.find(({ name }) => name === first);
  if (kind) {
    addJob(program, kind, dispatch);
    return program;
  }
  addJobs(program, dispatch);
  addRuns(program, dispatch);
  addFindings(program, dispatch);
  addHook(program, dispatch);
  addTools(program, dispatch);
  return program;
}
