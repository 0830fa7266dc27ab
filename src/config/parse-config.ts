import { suggestion } from '../core/suggest';
import { assembleConfig } from './check';
import type { Config } from './config';
import {
  accessSchema,
  attemptSchema,
  type ConfigData,
  configSchema,
  defaultsSchema,
  profileSchema,
  repositorySchema,
  reviewSchema,
  type Sections,
} from './schema';
import { parseYamlFile } from './yaml-file';

function keysAt(path: PropertyKey[]): string[] {
  if (path[0] === 'review') return Object.keys(reviewSchema.shape);
  if (path[0] === 'attempt') return Object.keys(attemptSchema.shape);
  // By depth: the top, `defaults`, a profile, a profile's `access`.
  return Object.keys([configSchema, defaultsSchema, profileSchema, accessSchema][path.length]?.shape ?? {});
}

function hintFor(key: string, path: PropertyKey[], valid = keysAt(path)): string {
  if (key === 'access' && path.length < 2)
    return 'Access is never taken from configuration: give --access on the command line.';
  if (key === 'fix' && path.length === 0) return 'The section attempt serves fix too.';
  if (key === 'model' && path[0] === 'review') return 'Name the reviewers with agents.';
  return suggestion(key, valid);
}

/** `keep` is given the content of a file that has passed every check. */
export function parseConfig(text: string, path: string, keep?: (data: ConfigData) => void): Config {
  const { data, refuse } = parseYamlFile(text, path, configSchema, hintFor);
  const { config, problem } = assembleConfig(data, path);
  if (problem) throw refuse(problem);
  keep?.(data);
  return config;
}

/** They define a profile, a program, an address, an access mode or a file to send. */
const USERS_OWN = `profiles defaults extends command acp api url keyEnv keyHeader headers body access allowCommand
  allowNetwork unsandboxedCheck sandbox writable file image addDir systemprompt intent taskFile diff output config cwd`.split(
  /\s+/,
);

function hintForRepository(key: string, path: PropertyKey[]): string {
  if (USERS_OWN.includes(key))
    return 'A repository cannot define a profile, a program, an address, an access mode or a file to send. Only your own configuration or command line can.';
  return hintFor(key, path, path.length === 0 ? Object.keys(repositorySchema.shape) : keysAt(path));
}

/** Its profiles are looked up only when they are used, since a teammate may lack one and give `-m`. */
export const parseRepositoryFile = (text: string, name: string): Sections =>
  parseYamlFile(text, name, repositorySchema, hintForRepository).data;
