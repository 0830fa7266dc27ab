import { createHash } from 'node:crypto';
import type { Seat } from '../../core/agent';

interface Dealt {
  seats: Seat[];
  seed: number;
}

/** Neutral labels by seat, dealt in an order that the seed alone decides. */
export function dealLabels({ seats, seed }: Dealt): Map<string, string> {
  const lots = seats.map(({ name }, index) => ({
    name,
    lot: createHash('sha256').update(`${seed}/${index}`).digest().readUInt32BE(),
  }));
  lots.sort((a, b) => a.lot - b.lot);
  return new Map(lots.map(({ name }, index) => [name, `Participant ${String.fromCharCode(65 + index)}`]));
}

function keyOf(job: Dealt): string {
  const key = [...dealLabels(job)].map(([seat, label]) => `${label} is \`${seat}\``);
  return `\n\n---\n\n${key.join('; ')}.`;
}

/** Gives the reader the real names beside the text, since replacing labels within it could damage it. */
export function withKey(text: string, job: Dealt): string {
  if (!/\bParticipants? [A-P]\b/i.test(text)) return text;
  return text.trimEnd() + keyOf(job);
}

export const withoutKey = (text: string, job: Dealt): string => text.replace(keyOf(job), '');
