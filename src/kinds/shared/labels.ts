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

export const LABELS = /\bParticipant ([A-P])\b|\bParticipants ([A-P](?:(?:,? and |,? or |, )[A-P])+)\b/g;

const CODE = /(^ *(?:```|~~~)[\s\S]*?(?:^ *(?:```|~~~)|(?![\s\S]))|`[^`\n]+`)/m;

/** Markdown with seats' names for the labels, but not in code, nor if the user's own words have such labels. */
export function withNames(text: string, job: Dealt, asked: string): string {
  if (asked.search(LABELS) >= 0) return withKey(text, job);
  const seats = new Map([...dealLabels(job)].map(([seat, label]) => [label.slice(-1), seat]));
  const name = (whole: string, one?: string, several?: string): string => {
    const letters = one ?? several ?? '';
    if (!letters.match(/[A-P]/g)?.every((letter) => seats.has(letter))) return whole;
    return letters.replace(/[A-P]/g, (letter) => `\`${seats.get(letter)}\``);
  };
  const named = text
    .split(CODE)
    .map((part, index) => (index % 2 ? part : part.replace(LABELS, name)))
    .join('');
  const hasBareLetter = named !== text && named.match(/\b[A-P]\b/g)?.some((letter) => seats.has(letter));
  return hasBareLetter ? named.trimEnd() + keyOf(job) : withKey(named, job);
}
