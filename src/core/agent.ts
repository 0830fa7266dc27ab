import type * as z from 'zod/mini';
import type { agentSchema, seatSchema } from './shapes';

export type Agent = z.infer<typeof agentSchema>;
export type Seat = z.infer<typeof seatSchema>;

/** Where a program runs, and the environment that it would inherit. */
export interface Place {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** An agent's own folder as our sandbox shows it. Its entries are read-only, and new ones go with the call. */
export interface StateFolder {
  path: string;
  /** Folders in it whose changes last, such as its sessions. */
  lasting: string[];
  /** Folders in those that stay read-only. */
  frozen?: string[];
  /** JSON files whose renewal lasts. */
  signIn: string[];
  /** Files that it insists on writing. It gets a copy. */
  copied?: string[];
  /** Entries that it makes for itself. They start empty. */
  fresh: RegExp;
  /** How the names start that it may write for real on macOS, which has no copies. Nothing that it runs or obeys. */
  inPlace?: string[];
}

export type Cloud = 'aws' | 'azure' | 'google';

/** What an agent needs inside our sandbox. */
export interface SandboxNeeds {
  state?: StateFolder;
  /** Folders that are writable as they are, and made if they are missing. */
  writable?: string[];
  /** Files that must exist outside, with their text. */
  seeds?: Record<string, string>;
  /** What it must not see, beside the secrets. */
  hidden?: string[];
  /** Files in the writable folders that stay read-only. */
  frozen?: string[];
  /** Its configuration in the project. It finds an empty file there, or an empty folder that it may write to. */
  blanked?: string[];
  /** Those that its sign-in uses. */
  clouds?: Cloud[];
  /** The variables that it keeps, although they hold a key. */
  variables?: string[];
  /** Keys that it can use if they are there. It keeps those that no other profile has named as its own. */
  optionalVariables?: string[];
  /** Beside `TMPDIR`, the variables that tell it where its temporary folder is. */
  tempVariables?: string[];
  env?: Record<string, string>;
}

/** What an agent keeps on the user's machine. Every other agent's guard has to know it too. */
export interface Footprint {
  /** The variables that hold its keys. */
  keyVariables: string[];
  /** The files and folders of a project that configure it. */
  protectedNames: string[];
  /** Those of them that must not be created either. Each can leave a placeholder while a sandbox runs. */
  reservedNames: string[];
  /** On macOS its guard is a sandbox of its own, which cannot start inside ours. */
  startsSeatbelt?: boolean;
  /** The folders that hold its settings, its sign-in and its sessions. */
  stateFolders(env: NodeJS.ProcessEnv, cwd: string): string[];
  sandboxNeeds(place: Place): SandboxNeeds | Promise<SandboxNeeds>;
}
