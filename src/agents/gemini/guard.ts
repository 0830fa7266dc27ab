import { join } from 'node:path';
import { usageError } from '../../core/errors';
import { userDirectory } from '../../core/job';
import type { EnvChanges } from '../../process/environment';
import type { PlanRequest } from '../../transports/process/program';
import { commonGuard, variablesNamedIn, without } from '../guards/common';
import { findHidden, tokenVariables } from '../guards/secrets';
import { type Guard, option } from '../shared/arguments';
import { guardDotenv, homeVariables, projectSignIn } from './dotenv';
import { privateHome } from './home';
import { ownShellDenials } from './own-denials';
import { firstPolicy, lastPolicy, UNSCREENED_POLICY } from './policy';
import { geminiHome, includedFolders, knownGaps, pathsIn, readGeminiSettings } from './settings';

/** An empty list would allow every server. */
const NO_SERVER = 'cli-agents-allows-no-server';

/** Gemini CLI splits the path at commas, and runs without a policy that it cannot find. */
function policyArgs(path: string, remedy: string): string[] {
  if (!path.includes(',')) return option('--policy', path);
  throw usageError(`gemini cannot load a policy from ${path}, because the path has a comma.`, remedy);
}

/** `ownEnv` is what the plan sets in any mode. */
export async function guardGemini(request: PlanRequest, ownEnv: EnvChanges): Promise<Guard> {
  const { access, cwd, scratchDir } = request;
  const home = geminiHome(request.env);
  const settings = readGeminiSettings(request.env);
  // An MCP server that does not start is no reason to hand a variable over.
  const needed = settings.flatMap(({ values }) => variablesNamedIn({ ...values, mcpServers: null }));
  const common = commonGuard(request, needed);
  const signIn = projectSignIn(userDirectory(request), home, request.env);
  const env = {
    ...common.env,
    ...((request.copy || request.sandboxed) && signIn),
    // It would add an editor's other folders to the workspace.
    ...without(request.env, ['GEMINI_CLI_IDE_WORKSPACE_PATH']),
    // Settings are read before --skip-trust takes effect, so the project's stay out.
    GEMINI_CLI_TRUST_WORKSPACE: 'false',
    // A relaunch into a container would read them again, now trusted, and run the project's sandbox files.
    GEMINI_SANDBOX: 'false',
  };
  const dotenv = guardDotenv(cwd, home, { ...request.env, ...ownEnv, ...env }, needed);
  const ours = (name: string): string[] => policyArgs(join(scratchDir, name), 'Point TMPDIR at a folder without one.');
  // --policy replaces the user's own policies, which may deny more.
  const configured = pathsIn(settings, 'policyPaths', request.env);
  const ownPolicies = configured.length > 0 ? configured : [join(home, '.gemini', 'policies')];
  const theirs = ownPolicies.flatMap((path) =>
    policyArgs(path, 'Name a path without one under policyPaths in its settings.'),
  );
  const runsCommands = access === 'workspace-write' && request.allowCommands.length > 0;
  const denials = runsCommands ? await ownShellDenials(ownPolicies, settings) : [];
  const hidden = findHidden(request, includedFolders(settings, request));
  const tokens = runsCommands ? tokenVariables({ ...signIn, ...homeVariables(home), ...request.env }) : [];
  const own = privateHome(request, settings, hidden, tokens);
  return {
    ...own,
    args: [
      '--approval-mode',
      access === 'read-only' ? 'default' : 'auto_edit',
      ...ours('cli-agents-first.toml'),
      ...theirs,
      ...ours('cli-agents-last.toml'),
      '--extensions',
      'none',
      '--allowed-mcp-server-names',
      NO_SERVER,
    ],
    env: { ...env, ...dotenv.env, ...own?.env },
    files: {
      ...own?.files,
      'cli-agents-first.toml': (hidden ? UNSCREENED_POLICY : '') + firstPolicy(request, common.protection, denials),
      'cli-agents-last.toml': lastPolicy(request),
    },
    warnings: [
      ...knownGaps(settings, request),
      ...dotenv.warnings,
      ...common.protection.warnings,
      ...(runsCommands ? ['gemini runs the allowed commands with your full rights: we cannot give it a sandbox.'] : []),
    ],
  };
}
