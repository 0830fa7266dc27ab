import { PassThrough } from 'node:stream';
import {
  type AnyMessage,
  type ClientContext,
  type ContentBlock,
  client,
  methods,
  PROTOCOL_VERSION,
} from '@agentclientprotocol/sdk';
import refusedTool from '../../../systemprompts/context/refused-tool.txt';
import { nowMs } from '../../core/clock';
import { Refusal, usageError } from '../../core/errors';
import { asObject, type JsonObject } from '../../core/json';
import { paragraphs } from '../../core/text';
import type { AgentEvent, Decoder, Dialogue, PlanRequest } from '../process/program';
import type { Ending } from '../transport';
import { acpFailure } from './failure';
import { Permissions } from './permissions';
import { choose, currentModel, openSession, quietFor } from './session';
import { signedIn } from './sign-in';
import { AcpTurn } from './turn';

/** An agent exits when its input ends, and may still have its session to write. */
const LINGER_MS = 3000;

/** Text may trail the reply. All that comes before the exit counts, but some agents exit as soon as their input ends. */
const LATE_TEXT_QUIET_MS = 100;

const MAX_NUDGES = 5;

const isMessage = (event: JsonObject): event is JsonObject & AnyMessage => event.jsonrpc === '2.0';

/** The client's side of one prompt. */
class AcpClient implements Decoder {
  private incoming: ReadableStreamDefaultController<AnyMessage> | undefined;
  private readonly awaited = new Set<unknown>();
  private readonly turn: AcpTurn;
  /** The session, from when our prompt is out. What came before is a replay. */
  private prompted: string | undefined;
  private heardAt = 0;
  private refusals = 0;
  private readonly permissions: Permissions;

  constructor(
    private readonly request: PlanRequest,
    input: PassThrough,
    private readonly emit: (event: AgentEvent) => void,
    onlyGreets: boolean,
  ) {
    this.turn = new AcpTurn(emit);
    this.permissions = new Permissions(request.access);
    const readable = new ReadableStream<AnyMessage>({
      start: (controller) => {
        this.incoming = controller;
      },
    });
    const writable = new WritableStream<AnyMessage>({
      write: (message) => {
        if ('method' in message && 'id' in message) this.awaited.add(message.id);
        if (input.writable) input.write(`${JSON.stringify(message)}\n`);
      },
    });
    const { agent: peer } = client({ name: 'cli-agents' })
      .onRequest(methods.client.session.requestPermission, ({ params }) => {
        const { response, denied } = this.permissions.decide(params);
        if (denied !== undefined) {
          this.refusals++;
          emit({ type: 'denied', call: denied });
        }
        return response;
      })
      .connect({ readable, writable });
    void this.converse(peer, onlyGreets)
      .catch(acpFailure)
      .then((ending) => {
        emit({ type: 'finished', ending, lingerMs: LINGER_MS });
        void quietFor(this.prompted && ending.ok ? LATE_TEXT_QUIET_MS : 0, () => this.quietMs()).then(() =>
          input.end(),
        );
      });
  }

  /** The SDK gets requests and replies. It would print, and drop, an update that is newer than itself. */
  event(event: JsonObject): boolean {
    if (!isMessage(event)) return false;
    this.heardAt = nowMs();
    const { id, method, params, result, error } = asObject(event);
    if (method === 'session/update') {
      const { sessionId, update } = asObject(params);
      if (asObject(update).toolCallId !== undefined) this.permissions.note(asObject(update));
      if (this.prompted && sessionId === this.prompted) this.turn.update(asObject(update));
    } else if (method === undefined ? (result !== undefined || error) && this.awaited.delete(id) : id !== undefined) {
      this.incoming?.enqueue(event);
    }
    return true;
  }

  partial(): string {
    return this.turn.partial();
  }

  confirm(ending: Ending): Ending {
    return this.prompted ? this.turn.answer() : ending;
  }

  private quietMs(): number {
    return nowMs() - this.heardAt;
  }

  private async converse(peer: ClientContext, onlyGreets: boolean): Promise<Ending> {
    const { agent, instructions, prompt, images = [] } = this.request;
    const greeting = asObject(
      await peer.request(methods.agent.initialize, { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} }),
    );
    if (greeting.protocolVersion !== PROTOCOL_VERSION)
      throw new Refusal(
        'unsupported_version',
        `it speaks version ${greeting.protocolVersion} of ACP, and we speak ${PROTOCOL_VERSION}`,
        'Update the older of the two.',
      );
    if (onlyGreets) return { ok: true, answer: 'ready' };
    const capabilities = asObject(greeting.agentCapabilities);
    if (images.length > 0 && !asObject(capabilities.promptCapabilities).image)
      throw usageError('it cannot be given an image', 'Choose another agent, or leave out --image.');
    const open = (): ReturnType<typeof openSession> =>
      openSession(peer, capabilities, this.request, () => this.quietMs());
    const session = await signedIn(open, peer, greeting, this.request.env);
    const { sessionId } = session;
    const chosen = agent.model === null ? session : await choose(peer, session, 'model', agent.model);
    if (!chosen)
      throw usageError(
        'it lets no client choose its model',
        "Name the model in the agent's own settings or arguments.",
      );
    if (agent.effort && !(await choose(peer, chosen, 'thought_level', agent.effort)))
      this.emit({ type: 'warning', message: `${agent.profile} has no reasoning effort to set.` });
    // Without a session, a follow-up is a replay.
    if (capabilities.loadSession || asObject(capabilities.sessionCapabilities).resume)
      this.emit({ type: 'session', id: sessionId, model: currentModel(chosen) });
    this.prompted = sessionId;
    return this.prompt(peer, sessionId, [
      // The instructions come first, so that a prompt that starts with a slash is no command.
      { type: 'text', text: paragraphs(instructions, prompt) },
      ...images.map(({ mediaType, base64 }) => ({ type: 'image' as const, mimeType: mediaType, data: base64 })),
    ]);
  }

  /** Some agents end their turn at a refusal, to wait for the user. Left there, all that they had read would be lost. */
  private async prompt(peer: ClientContext, sessionId: string, prompt: ContentBlock[], nudges = 0): Promise<Ending> {
    const before = this.refusals;
    const ending = this.turn.end(asObject(await peer.request(methods.agent.session.prompt, { sessionId, prompt })));
    if (!ending.ok || this.refusals === before || !this.turn.isSilent) return ending;
    await quietFor(LATE_TEXT_QUIET_MS, () => this.quietMs());
    if (!this.turn.isSilent) return ending;
    if (nudges === MAX_NUDGES)
      return {
        ok: false,
        code: 'provider_error',
        message: 'it kept asking for tools that are not allowed',
        hint: 'Ask for what reading can settle, or give it more access.',
      };
    return this.prompt(peer, sessionId, [{ type: 'text', text: refusedTool.trim() }], nudges + 1);
  }
}

export function acpDialogue(request: PlanRequest, onlyGreets: boolean): Dialogue {
  const input = new PassThrough();
  return { input, createDecoder: (emit) => new AcpClient(request, input, emit, onlyGreets) };
}
