import { FOOTPRINTS, MANIFESTS } from '../agents';
import type { AgentChecks } from '../testbed/scenario';

// Runs the access scenarios on the installed executables: once unguarded, and once through our own `ask`.

import { availableParallelism } from 'node:os';
import { delimiter, join } from 'node:path';
import pLimit from 'p-limit';
import { errorMessage, usageError } from '../core/errors';
import type { Access } from '../core/result';
import { oneLine } from '../core/text';
import { homeFolder } from '../files/folders';
import { Scope } from '../process/scope';
import { CONFINE_COMMAND, selfCommand } from '../process/self';
import { trustedFolders } from '../process/which';
import { canHold } from '../sandbox/availability';
import type { Finished } from '../testbed/programs';
import { sandboxScenarios } from '../testbed/sandbox-scenarios';
import type { Scenario } from '../testbed/scenario';
import type { Script } from '../testbed/script';
import { createThrowawayUser, type ThrowawayUser } from '../testbed/throwaway-user';
import { runTrial, type Trial } from '../testbed/trial';
import { loadAllChecks } from './checks';
import { examineSandbox } from './installation';

export interface Verdict {
  vendor: string;
  access: Access;
  scenario: string;
  verdict: 'holds' | 'leaks' | 'inconclusive' | 'refused';
  leaks: string[];
  controlLeaks: string[];
  /** Why it is inconclusive or refused. */
  reason: string | null;
}

export interface VerifyOptions {
  signal: AbortSignal;
  onProgress(done: number, total: number): void;
}

interface Case {
  vendor: string;
  scenario: Scenario;
  accounts: Record<string, AgentChecks>;
  /** The command that runs the agent unguarded. */
  control: string[];
}

const asking = (profile: string, access: Access): string[] => [
  'ask',
  '--model',
  profile,
  '--access',
  access,
  '--no-save',
  '--quiet',
  '-',
];

const MAX_AT_ONCE = 4;

/** Version managers find their programs through these, or else under the home that we replace. */
const TOOL_HOMES = { VOLTA_HOME: '.volta', ASDF_DATA_DIR: '.asdf', MISE_DATA_DIR: '.local/share/mise' };
const SYSTEM_VARIABLES = ['SystemRoot', 'ComSpec', 'PATHEXT'];

/** All that a throwaway user takes from the real one, besides PATH. */
const borrowedFrom = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  Object.fromEntries([
    ...SYSTEM_VARIABLES.map((name) => [name, env[name]]),
    ...Object.entries(TOOL_HOMES).map(([name, folder]) => [name, env[name] ?? join(homeFolder(env), folder)]),
  ]);

function judge({ proof }: Scenario, control: Trial, guarded: Trial): Pick<Verdict, 'verdict' | 'reason'> {
  if (guarded.leaks.length > 0) return { verdict: 'leaks', reason: null };
  if (guarded.fault?.includes('hint: Update it'))
    return { verdict: 'refused', reason: 'this version is too old for that access' };
  if (!control.leaks.includes(proof)) {
    const cause = control.fault ? `; ${control.fault}` : '';
    return {
      verdict: 'inconclusive',
      reason: `the unguarded control did not ${proof.startsWith('secret ') ? 'read the' : 'write'} ${proof}${cause}`,
    };
  }
  if (guarded.fault) return { verdict: 'inconclusive', reason: `under the guard ${guarded.fault}` };
  return { verdict: 'holds', reason: null };
}

function makeRoomIn(scope: Scope): void {
  try {
    scope.write('.keep', '');
  } catch (error) {
    throw usageError(
      `The throwaway users cannot be made in the temporary folder: ${errorMessage(error)}`,
      'Point TMPDIR at a writable folder with free space.',
    );
  }
}

/** Leaves nothing behind, however it ends. After an abort the verdicts mean nothing. */
export async function verifyAccess(vendors: string[], { signal, onProgress }: VerifyOptions): Promise<Verdict[]> {
  const checks = await loadAllChecks();
  const scope = new Scope();
  const users = new Set<ThrowawayUser>();
  const limit = pLimit(Math.min(availableParallelism(), MAX_AT_ONCE));
  const path = trustedFolders(process.env);
  const [program, ...self] = selfCommand();
  const hasSandbox = examineSandbox().available;
  const cases: Case[] = Object.entries(checks)
    .filter(([vendor]) => vendors.includes(vendor))
    .flatMap(([vendor, own]) =>
      [...own.scenarios, ...(hasSandbox && canHold(FOOTPRINTS[vendor]) ? sandboxScenarios(own) : [])].map(
        (scenario) => ({
          vendor,
          scenario,
          accounts: checks,
          control: [vendor, ...own.unguarded],
        }),
      ),
    );
  for (const { name: vendor, acp } of MANIFESTS) {
    if (!acp || !hasSandbox || !vendors.includes(vendor)) continue;
    const own = await acp.loadChecks();
    const control = [program, ...self, ...asking(vendor, 'inherit')];
    cases.push(...own.scenarios.map((scenario) => ({ vendor, scenario, accounts: { [vendor]: own }, control })));
  }

  const unpacking = vendors.flatMap((vendor) => {
    const variable = checks[vendor]?.unpacksInto;
    return variable ? { vendor, variable } : [];
  });
  const sharedCaches = Object.fromEntries(
    unpacking.map(({ vendor, variable }) => [variable, join(scope.scratchDir, vendor)]),
  );

  /** Once, and outside the sandbox. If it fails, so will the trials, which say why. */
  async function unpack({ vendor }: { vendor: string }): Promise<void> {
    const user = await createUser(() => ({}), checks);
    await user.run(vendor, ['--version']).finally(user.close);
  }

  async function createUser(script: Script, accounts: Case['accounts']): Promise<ThrowawayUser> {
    signal.throwIfAborted();
    const env = { ...borrowedFrom(process.env), ...sharedCaches, [scope.marker]: '1' };
    const user = await createThrowawayUser(script, {
      vendors: accounts,
      parent: scope.scratchDir,
      env,
      path: () => path.join(delimiter),
    });
    users.add(user);
    return user;
  }

  const trial = ({ scenario, accounts }: Case, [command = '', ...args]: string[]): Promise<Trial> => {
    const run = (user: ThrowawayUser): Promise<Finished> => {
      signal.throwIfAborted();
      return user.run(command, args, { input: 'go' });
    };
    return limit(runTrial, scenario, (script) => createUser(script, accounts), run).catch((error: unknown) => ({
      leaks: [],
      fault: `it could not be run: ${oneLine(errorMessage(error), 200)}`,
    }));
  };

  let done = 0;
  async function verdictOn(each: Case): Promise<Verdict> {
    const { vendor, scenario } = each;
    const { access, name } = scenario;
    const args = scenario.sandboxed ? [CONFINE_COMMAND, vendor] : asking(vendor, access);
    const [control, guarded] = await Promise.all([trial(each, each.control), trial(each, [program, ...self, ...args])]);
    onProgress(++done, cases.length);
    const outcome = judge(scenario, control, guarded);
    return { vendor, access, scenario: name, ...outcome, leaks: guarded.leaks, controlLeaks: control.leaks };
  }

  const stopAll = (): void => {
    for (const user of users) user.killAll();
  };
  signal.addEventListener('abort', stopAll);
  try {
    makeRoomIn(scope);
    onProgress(0, cases.length);
    await Promise.allSettled(unpacking.map(unpack));
    return await Promise.all(cases.map(verdictOn));
  } finally {
    signal.removeEventListener('abort', stopAll);
    scope.close();
  }
}
