import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import type { SandboxNeeds } from '../core/agent';
import { errorMessage, Refusal, usageError } from '../core/errors';
import type { Scope } from '../process/scope';
import type { Launch } from '../process/spawn';
import { withoutForeignTokens } from '../secrets/stores';
import { requireSandbox } from './availability';
import { type Boundary, type Confinement, describeBoundary } from './boundary';
import { prepareBubblewrap } from './bubblewrap';
import { cleanUpSandbox, type SignInCopy, syncSignIn } from './clean-up';
import { gitStandIn } from './git-stand-in';
import { ReplacementWatch } from './replacements';
import { hasMounts } from './view';

export interface Sandbox {
  /** The same program, started inside. */
  wrap(launch: Launch): Launch;
  /** Aborts with the signal given, and also when something hidden has come into sight. */
  endingOnBreach(signal?: AbortSignal): AbortSignal;
  /** Why what ran inside does not count, if something hidden came into sight. */
  breach(): { code: 'sandboxed'; message: string; hint: string } | undefined;
  warnings: string[];
  /** Comes before the scope is closed. Returns further warnings. */
  close(): string[];
}

const SYNC_MS = 100;

function prepareOutside({ writable = [], seeds = {} }: SandboxNeeds): void {
  for (const path of writable) if (!existsSync(path)) mkdirSync(path, { recursive: true, mode: 0o700 });
  for (const [path, text] of Object.entries(seeds).filter(([seed]) => !existsSync(seed))) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, text);
  }
}

/** Returns the folder to put first on PATH, if git needs one. */
function writeGitStandIn({ hidden, view }: Boundary, confinement: Confinement, scope: Scope): string | undefined {
  const folder = join(scope.scratchDir, 'git-stand-in');
  const paths = hidden.map(({ path }) => path);
  const files = view ? undefined : gitStandIn(paths, confinement, folder);
  for (const [name, content] of Object.entries(files ?? {})) scope.write(`git-stand-in/${name}`, content);
  return files && folder;
}

async function build(confinement: Confinement, scope: Scope): Promise<Sandbox> {
  const { needs } = confinement;
  const file = requireSandbox();
  const temp = dirname(scope.write('tmp/.keep', ''));
  prepareOutside(needs);
  const boundary = await describeBoundary(confinement);
  const prepare = hasMounts() ? prepareBubblewrap : (await import('./seatbelt')).prepareSeatbelt;
  const { signIn, env: backendEnv, argumentsFor } = prepare(boundary, temp, scope);
  const tempEnv = Object.fromEntries(['TMPDIR', ...(needs.tempVariables ?? [])].map((name) => [name, temp]));
  const syncing = signIn.length > 0 ? setInterval(() => keepInStep(signIn), SYNC_MS).unref() : undefined;
  const gitFolder = writeGitStandIn(boundary, confinement, scope);
  const replacements = new ReplacementWatch();
  return {
    warnings: boundary.warnings,
    wrap(launch) {
      const path = gitFolder && { PATH: [gitFolder, launch.env.PATH ?? []].flat().join(delimiter) };
      const env = { ...withoutForeignTokens(launch.env, needs), ...backendEnv, ...needs.env, ...tempEnv, ...path };
      const { args, cwd, fragile, env: own } = argumentsFor({ ...launch, env }, launch.env);
      replacements.add(fragile);
      return { file, args, cwd, env: { ...env, ...own } };
    },
    endingOnBreach: (signal) => (signal ? AbortSignal.any([signal, replacements.signal]) : replacements.signal),
    breach() {
      const path = replacements.check();
      if (!path) return undefined;
      return {
        code: 'sandboxed',
        message: `${path} was replaced, so the sandbox could no longer hide it. The call was ended, but may have read it.`,
        hint: 'Run it again, and leave hidden files alone until it ends.',
      };
    },
    close() {
      clearInterval(syncing);
      replacements.close();
      return cleanUpSandbox(scope.scratchDir);
    },
  };
}

function keepInStep(copies: SignInCopy[]): void {
  try {
    copies.forEach(syncSignIn);
  } catch {
    // It is tried again, and reported, at the end.
  }
}

/** Throws a usage error if it cannot be set up. Nothing ever runs with less. */
export async function openSandbox(confinement: Confinement, scope: Scope): Promise<Sandbox> {
  try {
    return await build(confinement, scope);
  } catch (error) {
    cleanUpSandbox(scope.scratchDir);
    if (error instanceof Refusal) throw error;
    throw usageError(
      `The sandbox cannot be set up: ${errorMessage(error)}`,
      "Make the agent's own folder and the temporary folder writable.",
    );
  }
}
