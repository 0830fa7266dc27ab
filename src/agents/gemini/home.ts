// No option turns a user's hooks off, or adds one of ours. Both come from the settings in Gemini CLI's home folder, so
// a call that needs either gets a home with settings of its own, and links to all the rest.
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { usageError } from '../../core/errors';
import { asObject, isObject, type JsonObject, parseJson } from '../../core/json';
import { shellQuoted } from '../../core/text';
import { listFolder, realPathIfThere } from '../../files/folders';
import { replaceFile } from '../../files/replace';
import { SCREEN_COMMAND, selfCommand } from '../../process/self';
import type { Plan, PlanRequest } from '../../transports/process/program';
import { readBytes } from '../guards/files';
import { type Hidden, SCREEN_FILE, type Screen } from '../guards/screen';
import { secretImport } from './imports';
import { contextFileNames, geminiHome, includedFolders, pathsIn, programsIn, type SettingsFile } from './settings';

/** In the call's temporary folder, which is writable inside our sandbox too. */
const PRIVATE_HOME = 'tmp/gemini-home';
const OWN = `${PRIVATE_HOME}/.gemini`;

/** It may not exist yet. */
const SESSIONS = 'tmp';
/** Checkpoints and locks start empty, as they do in our sandbox. */
const UNLINKED = /^settings\.json|^history$|\.lock$/;
/** It replaces these in place of writing to them, so it gets copies. */
const SIGN_IN = ['oauth_creds.json', 'google_accounts.json', 'gemini-credentials.json'];
const COPIED = [...SIGN_IN, 'projects.json', 'installation_id', 'state.json', 'trustedFolders.json'];

/** Gemini CLI runs the tool if its hook is late. */
const HOOK_TIMEOUT_MS = 24 * 60 * 60 * 1000;
const HOOK_FAILED = 'The check for secret files failed.';

function hookCommand(scratchDir: string): string {
  const words = [...selfCommand(), SCREEN_COMMAND, 'gemini', join(scratchDir, SCREEN_FILE)];
  // Only status 2 with a message stops the tool.
  if (process.platform !== 'win32')
    return `${words.map(shellQuoted).join(' ')} || { echo ${HOOK_FAILED} >&2; exit 2; }`;
  const quoted = words.map((word) => `'${word.replaceAll("'", "''")}'`);
  return `& ${quoted.join(' ')}; if (-not $?) { echo '${HOOK_FAILED}'; exit 2 }`;
}

function screeningHooks({ scratchDir }: PlanRequest, [, , system]: SettingsFile[]): JsonObject {
  if (system && asObject(system.values.hooksConfig).enabled === false) {
    throw usageError(
      `gemini cannot be kept from the secret files here, because ${system.path} turns hooks off.`,
      'Add --sandbox, or use another agent.',
    );
  }
  const hooks = [{ type: 'command', command: hookCommand(scratchDir), timeout: HOOK_TIMEOUT_MS }];
  return {
    hooksConfig: { enabled: true, notifications: false },
    hooks: {
      BeforeTool: [{ matcher: '^(read_file|write_file|replace|list_directory|grep_search|run_shell_command)$', hooks }],
      AfterTool: [{ matcher: '^grep_search$', hooks }],
    },
  };
}

function screenOf(request: PlanRequest, settings: SettingsFile[], hidden: Hidden): Screen {
  const { cwd, env, allowCommands, addDirs = [] } = request;
  const folders = [cwd, ...addDirs, ...includedFolders(settings, request)];
  const instructionFiles = contextFileNames(env);
  const imported = secretImport(hidden, folders, instructionFiles);
  if (!imported) return { ...hidden, allowCommands, folders, instructionFiles };
  throw usageError(
    `gemini cannot be guarded: ${imported}.`,
    'Take the import out, or let the file through with --reveal.',
  );
}

/** A sign-in that was renewed during the call goes back, unless the user's own has changed meanwhile. */
function keepRenewals(own: string, real: string, copies: Map<string, Buffer>): void {
  for (const name of SIGN_IN) {
    const [before, path] = [copies.get(name), join(own, name)];
    const target = realPathIfThere(join(real, name));
    if (!before || !target || !lstatSync(path, { throwIfNoEntry: false })?.isFile()) continue;
    const text = readFileSync(path, 'utf8');
    // The third is encrypted, and has three parts in hexadecimal.
    const isWhole = isObject(parseJson(text)) || /^[\da-f]+(:[\da-f]+){2}$/.test(text);
    if (isWhole && text !== before.toString() && before.equals(readFileSync(target))) replaceFile(target, text);
  }
}

/** Undefined where the user's own home will do. `tokens` are the variables to keep from its commands. */
export function privateHome(
  request: PlanRequest,
  settings: SettingsFile[],
  hidden: Hidden | undefined,
  tokens: string[],
): Pick<Plan, 'env' | 'files' | 'links' | 'afterwards'> | undefined {
  const { env, scratchDir } = request;
  const user = settings.slice(1, 2);
  if (!hidden && tokens.length === 0 && user.flatMap(programsIn).length === 0) return undefined;
  const { hooks: _hooks, mcpServers: _servers, ...values } = user[0]?.values ?? {};
  const real = join(geminiHome(env), '.gemini');
  const security = asObject(values.security);
  const ours = {
    ...values,
    // A `~` in these would now mean the private home.
    ...(values.adminPolicyPaths !== undefined && { adminPolicyPaths: pathsIn(user, 'adminPolicyPaths', env) }),
    context: { ...asObject(values.context), includeDirectories: includedFolders(user, request) },
    tools: { ...asObject(values.tools), discoveryCommand: undefined, callCommand: undefined },
    ...(hidden && screeningHooks(request, settings)),
    ...(tokens.length > 0 && {
      security: { ...security, environmentVariableRedaction: { enabled: true, blocked: tokens } },
    }),
  };
  const copies = new Map(
    COPIED.flatMap((name) => {
      const bytes = readBytes(join(real, name));
      return bytes ? [[name, bytes] as const] : [];
    }),
  );
  const linked = listFolder(real)
    .map(({ name }) => name)
    .filter((name) => !UNLINKED.test(name) && !COPIED.includes(name) && existsSync(join(real, name)));
  return {
    env: { GEMINI_CLI_HOME: join(scratchDir, PRIVATE_HOME) },
    files: {
      ...Object.fromEntries([...copies].map(([name, bytes]) => [`${OWN}/${name}`, bytes])),
      [`${OWN}/settings.json`]: JSON.stringify(ours),
      ...(hidden && { [SCREEN_FILE]: JSON.stringify(screenOf(request, settings, hidden)) }),
    },
    links: Object.fromEntries([SESSIONS, ...linked].map((name) => [`${OWN}/${name}`, join(real, name)])),
    afterwards: () => keepRenewals(join(scratchDir, OWN), real, copies),
  };
}
