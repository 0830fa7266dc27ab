// What git may do, whether we start it or an agent does: it runs no program that its configuration names, writes no
// trace, and fetches nothing.
import { devNull } from 'node:os';
import { shellQuoted } from '../core/text';
import type { EnvChanges } from '../process/environment';

export type Setting = [key: string, value: string];

/** Empty, since an old git would take `false` for a program to start. */
export const NO_MONITOR: Setting = ['core.fsmonitor', ''];
export const NO_HOOKS: Setting = ['core.hooksPath', devNull];
export const READS_ONLY = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1' };

/** An external diff cannot be unset, only replaced. Git passes the path, the old file and, fifth, the new one. */
const PLAIN_DIFF = 'plain() { diff -u -L "a/$1" -L "b/$1" -- "$2" "$5"; test $? -le 1; }; plain';

const REPLACEMENTS: [key: RegExp, value: string][] = [
  [/^filter\..*\.(clean|smudge|process)$/s, ''],
  [/^filter\..*\.required$/s, 'false'],
  [/^diff\..*\.textconv$/s, 'cat'],
  [/^diff\..*\.cachetextconv$/s, 'false'],
  [/^diff\.(external|.*\.command)$/s, PLAIN_DIFF],
  [/^gpg\.(.*\.)?program$/s, 'false'],
  [/^merge\..*\.driver$/s, 'false'],
  [/^hook\..*\.command$/s, 'true'],
];

/** Harmless values for those of the keys that name a program. */
export const harmlessPrograms = (keys: string[]): Setting[] =>
  keys.flatMap((key) =>
    REPLACEMENTS.filter(([pattern]) => pattern.test(key)).map(([, value]): Setting => [key, value]),
  );

// Git before 2.31 knows only the second form, which cannot hold a key with `=` in it.
const parameter = ([key, value]: Setting): string =>
  key.includes('=') ? `${shellQuoted(key)}=${shellQuoted(value)}` : shellQuoted(`${key}=${value}`);

/** One variable: Codex can drop GIT_CONFIG_KEY_n for its name, and git then refuses to run. */
export const withSettings = (env: NodeJS.ProcessEnv, settings: Setting[]): EnvChanges => ({
  GIT_CONFIG_PARAMETERS: [env.GIT_CONFIG_PARAMETERS, ...settings.map(parameter)].filter(Boolean).join(' '),
});

const unset = (names: string[]): EnvChanges => Object.fromEntries(names.map((name) => [name, undefined]));

/** These make any git command write to a file. */
export const withoutTraces = (env: NodeJS.ProcessEnv): EnvChanges =>
  unset(Object.keys(env).filter((name) => name.startsWith('GIT_TRACE')));

/** A hook's variables would lead git from a copy back to the user's repository. */
export const WITHOUT_REPOSITORY = unset(
  ['DIR', 'WORK_TREE', 'INDEX_FILE', 'COMMON_DIR', 'OBJECT_DIRECTORY', 'PREFIX'].map((name) => `GIT_${name}`),
);

/** `GIT_CONFIG` redirects `git config` alone, which would hide what the other commands obey. */
const CHANGES_ANSWERS = /^GIT_(CONFIG|DIFF_OPTS|EXTERNAL_DIFF|\w+_PATHSPECS)$/;

/** The whole environment of a git that we start. */
export const ownEnvironment = (env: NodeJS.ProcessEnv, settings: Setting[] = []): NodeJS.ProcessEnv => ({
  ...env,
  ...unset(Object.keys(env).filter((name) => CHANGES_ANSWERS.test(name))),
  ...withoutTraces(env),
  ...withSettings(env, [NO_MONITOR, ...settings]),
  ...READS_ONLY,
  LC_ALL: 'C',
  // A partial clone would fetch on demand, through whatever ssh command or credential helper is configured.
  GIT_ALLOW_PROTOCOL: '',
  GIT_TERMINAL_PROMPT: '0',
});
