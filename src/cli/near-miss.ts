// What was meant by a word that is no command, or by an option that the command does not have.
import type { Command } from 'commander';
import { BUILT_IN_PROFILES } from '../config/profiles';
import { commandPath } from './help';

/** What other tools call our commands. */
const COMMAND_NAMES: Record<string, string[]> = {
  'runs list': ['history', 'log', 'logs', 'ls', 'status', 'ps', 'jobs', 'sessions'],
  'runs list --search WORDS': ['search', 'find'],
  'runs show': ['view', 'get', 'cat', 'last', 'result'],
  'runs watch': ['follow', 'tail', 'attach'],
  'runs stop': ['cancel', 'kill', 'abort'],
  'runs delete': ['rm', 'remove'],
  'runs prune': ['clean', 'gc'],
  'runs usage': ['cost', 'stats', 'tokens'],
  'findings show': ['ls', 'view'],
  'findings dismiss': ['ignore'],
  'hook install': ['add'],
  'hook remove': ['uninstall', 'rm', 'delete'],
  'ask --continue': ['continue', 'resume'],
  ask: ['chat', 'exec', 'prompt'],
  attempt: ['implement', 'edit'],
  profiles: ['agents', 'models'],
  doctor: ['login', 'auth'],
  '--version': ['version'],
};

/** Options that say the same thing, here or in the agents' own commands. Ours come first, the best one leading. */
const OPTION_NAMES = [
  ['--seat', '-m', '--agents', '--model', '--agent', '--provider', '--profile', '--provider-model'],
  ['--agents', '--models', '--reviewers'],
  ['--prompt', '--topic', '--task', '-p', '--question'],
  ['--prompt-file', '--topic-file', '--task-file'],
  ['--judge', '--synthesize-with'],
  ['--no-judge', '--no-synthesis'],
  ['--continue', '--resume'],
  ['--systemprompt', '--role', '--system'],
  ['--base', '--branch', '--since'],
  ['--staged', '--cached'],
  ['--check', '--test'],
  ['--apply', '--yes', '-y'],
  ['--detach', '--background', '--bg', '-d'],
  ['--info', '--dry-run'],
  ['--stream', '--verbose', '-v'],
  ['--cwd', '--cd', '-C'],
  ['--access', '--write', '--yolo', '--full-auto', '--permission-mode'],
];

/** Where the answer is another command, by the command and option that were typed. */
const OTHER_COMMANDS: [typed: RegExp, hint: string][] = [
  [/^ask --(agents|models)$/, 'To ask several agents, use `cli-agents panel --agents claude,codex`. For one, use -m.'],
  [/^(ask|panel) --rounds$/, 'For rounds, use `cli-agents debate --rounds N`. To follow up, use --continue.'],
  [/^review --(fix|auto-?fix|apply|check|setup|write)$/, 'Run the review, then `cli-agents fix` to fix its findings.'],
  [/^review (--prompt|-p|--focus)$/, 'Say what to look at after the command, as in `cli-agents review "locking"`.'],
  [/^attempt --apply$/, 'Run the attempt, then `cli-agents runs apply last`.'],
  [/^(attempt|fix) (-c|--continue)$/, 'To go on with an unfinished run, use `cli-agents runs retry last`.'],
  [/^runs show --(html|open|web)$/, 'For a page, use `--format html > FILE`, or `cli-agents runs open`.'],
  [/^fix --(prompt|task|task-file)$/, 'For a task of your own, use `cli-agents attempt`.'],
];

const named = (command: Command): string => commandPath(command).join(' ');
const code = (words: string): string => `\`cli-agents ${words}\``;
const either = (items: string[]): string => new Intl.ListFormat('en', { type: 'disjunction' }).format(items);

function commandsUnder(command: Command): Command[] {
  const offered = command.createHelp().visibleCommands(command);
  return command.commands.filter((each) => offered.includes(each)).flatMap((each) => [each, ...commandsUnder(each)]);
}

const offers = (command: Command, flag: string): boolean =>
  command.options.some(({ long, short, hidden }) => !hidden && (long === flag || short === flag));

export function hintForOption(program: Command, command: Command, typed: string): string | undefined {
  const [flag = ''] = typed.split('=');
  const other = OTHER_COMMANDS.find(([pattern]) => pattern.test(`${named(command)} ${flag}`));
  if (other) return other[1];
  const agent = BUILT_IN_PROFILES.has(flag.slice(2)) ? flag.slice(2) : undefined;
  const own = OPTION_NAMES.find((names) => names.includes(agent ? '--agent' : flag))?.find((name) =>
    offers(command, name),
  );
  if (own) return `Did you mean ${agent ? `${own} ${agent}` : own}?`;
  const owners = commandsUnder(program).filter((each) => offers(each, flag));
  const siblings = owners.filter(({ parent }) => parent === command.parent);
  const likeliest = siblings.length > 0 ? siblings : owners;
  if (likeliest.length === 0 || likeliest.length > 4) return undefined;
  return `${flag} is an option of ${either(likeliest.map((each) => code(named(each))))}.`;
}

export function hintForCommand(program: Command, parent: Command, typed: string): string | undefined {
  const word = typed.toLowerCase();
  const group = named(parent);
  if (!group && BUILT_IN_PROFILES.has(word)) return `Did you mean ${code(`ask -m ${word}`)}?`;
  if (group === 'runs' && /^[0-9a-f]{3,}$/.test(word)) return `Did you mean ${code(`runs show ${word}`)}?`;
  if (group === 'findings' && /^\d+$/.test(word)) return `Did you mean ${code(`findings show ${word}`)}?`;
  if (group === 'hook' && BUILT_IN_PROFILES.has(word)) return `Did you mean ${code(`hook install ${word}`)}?`;
  const meant = [
    ...commandsUnder(program).flatMap((each) => (each.name() === word ? named(each) : [])),
    ...Object.keys(COMMAND_NAMES).filter((name) => COMMAND_NAMES[name]?.includes(word)),
  ];
  const inGroup = meant.filter((name) => name.startsWith(`${group} `));
  const likeliest = inGroup.length > 0 ? inGroup : meant;
  return likeliest.length > 0 ? `Did you mean ${either(likeliest.map(code))}?` : undefined;
}
