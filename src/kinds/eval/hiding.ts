// Keeps the reviewers from the user's checkout, which holds the fixes, and says where that cannot be done.
import { tmpdir } from 'node:os';
import { findManifest } from '../../agents';
import type { Agent, Seat } from '../../core/agent';
import { type Setting, wantsSandbox } from '../../core/job';
import { homeFolder, isAtOrInside, realPathIfThere } from '../../files/folders';
import type { Git } from '../../git/git';
import { foldersOfRepository } from '../../git/whereabouts';
import { findExecutable } from '../../process/which';
import { canHold, sandboxFault } from '../../sandbox/availability';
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

function obstacleFor(agent: Agent, folders: string[], setting: Setting, options: EvalOptions): string | undefined {
  const { transport, footprint, alwaysSandboxed } = findManifest(agent);
  if (!transport.isLocal) return 'we cannot confine a server.';
  if (needsOneOf(folders, agent)) return 'its program, your home or the temporary folder lies there.';
  if (alwaysSandboxed || wantsSandbox(agent, setting)) return undefined;
  if (options.noSandbox) return '--no-sandbox was given.';
  // Nobody has said what it needs to write, or which keys.
  if (!footprint) return 'a program of your own is confined only with --sandbox.';
  if (!canHold(footprint)) return 'macOS cannot start its sandbox inside ours.';
  const fault = sandboxFault();
  return fault && `there is no sandbox. ${fault}`;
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
  const obstacles = new Map(withTools.map((seat) => [seat, obstacleFor(seat.agent, folders, setting, options)]));
  const blockedBy = (obstacle: string | undefined): Seat[] =>
    withTools.filter((seat) => obstacles.get(seat) === obstacle);
  for (const obstacle of new Set(obstacles.values()))
    if (obstacle)
      warn(`Your checkout, which holds the fixes, is not hidden from ${namesOf(blockedBy(obstacle))}: ${obstacle}`);
  const unguarded = withTools.filter(({ agent }) => !findManifest(agent).vendor);
  if (unguarded.length > 0) warn(`We cannot turn off any web tools of ${namesOf(unguarded)}.`);
  const confined = blockedBy(undefined);
  return {
    seats: setting.seats.map((seat) =>
      confined.includes(seat) ? { ...seat, agent: { ...seat.agent, sandbox: true } } : seat,
    ),
    hiding: { folders, seats: confined.map(({ name }) => name) },
  };
}
