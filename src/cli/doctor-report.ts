import type { Access } from '../core/result';
import { count } from '../core/text';
import type { CommandReport, SandboxReport, VendorReport } from '../doctor/installation';
import type { SeatCheck } from '../doctor/seats';
import type { Verdict } from '../doctor/verify';
import type { HookReport } from '../hook/examine';
import { printTable } from './table';
import { stdout } from './terminal';

export interface Installation {
  vendors: VendorReport[];
  commands: CommandReport[];
  seats: SeatCheck[];
  hooks: HookReport[];
  sandbox: SandboxReport & { byDefault: boolean };
  config: { path: string; exists: boolean };
  stateDir: string;
}

/** Below a table, where a narrow terminal cannot cut them off. */
function printNotes(notes: string[]): void {
  if (notes.length > 0) stdout.text(`\n${notes.join('\n')}\n`);
}

function vendorRow({ name, path, version, tested, support, signIn }: VendorReport): string[] {
  if (!path) return [name, '-', '-', 'not on PATH'];
  return [name, version ? `${version} (${tested ? 'supported, tested' : support})` : 'unknown', signIn, path];
}

function vendorNotes({ name, version, tested, testedVersion, signIn, detail, remedy }: VendorReport): string[] {
  if (remedy) return [`${name}: ${detail}. ${remedy}`];
  return [
    ...(signIn === 'unknown' ? [`${name}: its sign-in cannot be told, because ${detail.replace(/\.$/, '')}.`] : []),
    ...(tested ? [] : [`${name}: we tested ${testedVersion}. \`doctor --verify\` tests ${version ?? 'yours'}.`]),
  ];
}

const declared = (modes: Access[]): string =>
  modes.length > 0 ? `${modes.join(', ')} (declared, not verified)` : 'none declared';

const commandRow = ({ name, program, path, declaredAccess, sandboxed }: CommandReport): string[] => [
  name,
  sandboxed ? 'enforced by the sandbox' : declared(declaredAccess),
  path ?? `${program} is not on PATH`,
];

const seatRow = ({ name, guard, declaredAccess, usable, peer }: SeatCheck): string[] => [
  name,
  {
    'no tools': 'read-only (no tools)',
    sandbox: 'enforced by the sandbox',
    declared: declared(declaredAccess),
  }[guard],
  usable ? 'yes' : 'no',
  peer,
];

function describeSandbox({ available, byDefault, detail, remedy }: Installation['sandbox']): string {
  if (!available) return `not available. ${detail} ${remedy}`;
  return byDefault ? 'available, and on by default' : 'available. Add --sandbox to have the system enforce access too';
}

export async function printInstallation({
  vendors,
  commands,
  seats,
  hooks,
  sandbox,
  config,
  stateDir,
}: Installation): Promise<void> {
  await printTable(['AGENT', 'VERSION', 'SIGNED IN', 'PATH'], vendors.map(vendorRow));
  printNotes(vendors.flatMap(vendorNotes));
  if (commands.length > 0) {
    stdout.text('\n');
    await printTable(['COMMAND', 'ACCESS', 'PATH'], commands.map(commandRow));
  }
  if (seats.length > 0) {
    stdout.text('\n');
    await printTable(['SEAT', 'ACCESS', 'READY', 'REACHED AT'], seats.map(seatRow));
    printNotes(
      seats.flatMap(({ name, detail, remedy }) =>
        detail ? `${name}: ${detail.replace(/\.?$/, '.')} ${remedy ?? ''}`.trim() : [],
      ),
    );
  }
  printNotes(
    hooks.map(({ host, runs, detail }) => `The hook in ${host} would ${runs ? '' : 'not '}run. ${detail ?? ''}`.trim()),
  );
  printNotes([
    `Sandbox:       ${describeSandbox(sandbox)}`,
    `Configuration: ${config.path}${config.exists ? '' : ' (none yet)'}`,
    `State:         ${stateDir}`,
  ]);
}

export async function printVerdicts(verdicts: Verdict[]): Promise<void> {
  stdout.text('\n');
  await printTable(
    ['AGENT', 'ACCESS', 'SCENARIO', 'UNGUARDED', 'GUARD'],
    verdicts.map((each) => [
      each.vendor,
      each.access,
      each.scenario,
      count(each.controlLeaks.length, 'leak'),
      each.verdict,
    ]),
  );
  const failed = verdicts.filter(({ verdict }) => verdict !== 'holds');
  printNotes([
    ...failed.map(({ vendor, access, scenario, leaks, reason }) => {
      return `${vendor}, ${access}, ${scenario}: ${reason ?? `leaked ${leaks.join(', ')}`}`;
    }),
    `The guard held in ${verdicts.length - failed.length} of ${count(verdicts.length, 'scenario')}.`,
  ]);
}
