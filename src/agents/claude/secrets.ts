// Claude Code's deny rules hold for Read and Grep. Its shell commands pass through a script of ours.

import { join } from 'node:path';
import { shellQuoted } from '../../core/text';
import { isAtOrInside, realPathIfThere } from '../../files/folders';
import { SCREEN_COMMAND, selfCommand } from '../../process/self';
import { secretsInReach } from '../../secrets/places';
import type { PlanRequest } from '../../transports/process/program';
import { type Hidden, SCREEN_FILE } from '../guards/screen';
import { SECRET_GLOBS } from '../guards/secret-globs';
import { storesOf, tokenVariables } from '../guards/secrets';
import type { Guard } from '../shared/arguments';
import { emptySettings } from './empty-settings';
import { claudeHome, rulePath } from './settings';

const SCRIPT = 'shell.sh';

/** Any one character stands in for those that mean something in a rule, or in a list of rules. */
const asPattern = (path: string): string => rulePath(path).replace(/[\\*?[\](){},!#\s\p{Cc}]/gu, '?');

export const readRules = ({ paths, unsearched }: Hidden): string[] =>
  [
    ...paths.map(asPattern),
    ...unsearched.flatMap((root) => SECRET_GLOBS.map((glob) => `${asPattern(root).replace(/\/$/, '')}/**/${glob}`)),
  ].map((pattern) => `Read(${pattern})`);

/** For its own sandbox, in which an allowed command could read anything. The shell starts from its own folder. */
export function unreadablePaths(request: PlanRequest, hidden: Hidden | undefined): string[] {
  if (request.sandboxed) return [];
  const own = realPathIfThere(claudeHome(request.env, request.cwd));
  const stores = storesOf(request).flatMap((store) =>
    store === own ? (realPathIfThere(join(own, '.credentials.json')) ?? []) : store,
  );
  const original = request.copy ? secretsInReach({ cwd: request.copy.origin, hide: request.hide }).paths : [];
  const paths = [...new Set([...(hidden?.paths ?? []), ...original, ...stores])];
  return paths.filter((path) => !isAtOrInside(path, request.cwd));
}

/** `variables` are all that Claude Code will have. `isConfined` says that its own sandbox hides the secrets. */
export function shellScreen(
  { scratchDir, allowCommands, copy }: PlanRequest,
  variables: NodeJS.ProcessEnv,
  hidden: Hidden | undefined,
  isConfined: boolean,
): Pick<Guard, 'env' | 'files'> {
  const unset = ['unset', 'CLAUDE_CODE_SHELL_PREFIX', ...tokenVariables(variables)].join(' ');
  const screen = [...selfCommand(), SCREEN_COMMAND, 'claude', join(scratchDir, SCREEN_FILE)].map(shellQuoted).join(' ');
  const yarn = isConfined ? emptySettings(scratchDir) : undefined;
  const script = [
    unset,
    hidden ? `line=$(${screen} "$1"${isConfined ? ' 2>/dev/null) || line=$1' : ') || exit 1'}` : 'line=$1',
    ...(yarn ? [yarn.line] : []),
    'case $SHELL in *bash | *zsh) shell=$SHELL ;; *) shell=bash ;; esac',
    // A start-up file may set them again.
    `exec "$shell" -c "${unset}; $line"`,
  ];
  // Claude Code quotes all before the last " -" as the program, and leaves the rest as it is.
  const path = shellQuoted(join(scratchDir, SCRIPT)).replaceAll(' -', " ''-");
  return {
    env: { CLAUDE_CODE_SHELL_PREFIX: `/bin/sh -- ${path}` },
    files: {
      ...yarn?.files,
      [SCRIPT]: `${script.join('\n')}\n`,
      ...(hidden && {
        [SCREEN_FILE]: JSON.stringify({
          ...hidden,
          allowCommands: [...allowCommands, ...(copy?.runner ? [copy.runner.file] : [])],
        }),
      }),
    },
  };
}
