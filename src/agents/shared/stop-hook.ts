import { asObject, asString, type JsonObject } from '../../core/json';

/** How a host runs a command when it gets a request, and when it is about to stop. */
export interface StopHook {
  /** The user's file, in which `hooks` has a list of groups for each event. */
  settingsFile(env: NodeJS.ProcessEnv): string;
  allowsComments: boolean;
  events: { request: string; stop: string };
  timeoutUnitMs: number;
  /** The field of an event that stays the same throughout one request. */
  requestField?: string;
  /** What the user has yet to do before the host runs the hook. */
  nextStep(settings: JsonObject): string | undefined;
}

/** Follows the executable in the command that we install, and marks it as ours. */
export const hookWords = (host: string): string => ` hook run ${host} `;

export const isOwnHook = (hook: unknown, host: string): boolean =>
  asString(asObject(hook).command)?.includes(hookWords(host)) ?? false;
