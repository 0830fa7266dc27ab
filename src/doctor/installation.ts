// What is installed and signed in. No model is called.

import type { VendorManifest } from '../agents/manifest';
import { toTransportRequest } from '../call/request';
import type { Config } from '../config/config';
import { findProfile, profileCommand, resolveAgent } from '../config/profiles';
import { errorMessage, type Failure, toFailure } from '../core/errors';
import { maskMessage } from '../core/redactor';
import { ACCESS_MODES, type Access } from '../core/result';
import { oneLine } from '../core/text';
import { offPathHint } from '../process/off-path';
import type { Probe } from '../process/probe';
import { createProbe, neutralFolder } from '../process/probe';
import { findExecutable } from '../process/which';
import { NoSandbox, requireSandbox } from '../sandbox/availability';
import type { SignIn } from '../testbed/scenario';
import { compareVersions, installCommand, parseVersion, supports } from '../transports/process/version';

export interface VendorReport {
  name: string;
  path: string | null;
  version: string | null;
  testedVersion: string;
  tested: boolean;
  /** Null if the version cannot be read. */
  support: 'supported' | 'too old' | 'newer than tested' | null;
  /** The access modes that are refused on this version. */
  refusedAccess: Access[];
  signIn: SignIn['state'];
  usable: boolean;
  /** How it is signed in, or what is wrong. */
  detail: string;
  remedy: string | null;
}

export interface CommandReport {
  name: string;
  program: string;
  path: string | null;
  /** The user's word for it: we cannot verify another program. */
  declaredAccess: Access[];
  /** The sandbox enforces its guarded modes. */
  sandboxed: boolean;
}

async function checkSignIn({ vendor }: VendorManifest, ask: Probe): Promise<SignIn> {
  try {
    return await (await vendor.loadChecks()).signIn(ask, process.env);
  } catch (error) {
    return { state: 'unknown', detail: errorMessage(error) };
  }
}

/** Why a read-only call would be refused, as for settings that cannot be read. */
async function refusalFor(
  { name, transport, vendor }: VendorManifest,
  config: Config,
  ask: Probe,
): Promise<Failure | undefined> {
  const agent = await resolveAgent(name, config, { warn: () => {} });
  const request = { agent, prompt: '', cwd: neutralFolder(), allowCommands: [], session: null, schema: null };
  try {
    await transport.describe(toTransportRequest({ ...request, access: 'read-only' }));
    await (await vendor.loadChecks()).checkMachine?.(ask);
    return undefined;
  } catch (error) {
    return toFailure(error);
  }
}

export async function examineVendor(
  manifest: VendorManifest,
  config: Config,
  signal: AbortSignal,
): Promise<VendorReport> {
  const { name, signInHint } = manifest;
  const { release } = manifest.vendor;
  const testedVersion = release.tested;
  const path = findExecutable(name) ?? null;
  const unusable = (detail: string): VendorReport => ({
    name,
    path,
    version: null,
    testedVersion,
    tested: false,
    support: null,
    refusedAccess: [],
    signIn: 'unknown',
    usable: false,
    detail,
    remedy: (!path && offPathHint(name)) || `Install it: ${installCommand(release)}`,
  });
  if (!path) return unusable('not on PATH');

  const ask = createProbe({ file: path }, signal);
  const [{ exitCode, stdout, stderr }, { state, detail }] = await Promise.all([
    ask(['--version']),
    checkSignIn(manifest, ask),
  ]);
  if (release.stub?.test(stderr)) return unusable('only a stub: its install script did not run');
  if (exitCode !== 0) {
    const failed = unusable(`--version failed: ${oneLine(maskMessage(stderr || stdout, process.env), 200)}`);
    // A first start may unpack the program, which a busy machine does not finish in time.
    return exitCode === null
      ? { ...failed, remedy: `Run \`${name} --version\` once yourself, and try again.` }
      : failed;
  }
  const version = parseVersion(release, stdout) ?? null;
  const refusedAccess = ACCESS_MODES.filter((mode) => version && !supports(release, version, mode));
  const isNewer = version && compareVersions(version, testedVersion) > 0;
  const support: VendorReport['support'] =
    refusedAccess.length > 0 ? 'too old' : isNewer ? 'newer than tested' : version === null ? null : 'supported';
  const found = {
    name,
    path,
    version,
    testedVersion,
    tested: version === testedVersion,
    support,
    refusedAccess,
    signIn: state,
  };
  const tooOld = {
    detail: `${version} is too old for ${refusedAccess.join(', ')} access`,
    remedy: `Update it: ${installCommand(release)}`,
  };
  if (refusedAccess.includes('read-only')) return { ...found, usable: false, ...tooOld };
  const refusal = await refusalFor(manifest, config, ask);
  if (refusal) return { ...found, usable: false, detail: refusal.message.replace(/\.$/, ''), remedy: refusal.hint };
  if (state === 'no') return { ...found, usable: false, detail, remedy: signInHint };
  return { ...found, usable: true, ...(refusedAccess.length > 0 ? tooOld : { detail, remedy: null }) };
}

export const examineCommands = (config: Config): CommandReport[] =>
  [...config.profiles.keys()].flatMap((name) => {
    const command = profileCommand(findProfile(name, config), config);
    const program = command?.argv[0];
    if (!command || !program || findProfile(name, config).acp) return [];
    const declaredAccess = ACCESS_MODES.filter((mode) => command.access[mode]);
    return {
      name,
      program,
      path: findExecutable(program) ?? null,
      declaredAccess,
      sandboxed: findProfile(name, config).sandbox ?? false,
    };
  });

export interface SandboxReport {
  available: boolean;
  /** Why it is not. */
  detail: string | null;
  remedy: string | null;
}

export function examineSandbox(): SandboxReport {
  try {
    requireSandbox();
    return { available: true, detail: null, remedy: null };
  } catch (error) {
    const { message, hint } = toFailure(error);
    return { available: false, detail: message, remedy: error instanceof NoSandbox ? error.remedy : hint };
  }
}
