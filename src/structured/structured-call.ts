import repairWording from '../../systemprompts/structured/repair.txt';
import replayWording from '../../systemprompts/structured/replay.txt';
import shapeWording from '../../systemprompts/structured/shape.txt';
import { fence, type Quotation } from '../core/fence';
import { type CallOrder, callSession, type RecordedCall, type RunContext } from '../core/job';
import { fill, paragraphs } from '../core/text';
import { pickMessage, readShape, type Shape } from './shape';

export interface StructuredAnswer<Value> {
  /** The last call made. */
  call: RecordedCall;
  /** Null unless its answer could be read. A call that gave up has failed, and may still have one. */
  value: Value | null;
}

function quoteExchange(quotations: Quotation[]): string {
  const { tag, text } = fence(quotations);
  return paragraphs(fill(replayWording, { tag }), text);
}

/** An agent without a session has to be shown the exchange again, or at least its own answer. */
function repairPrompt(context: RunContext, order: CallOrder, failed: RecordedCall, request: string): string {
  if (callSession(failed)) return request;
  const answer = { label: 'your answer', text: failed.text };
  const full = paragraphs(quoteExchange([{ label: 'the request', text: order.prompt }, answer]), request);
  return context.tooLarge(order.seat, full) ? paragraphs(quoteExchange([answer]), request) : full;
}

function withChecks<Value>(order: CallOrder, shape: Shape<Value>, earlier?: string): CallOrder {
  return {
    ...order,
    compose: (messages) => pickMessage(messages, shape),
    check(text) {
      const reading = readShape(text, shape, earlier);
      return reading.ok ? null : `${reading.problem}.`;
    },
    gaveUp(text) {
      const reading = shape.gaveUp && readShape(text, shape, earlier);
      return (reading?.ok && shape.gaveUp?.(reading.value)) || null;
    },
  };
}

function settle<Value>(call: RecordedCall, shape: Shape<Value>): StructuredAnswer<Value> {
  const isWhole = !call.error || call.gaveUp;
  const reading = isWhole ? readShape(call.text, shape) : undefined;
  return { call, value: reading?.ok ? reading.value : null };
}

/** An executable may pass on a schema that its API does not take. */
const rejectedSchema = ({ error, text }: RecordedCall): boolean =>
  error?.code === 'provider_error' && text === '' && /schema|response_format|text\.format/i.test(error.message);

/** The prompt, followed by the schema that its answer must fit. */
export const withShape = (prompt: string, schema: object): string =>
  paragraphs(prompt, fill(shapeWording, { schema: JSON.stringify(schema) }));

/** Asks for JSON of a given shape, and gives an agent whose answer cannot be read one turn to mend it. */
export async function structuredCall<Value>(
  context: RunContext,
  order: CallOrder,
  shape: Shape<Value>,
): Promise<StructuredAnswer<Value>> {
  let first = withChecks({ ...order, prompt: withShape(order.prompt, shape.schema), schema: shape.schema }, shape);
  let call = await context.call(first);
  if (rejectedSchema(call) && !context.signal.aborted) {
    context.warn(`The API of ${order.seat.name} rejected the schema, so it was given in the prompt alone.`);
    first = { ...first, schema: undefined };
    call = await context.call(first);
  }
  if (call.error?.code !== 'invalid_output' || !call.text.trim() || context.signal.aborted) return settle(call, shape);

  const request = withShape(
    fill(repairWording, { problem: first.check?.(call.text) ?? call.error.message }),
    shape.schema,
  );
  const mend = async (failed: RecordedCall): Promise<StructuredAnswer<Value>> => {
    const prompt = repairPrompt(context, order, failed, request);
    const repair = withChecks(
      { ...first, step: 'repair', prompt, session: callSession(failed), repairs: first },
      shape,
      failed.text,
    );
    return settle(await context.call(repair), shape);
  };
  const mended = await mend(call);
  // On a retry, the session may have gone with the copy that it worked in.
  return mended.call.error?.code === 'session_not_found' ? mend({ ...call, sessionId: null }) : mended;
}
