// Limit: a version that changes behind a version manager's shim goes unnoticed.
import { readFileSync, realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import { Refusal } from '../../core/errors';
import { asObject, asString, parseJson } from '../../core/json';
import type { Access } from '../../core/result';
import { fileStamp, remember } from '../../files/memo';
import type { Probe } from '../../process/probe';
import { behindShim } from '../../process/windows-shim';

/** What we know of an executable's versions. */
export interface Release {
  /** Its package on npm. */
  packageName: string;
  /** Finds the version in what `--version` prints, where a launcher's banner may come first. */
  pattern: RegExp;
  /** What it prints in place of running, if its package has an install script and npm skipped that. */
  stub?: RegExp;
  tested: string;
  /** The oldest that holds in each access mode. */
  oldest: Record<Access, string>;
}

/** npm 12 runs only the install scripts that are named. Older ones accept the option. */
export const installCommand = ({ packageName, stub }: Release): string =>
  `npm install -g ${packageName}${stub ? ` --allow-scripts=${packageName}` : ''}`;

const numbersOf = (version: string): number[] => version.split(/\D/, 3).map(Number);

/** Negative if `a` is the older. A preview counts as the release that it leads to. */
export const compareVersions = (a: string, b: string): number =>
  numbersOf(a)
    .map((number, index) => number - (numbersOf(b)[index] ?? 0))
    .find(Boolean) ?? 0;

export const supports = ({ oldest }: Release, version: string, access: Access): boolean =>
  compareVersions(version, oldest[access]) >= 0;

/** A wrapper may print the number alone. */
export const parseVersion = ({ pattern }: Release, output: string): string | undefined =>
  (pattern.exec(output) ?? /^v?(\d+\.\d+\.\d+[\w.+-]*)$/.exec(output.trim()))?.[1];

/** npm's record of it, which spares even the first call a probe. */
function versionInPackage({ packageName }: Release, file: string): string | undefined {
  const real = realpathSync(behindShim(file, process.env).at(-1) ?? file);
  const folder = join(sep, 'node_modules', packageName, sep);
  if (!real.includes(folder)) return undefined;
  try {
    const manifest = readFileSync(join(real.slice(0, real.lastIndexOf(folder)), folder, 'package.json'), 'utf8');
    return /^\d+\.\d+\.\d+.*/.exec(asString(asObject(parseJson(manifest)).version) ?? '')?.[0];
  } catch {
    return undefined;
  }
}

const UNREADABLE = '';
/** The shell's statuses for a launcher that found nothing to run. */
const NOT_STARTED = [null, 126, 127];

async function learnVersion(release: Release, file: string, access: Access, probe: Probe): Promise<string | undefined> {
  const ask = async (): Promise<string | undefined> => {
    const { exitCode, stdout } = await probe(['--version']);
    return parseVersion(release, stdout) ?? (NOT_STARTED.includes(exitCode) ? undefined : UNREADABLE);
  };
  // A version manager's shim stays the same file through an upgrade, so a refusal never rests on memory.
  const isUsable = (version: string): boolean => version === UNREADABLE || supports(release, version, access);
  return versionInPackage(release, file) ?? remember(`version ${fileStamp(file)}`, ask, isUsable);
}

/** Throws a Refusal for a version on which this access mode does not hold. Returns the warnings. */
export async function checkVersion(
  release: Release,
  name: string,
  file: string,
  access: Access,
  probe: Probe,
): Promise<string[]> {
  const version = await learnVersion(release, file, access, probe);
  const needed = `${access} access needs ${release.oldest[access]} or later`;
  if (!version) return [`The version of ${name} cannot be read from \`${file} --version\`, and ${needed}.`];
  if (supports(release, version, access)) return [];
  throw new Refusal(
    'unsupported_version',
    `${name} is version ${version}, and ${needed}.`,
    `Update it: ${installCommand(release)}`,
  );
}
