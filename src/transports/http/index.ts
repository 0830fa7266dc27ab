import type { Agent } from '../../core/agent';
import { usageError } from '../../core/errors';
import type { Access } from '../../core/result';
import type { Transport } from '../transport';
import type { Api } from './api';
import { endpoint, keyWarnings, profileHeaders } from './endpoint';

function checkModelAccess({ profile, model }: Agent, access: Access): void {
  if (access === 'workspace-write')
    throw usageError(`${profile} has no tools, so it cannot edit files.`, 'Leave out --access, or choose an agent.');
  if (model === null)
    throw usageError(`The profile ${profile} names no model.`, `Give it a providerModel, or write ${profile}:MODEL.`);
}

function checkDeclaredAccess({ profile, declaredAccess = [] }: Agent, access: Access, wantsSandbox: boolean): void {
  if (wantsSandbox)
    throw usageError(
      `${profile} runs on its own server, where our sandbox cannot hold it.`,
      'Leave out --sandbox, and `sandbox` in the configuration, or choose another agent.',
    );
  if (!declaredAccess.includes(access))
    throw usageError(
      `The profile ${profile} does not declare ${access} access, and we cannot confine a remote agent.`,
      `If its server is set up for that, add ${access} to the profile's list, as in "access: [${access}]".`,
    );
}

/** A server that answers one request with a stream of events. */
export const httpTransport = (api: Api): Transport => ({
  isLocal: false,
  peerName: (agent) => endpoint(agent, '').host,
  isAvailable: ({ keyEnv = [] }) => keyEnv.every((name) => process.env[name]?.trim()),
  preflight(agent, access, wantsSandbox) {
    (api.isAgent ? checkDeclaredAccess : checkModelAccess)(agent, access, wantsSandbox);
    profileHeaders(agent);
  },
  async describe(request) {
    const { path, warnings = [] } = await api.exchange(request);
    const url = endpoint(request.agent, path).href;
    return {
      executable: null,
      url,
      args: [],
      env: {},
      files: [],
      warnings: [...warnings, ...keyWarnings(request.agent)],
    };
  },
  send: async (request, onEvent) => (await import('./send')).sendToServer(api, request, onEvent),
  examine: async (request) => (await import('./examine')).examineServer(api, request),
});
