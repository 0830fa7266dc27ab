import type { Defaults, ProfileSettings, Sections } from './schema';

export interface Config extends Sections {
  /** Where the file is, or would be. */
  path: string;
  exists: boolean;
  defaults: Defaults;
  /** By name in lower case. Every `extends` leads to a built-in profile or a command. */
  profiles: Map<string, ProfileSettings>;
}
