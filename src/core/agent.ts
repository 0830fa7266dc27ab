import type { Access } from './result';

export const VENDOR_NAMES = ['claude', 'codex', 'gemini'] as const;
export const PROVIDER_NAMES = [...VENDOR_NAMES, 'command'] as const;
/** `json` prints the vendor's own format; the `review` ones run the vendor's own review. */
export const VARIANTS = ['plain', 'json', 'review', 'review-uncommitted'] as const;

export type VendorName = (typeof VENDOR_NAMES)[number];
export type ProviderName = (typeof PROVIDER_NAMES)[number];
export type Variant = (typeof VARIANTS)[number];

/** A user's own program, with the extra arguments for each access mode that it supports. */
export interface CustomCommand {
  argv: string[];
  access: Partial<Record<Access, string[]>>;
}

/** A profile with every option applied: all that is needed to call it again later. */
export interface Agent {
  profile: string;
  provider: ProviderName;
  variant: Variant;
  model: string | null;
  effort: string | null;
  /** The role's text, not its name. */
  role: string | null;
  timeoutMs: number;
  idleTimeoutMs: number;
  command: CustomCommand | null;
}

export interface Seat {
  /** Unique in its run: `claude`, `claude#2`. */
  name: string;
  agent: Agent;
  /** Nobody asked for this seat by name, so it is dropped if it is not signed in. */
  optional: boolean;
}
