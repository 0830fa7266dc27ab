import { findManifest } from '../../agents';
import type { Agent, Seat } from '../../core/agent';

/** For a verifier or a judge, who sits outside the group. */
export const outsideSeat = (agent: Agent): Seat => ({
  name: agent.model ? `${agent.profile}:${agent.model}` : agent.profile,
  agent,
  optional: false,
});

/** Two profiles of a vendor are one voice if they name the same model, as claude-opus and claude:opus do. */
export const isSameVoice = (a: Agent, b: Agent): boolean =>
  a.model === b.model &&
  (a.profile === b.profile || (Boolean(a.model) && a.provider === b.provider && Boolean(findManifest(a).vendor)));

export const isSeated = (agent: Agent, seats: Seat[]): boolean => seats.some((seat) => isSameVoice(seat.agent, agent));
