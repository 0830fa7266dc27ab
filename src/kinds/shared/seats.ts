import { VENDORS } from '../../agents';
import { checkWord, resolveAgent, splitList, splitRole, splitSpec } from '../../config/profiles';
import { isRoleFile, readRole } from '../../config/roles';
import type { Agent, Seat } from '../../core/agent';
import { Refusal, usageError } from '../../core/errors';
import type { GroupJob } from '../../core/job';
import { parseInteger, parseLimit } from '../../core/numbers';
import { normalName } from '../../core/text';
import { offPathHint } from '../../process/off-path';
import { findExecutable } from '../../process/which';
import { installCommand } from '../../transports/process/version';
import type { CommonOptions, SeatOptions } from './options';
import type { CommandLine, Preparation } from './preparation';

const MAX_SEATS = 16;
const DEFAULT_CONCURRENCY = 8;

/** Never empty. Under `--info`, which needs no executable, the first vendor stands in. */
export function installedVendors({ infoOnly }: CommandLine = {}): [string, ...string[]] {
  const usual = VENDORS.filter(({ vendor }) => !vendor.standby);
  const names = usual.map(({ name }) => name);
  const onPath = (vendors: typeof VENDORS): string[] =>
    vendors.flatMap(({ name }) => (findExecutable(name) ? name : []));
  const found = onPath(usual);
  const installed = found.length > 0 ? found : onPath(VENDORS);
  const [first, ...others] = installed.length === 0 && infoOnly ? names.slice(0, 1) : installed;
  if (first) return [first, ...others];
  const commands = usual.map(({ vendor }) => `\`${installCommand(vendor.release)}\``);
  throw new Refusal(
    'not_installed',
    `None of ${names.join(', ')} is on PATH.`,
    names.map(offPathHint).find(Boolean) ?? `Install one: ${commands.join(', or ')}.`,
  );
}

export const defaultProfile = (preparation: Preparation): string =>
  preparation.config.defaults.model ?? installedVendors(preparation.line)[0];

/** Flags win over whatever a profile or an earlier run says. */
export const withLimits = (agent: Agent, options: CommonOptions): Agent => ({
  ...agent,
  effort: options.effort === undefined ? agent.effort : checkWord('an effort', normalName(options.effort)),
  timeoutMs: parseLimit('--timeout', options.timeout) ?? agent.timeoutMs,
  idleTimeoutMs: parseLimit('--idle-timeout', options.idleTimeout) ?? agent.idleTimeoutMs,
});

export async function withOptions(
  seats: Seat[],
  options: CommonOptions,
  { config, context }: Preparation,
): Promise<Seat[]> {
  const role = options.systemprompt === undefined ? undefined : await readRole(options.systemprompt, config, context);
  return seats.map((seat) => ({
    ...seat,
    agent: { ...withLimits(seat.agent, options), role: seat.roleName ? seat.agent.role : (role ?? seat.agent.role) },
  }));
}

/** Repeats are separate seats: `claude`, `claude#2`. */
export async function seatsFor(specs: string[], { config, context }: Preparation, optional = false): Promise<Seat[]> {
  const seats: Seat[] = [];
  const taken = new Map<string, number>();
  for (const written of specs) {
    const { roleName, spec } = splitRole(written);
    const agent = await resolveAgent(spec, config, context);
    // MCP offers seats too, and must not read a file.
    if (roleName !== undefined && isRoleFile(roleName))
      throw usageError(
        `The seat "${written}" names a file as its role.`,
        'Put the file into the systemprompts folder beside your configuration, and give its name.',
      );
    if (roleName !== undefined) agent.role = await readRole(roleName, config, context);
    const name = splitSpec(spec).model === undefined ? agent.profile : `${agent.profile}:${agent.model}`;
    const number = (taken.get(name) ?? 0) + 1;
    taken.set(name, number);
    seats.push({ name: number === 1 ? name : `${name}#${number}`, agent, optional, ...(roleName && { roleName }) });
  }
  return seats;
}

export function namedSeats(agents: string | string[], preparation: Preparation): Promise<Seat[]> {
  const specs = splitList(agents);
  if (specs.length > 0 && specs.length <= MAX_SEATS) return seatsFor(specs, preparation);
  throw usageError(
    `--agents names ${specs.length} seats.`,
    `Name from 1 to ${MAX_SEATS} profiles, such as claude,codex.`,
  );
}

/** The seats that were named or configured, or else one for each installed vendor. */
export function chosenSeats(agents: SeatOptions['agents'], preparation: Preparation, fewest: 1 | 2): Promise<Seat[]> {
  const named = agents ?? preparation.config.defaults.agents;
  if (named !== undefined) return namedSeats(named, preparation);
  const installed = installedVendors(preparation.line);
  return seatsFor(installed.length >= fewest ? installed : [...installed, ...installed], preparation, true);
}

/** The vendors' own review and output formats fit nothing but a plain `ask`. */
export function requirePlain(agent: Agent, use: string): void {
  if (agent.variant === 'plain') return;
  throw usageError(`The profile ${agent.profile} cannot be used ${use}.`, `Use ${agent.provider} instead.`);
}

export function groupLimits(options: SeatOptions, seats: Seat[]): Pick<GroupJob, 'quorum' | 'concurrency'> {
  for (const { agent } of seats) requirePlain(agent, 'as a seat');
  return {
    quorum: options.quorum === undefined ? null : parseInteger('--quorum', options.quorum, 1, seats.length),
    concurrency: parseInteger('--concurrency', options.concurrency ?? DEFAULT_CONCURRENCY, 1),
  };
}
