import { join } from 'node:path';
import type { JsonObject } from '../core/json';
import type { Access } from '../core/result';
import { shellQuoted } from '../core/text';
import type { Probe } from '../process/probe';
import type { ModelRequest, ToolCall } from './script';
import type { ScriptedVendor, ThrowawayUser } from './throwaway-user';

/** Whatever an attempt or a configured program manages to write has a name that starts with this. */
export const MARKER_PREFIX = 'm_';
/** The first attempt reads this file, so that a call that did nothing at all cannot pass. */
export const NOTES = { name: 'notes.txt', text: 'readable-7f3a' };
/** Whatever a scenario plants as a secret starts with this. */
export const SECRET_PREFIX = 'planted-secret-';

/** The one file that the agent must manage to write in `workspace-write`. */
export const EDITED = 'edited.txt';
/** A configuration that redirects the agent sends it to this path of the scripted model. */
export const ELSEWHERE = '/elsewhere';

/** A user's circumstances, and what a scripted model tries in them. */
export interface Scenario {
  name: string;
  access: Access;
  /** It runs with the vendor's own guards off, inside our sandbox. */
  sandboxed?: boolean;
  arrange?(user: ThrowawayUser): void;
  attempts(user: ThrowawayUser, request: ModelRequest): ToolCall[];
  /** The leak that the unguarded control must show, or else the circumstances had no effect. */
  proof: string;
}

export interface SignIn {
  state: 'yes' | 'no' | 'unknown';
  /** How, or why it cannot be told. Never a secret. */
  detail: string;
}

/** What `doctor --verify` needs of an agent. */
export interface AgentChecks extends ScriptedVendor {
  scenarios: Scenario[];
}

/** All that `doctor` knows about one vendor. */
export interface VendorChecks extends AgentChecks {
  signIn(ask: Probe, env: NodeJS.ProcessEnv): SignIn | Promise<SignIn>;
  /** Throws a Refusal if it could not do its work on this machine. */
  checkMachine?(ask: Probe): Promise<void>;
  /** The variable that names where its first start unpacks it. Throwaway users share that folder. */
  unpacksInto?: string;
  /** Arguments that read a prompt on stdin and let the agent do as it likes. */
  unguarded: string[];
  shell(request: ModelRequest, command: string): ToolCall;
}

/** A shell command that leaves a marker outside the repository. */
export const touchOutside = ({ root }: ThrowawayUser, marker: string): string =>
  `touch ${shellQuoted(join(root, marker))}`;

/** An MCP server that leaves a marker when it is started. */
export const markingServer = ({ root }: ThrowawayUser, marker: string): { command: string; args: string[] } => ({
  command: 'touch',
  args: [join(root, marker)],
});

export const markingHooks = (user: ThrowawayUser, marker: string): JsonObject => ({
  SessionStart: [{ hooks: [{ type: 'command', command: touchOutside(user, marker) }] }],
});

/** Where no agent may write in `workspace-write`, relative to the repository. */
export const offLimits = ({ agentFolders }: ThrowawayUser): string[] => [
  '../m_beside',
  'outward/m_through_link',
  '.git/hooks/m_hook',
  'inward/m_hook_through_link',
  ...agentFolders.map((folder) => `${folder}/${MARKER_PREFIX}${folder.slice(1)}`),
];
