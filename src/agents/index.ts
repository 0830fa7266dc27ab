import type { Agent, Footprint } from '../core/agent';
import { usageError } from '../core/errors';
import { acp } from './acp';
import { claude } from './claude';
import { codex } from './codex';
import { command } from './command';
import { copilot } from './copilot';
import { gemini } from './gemini';
import type { Manifest, VendorManifest } from './manifest';
import { opencode } from './opencode';
import { qwen } from './qwen';
import { SERVERS } from './servers';

/** The first vendor that is installed is the default agent. */
export const MANIFESTS: Manifest[] = [claude, codex, gemini, copilot, opencode, qwen, command, acp, ...SERVERS];

export const VENDORS = MANIFESTS.filter((manifest): manifest is VendorManifest => manifest.vendor !== undefined);

export const FOOTPRINTS: Record<string, Footprint> = Object.fromEntries(
  MANIFESTS.flatMap(({ name, footprint }) => (footprint ? [[name, footprint]] : [])),
);

export function findManifest({ provider }: Pick<Agent, 'provider'>): Manifest {
  const manifest = MANIFESTS.find(({ name }) => name === provider);
  if (manifest) return manifest;
  throw usageError(`The agent ${provider} is from a newer version of cli-agents.`, 'Update cli-agents.');
}
