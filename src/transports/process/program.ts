import type { Readable } from 'node:stream';
import type { Agent, SandboxNeeds } from '../../core/agent';
import type { ErrorCode } from '../../core/errors';
import type { Activity } from '../../core/events';
import type { JsonObject } from '../../core/json';
import type { Access, Usage } from '../../core/result';
import type { EnvChanges } from '../../process/environment';
import type { Executable, Probe } from '../../process/probe';
import type { Ending, TransportRequest } from '../transport';
import type { Release } from './version';

export interface PlanRequest extends Omit<TransportRequest, 'nestingEnv' | 'signal'> {
  /** The environment that the agent would inherit. Read this, not `process.env`. */
  env: NodeJS.ProcessEnv;
  /** Where `files` will be. Private, and removed after the call even if we are killed. It does not exist yet. */
  scratchDir: string;
  /** Absent under `--info` if the executable is not installed. */
  probe?: Probe;
}

export interface Dialogue {
  input: Readable;
  createDecoder(emit: (event: AgentEvent) => void): Decoder;
}

export interface Plan {
  args: string[];
  env: EnvChanges;
  stdin: string;
  /** Contents by name, written into `scratchDir` before the start. If one cannot be written, nothing starts. */
  files: Record<string, string | Buffer>;
  /** Links to make beside those files, each to a file, or to a folder that is made if it is missing. */
  links?: Record<string, string>;
  /** Saves what must outlast `scratchDir`, however the executable ended. */
  afterwards?: () => void;
  warnings: string[];
  /** For an executable that can cut a pipe off when it exits. */
  stdoutToFile?: boolean;
  /** For a program that is talked to while it runs. It takes the place of `stdin` and of the program's decoder. */
  dialogue?: Dialogue;
  /** What an agent without a footprint needs inside our sandbox. */
  needs?: SandboxNeeds;
  /**
   * Asked when the executable failed before its first event. Returns an equally strong plan to try instead, or
   * undefined to let the failure stand, or throws a Refusal that explains it better.
   */
  recover?: (stderr: string) => Plan | undefined | Promise<Plan | undefined>;
  /**
   * Throws a Refusal if the executable's own sandbox can start no command. `run` starts the executable as the call does.
   * Asked before the call, and again with their output if all its commands failed.
   */
  checkOwnSandbox?: (run: Probe, failures?: string[]) => Promise<void>;
  /** Asked when the API turned the request down. Returns a plan without the extra that it objected to. */
  fallback?: (message: string) => Plan | undefined;
}

export type AgentEvent =
  | Exclude<Activity, { type: 'retry' }>
  | { type: 'retry'; message: string; keyRejected: boolean }
  | { type: 'session'; id: string; model?: string }
  | { type: 'usage'; usage: Usage; wholeSession: boolean }
  | { type: 'warning'; message: string }
  /** The executable says that it runs without some part of our guard, which ends the call. */
  | { type: 'unguarded'; complaint: string }
  /** A tool call that was not allowed to run. */
  | { type: 'denied'; call: string }
  /** Commands were tried, and these are their outputs: not one succeeded. */
  | { type: 'commands-failed'; outputs: string[] }
  /** `lingerMs` is how long the executable may take to exit, if it has something left to write. */
  | { type: 'finished'; ending: Ending; lingerMs?: number };

/** Turns one call's JSON lines into our events. It checks only the fields that it uses. */
export interface Decoder {
  /** Returns whether this is a kind of event that the vendor is known to send. */
  event(event: JsonObject, line: string): boolean;
  stderrLine?(line: string): void;
  /** The answer so far. */
  partial(): string;
  /** After the exit, checks a success against what the executable left on disk. */
  confirm?(ending: Ending): Ending;
}

export interface DecodedCall {
  variant: string;
  resumed: boolean;
  access: Access;
  allowCommands: string[];
  cwd: string;
  /** The agent's environment. */
  env: NodeJS.ProcessEnv;
}

/** How to run one agent's executable, and read what it prints. */
export interface Program {
  /** A name on PATH, or an absolute path. */
  executable(agent: Agent): string;
  /** What the file on PATH would start, if it is a launcher that can be skipped. */
  behindLauncher?(file: string): Executable | undefined;
  /** The remedy for an executable that is missing. */
  installHint: string;
  /** For an executable whose guards depend on its version. */
  release?: Release;
  /** Throws a Refusal for an access mode that it cannot be given. */
  checkAccess?(agent: Agent, access: Access, sandboxed: boolean): void;
  /** It neither prints nor writes, and throws a Refusal for what it cannot enforce. */
  plan(request: PlanRequest): Plan | Promise<Plan>;
  /** Throws a Refusal if a call would be paid for in vain. It runs on every call, so it must remember any probe. */
  checkMachine?(request: PlanRequest, file: string): Promise<void>;
  /** Absent where the output is plain text, and exit 0 is the terminal event. */
  createDecoder?(emit: (event: AgentEvent) => void, call: DecodedCall): Decoder;
  /** What an exit status means when no terminal event came. */
  exitCodes?: Record<number, ErrorCode>;
}
