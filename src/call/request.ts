import { FOOTPRINTS, findManifest } from '../agents';
import type { Agent } from '../core/agent';
import type { Session, Setting } from '../core/job';
import { wantsSandbox } from '../core/job';
import type { JsonObject } from '../core/json';
import { paragraphs } from '../core/text';
import { WITHOUT_REPOSITORY } from '../git/policy';
import type { TransportRequest } from '../transports/transport';
import { conventionsFor } from './conventions';
import { instructionsFor } from './instructions';
import { nestingEnv } from './nesting';

export interface CallRequest extends Setting {
  agent: Agent;
  prompt: string;
  session: Session | null;
  schema: JsonObject | null;
  /** Makes the answer from the turn's messages, where the usual way would not do. */
  compose?(messages: string[]): string;
  masksKeys?: boolean;
  signal?: AbortSignal;
}

/** An agent that is no process here has nothing to confine. */
export const isSandboxed = (agent: Agent, setting: Setting): boolean =>
  wantsSandbox(agent, setting) && findManifest(agent).transport.isLocal;

/** A repository's text goes into the prompt, since the instructions would lend it our authority. */
function wording({ session, prompt, ...request }: CallRequest): Pick<TransportRequest, 'instructions' | 'prompt'> {
  const { agent } = request;
  const instructions = instructionsFor(agent, request);
  const conventions = session ? '' : conventionsFor(agent, request);
  if (conventions === '') return { instructions, prompt };
  return findManifest(agent).abilities(agent).takesPrompt
    ? { instructions, prompt: `${conventions}\n\n${prompt}` }
    : { instructions: paragraphs(instructions, conventions), prompt };
}

export function toTransportRequest(whole: CallRequest): TransportRequest {
  const { session, images = [], ...request } = whole;
  const { agent } = request;
  return {
    ...request,
    ...wording(whole),
    images: findManifest(agent).abilities(agent).seesImages ? images.filter(({ isOld }) => !(isOld && session)) : [],
    sessionId: session?.id ?? null,
    sandboxed: isSandboxed(agent, request),
    footprints: FOOTPRINTS,
    nestingEnv: {
      ...nestingEnv(request.access, process.env),
      ...(request.copy && { ...WITHOUT_REPOSITORY, [request.copy.marker]: '1' }),
    },
  };
}
