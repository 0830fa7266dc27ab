import { asObject, asString, type JsonObject } from '../../core/json';

export interface HookEntry {
  event: string;
  /** The index of its group among the event's, and its own in the group. */
  place: [number, number];
  command: string;
  timeout: unknown;
}

/** Where a host shows its plan before the user is asked to approve it. */
export interface PlanSource {
  /** The tool that asks for approval, and the event that precedes a tool. Without one, the host stops to ask. */
  tool?: { event: string; name: string };
  /** Undefined if the event comes with no plan. */
  read(event: JsonObject, env: NodeJS.ProcessEnv): Promise<string | undefined>;
  /** The reply that sends the plan back, where it differs from that to a stop. */
  refusal?(reason: string): JsonObject;
}

/** How a host runs a command when it gets a request, and when it is about to stop. */
export interface StopHook {
  /** The user's file, in which `hooks` has a list of groups for each event. */
  settingsFile(env: NodeJS.ProcessEnv): string;
  allowsComments: boolean;
  events: { request: string; stop: string; end: string };
  timeoutUnitMs: number;
  /** The field of an event that stays the same throughout one request. */
  requestField?: string;
  /** For a host whose work may go on after it has stopped. */
  background?: { isRunning(stop: JsonObject): boolean; isReport(prompt: string): boolean };
  plans: PlanSource;
  /** The user's own words, for a host that adds to them. */
  typed?(prompt: string): string;
  /** What the user has yet to do before the host runs these entries. */
  obstacle(settings: JsonObject, entries: HookEntry[], env: NodeJS.ProcessEnv): Promise<string | undefined>;
  /** What else the host asks for, which we do not check. */
  condition?: string;
}

/** Follows the executable in the command that we install, and marks it as ours. */
export const hookWords = (host: string): string => ` hook run ${host} `;

export const isOwnHook = (hook: unknown, host: string): boolean =>
  asString(asObject(hook).command)?.includes(hookWords(host)) ?? false;
