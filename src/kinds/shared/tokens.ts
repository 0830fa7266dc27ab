import { findManifest } from '../../agents';
import { instructionsFor } from '../../call/instructions';
import type { Seat } from '../../core/agent';
import type { Setting } from '../../core/job';
import { withShape } from '../../structured/structured-call';

/** A usual figure for code in English. */
const BYTES_PER_TOKEN = 4;

export function promptTokens(setting: Setting, { agent }: Seat, prompt: string, schema: object): number {
  const bytes = Buffer.byteLength(instructionsFor(agent, setting) + withShape(prompt, schema));
  return bytes / BYTES_PER_TOKEN + (findManifest(agent).addedTokens ?? 0);
}

export const roundedSum = (tokens: number[]): number =>
  Math.ceil(tokens.reduce((sum, each) => sum + each, 0) / 100) * 100;
