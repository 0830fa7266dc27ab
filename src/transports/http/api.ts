import type { Agent } from '../../core/agent';
import type { Image } from '../../core/job';
import type { JsonObject } from '../../core/json';
import type { TransportRequest } from '../transport';
import type { StreamedReply } from './streamed-reply';

/** One request, and how to read the events that answer it. */
export interface Exchange {
  /** Below the profile's URL. */
  path: string;
  body: JsonObject;
  /** The fields that change for a server that refuses the system role. */
  withoutSystemRole?: JsonObject;
  headers?: Record<string, string>;
  /** The session that the server has once it has taken the request. */
  sessionId?: string;
  warnings?: string[];
  /** Returns whether the event shows progress, which a mere keep-alive does not. */
  read(data: JsonObject, name: string | undefined, reply: StreamedReply): boolean;
}

/** One way to speak to a server. */
export interface Api {
  /** It has tools of its own, so its access is the user's word, and a request must not be sent twice. */
  isAgent: boolean;
  exchange(request: TransportRequest): Promise<Exchange>;
  /** The model that its list of models should have. */
  listedModel(agent: Agent): string | null;
}

export const dataUrl = ({ mediaType, base64 }: Image): string => `data:${mediaType};base64,${base64}`;

/** The APIs take only an object. Strict mode takes only a subset, and we check the answer ourselves. */
export const nativeSchema = (schema: JsonObject | null): JsonObject | undefined =>
  schema?.type === 'object' ? { name: 'answer', schema, strict: false } : undefined;
