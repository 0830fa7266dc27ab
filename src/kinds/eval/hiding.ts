// Keeps the reviewers from the user's checkout, which holds the fixes, and says where that cannot be done.
import { tmpdir } from 'node:os';
import { findManifest } from '../../agents';
import { readsFiles } from '../../agents/guards/screen';
import type { Agent, Seat } from '../../core/agent';
import { type Setting, wantsSandbox } from '../../core/job';
import { homeFolder, isAtOrInside, realPathIfThere } from '../../files/folders';
import type { Git } from '../../git/git';
import { foldersOfRepository } from '../../git/whereabouts';
import { findExecutable } from '../../process/which';
import { canHold, sandboxFault } from '../../sandbox/availability';
import { SYSTEM_FOLDERS, toolFolders } from '../../sandbox/tools';
import type { EvalOptions } from './options';
import type { EvalJob } from './saved';

/** An agent could not start without these. */
function needsOneOf(folders: string[], agent: Agent): boolean {
  const program = findExecutable(findManifest(agent).transport.peerName(agent));
  const needed = [program, ...(agent.command?.argv ?? []), ...(agent.writable ?? [])];
  return [...needed, homeFolder(process.env), tmpdir(), process.execPath]
    .flatMap((path) => (path?.startsWith('/') ? [path, realPathIfThere(path) ?? path] : []))
    .some((path) => folders.some((folder) => isAtOrInside(folder, path)));
}

/** Why our sandbox will not hide the folders from it, if so. */
function obstacleFor(agent: Agent, folders: string[], setting: Setting, options: EvalOptions): string | undefined {
  const { transport, footprint, alwaysSandboxed } = findManifest(agent);
  if (!transport.isLocal) return 'we cannot confine a server.';
  if (needsOneOf(folders, agent)) return 'its program, your home or the temporary folder lies there.';
  if (alwaysSandboxed || wantsSandbox(agent, setting)) return undefined;
  if (options.noSandbox) return '--no-sandbox was given.';
  if (!canHold(footprint)) return 'macOS cannot start its sandbox inside ours.';
  const fault = sandboxFault();
  return fault && `there is no sandbox. ${fault}`;
}

/** Whether the vendor's own guard keeps it from the folders. One with a shell may read a list of places, but not on Windows. */
function keepsToCopy(agent: Agent, folders: string[], { allowCommands }: Setting): boolean {
  const { vendor, readsWith } = findManifest(agent);
  if (!vendor || vendor.standby) return false;
  if (readsWith !== 'shell') return !allowCommands?.some(readsFiles);
  if (process.platform === 'win32') return false;
  const open = [...SYSTEM_FOLDERS, ...toolFolders(process.env, [])];
  // That list leaves the folders out, unless the agent needs something in them.
  return !needsOneOf(folders, agent) || !open.some((place) => folders.some((folder) => isAtOrInside(place, folder)));
}

const namesOf = (seats: Seat[]): string => seats.map(({ name }) => name).join(', ');

/** The seats come back confined, wherever that hides the checkout. */
export async function hideCheckout(
  git: Git,
  setting: Setting & Pick<EvalJob, 'seats'>,
  options: EvalOptions,
  warn: (message: string) => void,
): Promise<Pick<EvalJob, 'seats' | 'hiding'>> {
  const folders = await foldersOfRepository(git);
  const withTools = setting.seats.filter(({ agent }) => findManifest(agent).remote !== 'model');
  const exposed = new Map<string, Seat[]>();
  const [confined, hidden]: [Seat[], Seat[]] = [[], []];
  for (const seat of withTools) {
    const obstacle = obstacleFor(seat.agent, folders, setting, options);
    if (!obstacle) confined.push(seat);
    if (!obstacle || (keepsToCopy(seat.agent, folders, setting) && !needsOneOf(folders, seat.agent))) hidden.push(seat);
    else if (!keepsToCopy(seat.agent, folders, setting))
      exposed.set(obstacle, [...(exposed.get(obstacle) ?? []), seat]);
  }
  for (const [obstacle, seats] of exposed) {
    // Such a vendor has a guard of its own, which we do not vouch for.
    const verb = seats.some(({ agent }) => findManifest(agent).vendor?.standby) ? 'may not be' : 'is not';
    warn(`Your checkout, which holds the fixes, ${verb} hidden from ${namesOf(seats)}: ${obstacle}`);
  }
  const unguarded = withTools.filter(({ agent }) => !findManifest(agent).vendor);
  if (unguarded.length > 0) warn(`We cannot turn off any web tools of ${namesOf(unguarded)}.`);
  return {
    seats: setting.seats.map((seat) =>
      confined.includes(seat) ? { ...seat, agent: { ...seat.agent, sandbox: true } } : seat,
    ),
    hiding: { folders, seats: hidden.map(({ name }) => name) },
  };
}
