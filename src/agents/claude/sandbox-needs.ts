// Limit: `~/.claude.json` is read-only in the sandbox.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Cloud, Place, SandboxNeeds } from '../../core/agent';
import { listFolder } from '../../files/folders';
import { variablesNamedIn } from '../guards/common';
import { claudeHome, readUserSettings } from './settings';

const CLOUD_SWITCHES: [variable: string, cloud: Cloud][] = [
  ['CLAUDE_CODE_USE_BEDROCK', 'aws'],
  ['CLAUDE_CODE_USE_VERTEX', 'google'],
  ['CLAUDE_CODE_USE_FOUNDRY', 'azure'],
];

/** A longer name gets a hash that we cannot tell beforehand. */
const MAX_PROJECT_NAME = 200;

export function claudeNeeds({ env, cwd }: Place): SandboxNeeds {
  const user = readUserSettings(env, cwd);
  const variables = { ...env, ...user.env };
  const name = cwd.replace(/[^a-zA-Z0-9]/g, '-');
  const path = claudeHome(env, cwd);
  const isKnown = name.length <= MAX_PROJECT_NAME;
  const memories = listFolder(join(path, 'projects')).map((project) => `projects/${project.name}/memory`);
  return {
    state: {
      path,
      lasting: [isKnown ? `projects/${name}` : 'projects'],
      // It is read into later sessions.
      frozen: isKnown ? [`projects/${name}/memory`] : memories.filter((folder) => existsSync(join(path, folder))),
      signIn: ['.credentials.json'],
      copied: ['.claude.json'],
      inPlace: ['debug', 'statsig', 'telemetry'],
      fresh:
        /^(backups|cache|debug|file-history|history\.jsonl|ide|plans|rm-guard|session-env|sessions|shell-snapshots|statsig|tasks|telemetry|todos|.*\.lock)$/,
    },
    tempVariables: process.platform === 'darwin' ? ['CLAUDE_CODE_TMPDIR'] : [],
    clouds: CLOUD_SWITCHES.flatMap(([variable, cloud]) => (variables[variable] ? cloud : [])),
    variables: [
      ...Object.keys(env).filter((each) => /^(ANTHROPIC|CLAUDE)_/.test(each)),
      ...variablesNamedIn(user.carried),
    ],
  };
}
