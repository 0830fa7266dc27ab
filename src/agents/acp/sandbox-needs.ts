// Limit: an unknown agent's configuration is recognised by name alone, and it can create a missing settings file.
import { basename, join, parse } from 'node:path';
import type { SandboxNeeds } from '../../core/agent';
import { listFolder } from '../../files/folders';
import type { PlanRequest } from '../../transports/process/program';
import { projectConfiguration } from '../shared/acp';

const SETTINGS = /^(\.env$|(settings|config|mcp|hooks?|plugins?|extensions|policies|commands|agents|skills)([._-]|$))/i;

/** We do not know this agent, so its configuration is found by the names that agents usually give it. */
export function guessedNeeds(request: PlanRequest): SandboxNeeds {
  const {
    agent: { command, writable = [] },
    footprints,
  } = request;
  const ownNames = [parse(command?.argv[0] ?? '').name, ...writable.map((path) => basename(path))]
    .map((name) => name.replace(/^\./, ''))
    .filter(Boolean);
  const names = [
    '.env',
    ...Object.values(footprints).flatMap(({ protectedNames }) => protectedNames),
    ...ownNames.flatMap((name) => [`.${name}`, `.${name}.json`, `${name}.json`, `${name}.jsonc`]),
  ];
  return {
    blanked: projectConfiguration(
      request,
      names.filter((name) => name !== '.git'),
    ),
    frozen: writable.flatMap((folder) =>
      listFolder(folder).flatMap(({ name }) => (SETTINGS.test(name) ? join(folder, name) : [])),
    ),
  };
}
