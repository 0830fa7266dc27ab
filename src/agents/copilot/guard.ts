// Limit: Copilot's deny rules match letter case, even where the file system does not.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { usageError } from '../../core/errors';
import type { Protection } from '../../sandbox/protected-paths';
import type { Plan, PlanRequest } from '../../transports/process/program';
import { commonGuard, without } from '../guards/common';
import { type Guard, singleLine } from '../shared/arguments';
import { privateHome } from './home';
import { filteredSearch, secretsInFolders } from './secrets';

/** Which of them a model is offered depends on its maker. */
const READING_TOOLS = ['view', 'glob'];
const SEARCHING_TOOLS = ['grep', 'rg'];
const EDITING_TOOLS = ['create', 'edit', 'apply_patch'];

/** They trust the repository, or bring hooks, MCP servers or approvals of their own. */
const WIDENING = /^(COPILOT_(ALLOW_ALL|ASSISTED_APPROVAL|HOOK_)|GITHUB_COPILOT_(PROMPT_MODE_|MCP_JSON))/;

/** What a trusted repository can have it start. The rest of `.github` is ordinary work. */
const CONFIGURATION = ['hooks', 'copilot', 'extensions', 'mcp.json', 'lsp.json'].map((name) => `.github/${name}`);

/** A rule has no escapes, so a character with a meaning in it is matched by a wildcard. */
const asPattern = (path: string): string =>
  singleLine('The path', path)
    .replaceAll('\\', process.platform === 'win32' ? '/' : '?')
    .replace(/[()[\]{},*!]/g, '?');

function denials({ names, unnamedPaths, links }: Protection, { cwd, addDirs = [], scratchDir }: PlanRequest): string[] {
  const patterns = [
    // Anchored, since the working directory may itself lie in a folder of such a name.
    ...[...names, ...CONFIGURATION].map((name) => `${asPattern(cwd)}/**/${name}`),
    ...[...unnamedPaths, ...links, ...addDirs, join(scratchDir, 'tmp')].map(asPattern),
  ];
  return patterns.flatMap((pattern) => [`--deny-tool=write(${pattern})`, `--deny-tool=write(${pattern}/**)`]);
}

const secretDenials = (paths: string[], kinds: string[]): string[] =>
  paths.flatMap((path) => {
    const pattern = asPattern(path) + (statSync(path, { throwIfNoEntry: false })?.isDirectory() ? '/**' : '');
    return kinds.map((kind) => `--deny-tool=${kind}(${pattern})`);
  });

export function guardCopilot(request: PlanRequest): Guard & Pick<Plan, 'links'> {
  const { access, env, allowCommands } = request;
  if (allowCommands.length > 0) {
    throw usageError(
      'copilot cannot be held to --allow-command: once it has a shell, it runs other commands too.',
      'Leave --allow-command out, or choose another agent. In an attempt, --check still runs afterwards.',
    );
  }
  const edits = access === 'workspace-write';
  const common = commonGuard(request, []);
  const home = privateHome(request);
  const widening = Object.keys(env).filter((name) => WIDENING.test(name));
  const secrets = secretsInFolders(request);
  // The filter is a shell script.
  const searches = secrets.paths.length === 0 || process.platform !== 'win32';
  const search = searches && secrets.paths.length > 0 ? filteredSearch(secrets.paths, request) : undefined;
  return {
    args: [
      `--available-tools=${[...READING_TOOLS, ...(searches ? SEARCHING_TOOLS : []), ...(edits ? EDITING_TOOLS : [])].join(',')}`,
      '--deny-tool=shell',
      ...(edits ? ['--allow-tool=write', ...denials(common.protection, request)] : ['--deny-tool=write']),
      ...secretDenials(secrets.paths, edits ? ['read', 'write'] : ['read']),
      '--disallow-temp-dir',
      '--disable-builtin-mcps',
      '--no-custom-instructions',
      '--no-remote-export',
    ],
    // Its search index is a server, and would be written into the project.
    env: { ...common.env, ...without(env, widening), ...home.env, ...search?.env, USE_TGREP: 'false' },
    files: { ...home.files, ...search?.files },
    links: home.links,
    warnings: [...common.protection.warnings, ...secrets.warnings],
  };
}
