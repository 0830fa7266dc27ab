import type { Agent, Footprint } from '../core/agent';
import type { Access } from '../core/result';
import type { AgentChecks, VendorChecks } from '../testbed/scenario';
import type { Release } from '../transports/process/version';
import type { Transport } from '../transports/transport';
import type { StopHook } from './shared/stop-hook';

export interface PromptLimit {
  amount: number;
  unit: 'byte' | 'character';
}

interface BuiltInProfile {
  description: string;
  model?: string;
  variant?: string;
}

/** What a call to one of its profiles can do. */
interface Abilities {
  sessions: boolean;
  takesPrompt: boolean;
  seesImages: boolean;
  /** It answers in the vendor's own JSON. */
  printsJson: boolean;
}

/** How it behaves when it runs our MCP server. */
export interface Host {
  /** Matches its `clientInfo.name`. */
  clientName: RegExp;
  /** A little under its own limit for a tool call. */
  maxWaitSeconds: number;
  /** How to make it pass on variables that it keeps from a server. */
  passVariables(names: string[]): string;
}

/** What we know of an executable that we guard ourselves. It has the manifest's name, and a seat by default. */
interface Vendor {
  release: Release;
  /** Where it looks for the user's skills. */
  skillsFolder(env: NodeJS.ProcessEnv): string;
  /** Throws a Refusal if this vendor has started us somewhere from which no model can be reached. */
  checkAsParent?(env: NodeJS.ProcessEnv): void;
  /** It has a default seat only where no other vendor is installed, and a user's own profile may have its name. */
  standby?: boolean;
  /** Absent where that was not measured. */
  asHost?: Host;
  /** Absent where `hook install` does not know it as a host. */
  loadStopHook?(): Promise<StopHook>;
  /** Only `doctor` needs these. */
  loadChecks(): Promise<VendorChecks>;
}

/** All that the rest of cli-agents knows about one agent. */
export interface Manifest {
  name: string;
  profiles: Record<string, BuiltInProfile>;
  /** Matches the names of its models, so that one given as a profile can be put right. */
  modelNames?: RegExp;
  /** What else people call it. */
  otherNames?: string[];
  /** The keys that only its profiles have, each with its description. Their values are text. */
  settings?: Record<string, string>;
  transport: Transport;
  footprint?: Footprint;
  vendor?: Vendor;
  /** It is a server, which cannot see the project: a bare model, or an agent with tools of its own. */
  remote?: 'model' | 'agent';
  /** The tools that it is offered in read-only mode, where we know them. */
  readsWith?: 'files' | 'files-and-git' | 'shell';
  /** Whether its guard lets it use a copy's `runner`. */
  takesRunner?: true;
  /** We have no other guard for it. */
  alwaysSandboxed?: boolean;
  /** For an ACP agent that we know: its executable's name, and what only `doctor --verify` needs. */
  acp?: { executable: string; loadChecks(): Promise<AgentChecks> };
  /** Keep it above the 300 s after which the vendors retry a stalled stream. */
  idleSeconds: number;
  promptLimit: PromptLimit;
  /** About what its own system prompt and tools add to every request, where that was measured. */
  addedTokens?: number;
  signInHint: string;
  /** The project's instruction files that it loads by itself, whatever we pass. */
  readsItself?(access: Access): string[];
  abilities(agent: Agent): Abilities;
}

export type VendorManifest = Manifest & { vendor: Vendor };
