import { asObject, type JsonObject } from '../../core/json';
import { namesOf, objectsOf, textOf, textsOf } from './content';
import type { Wire } from './script';

const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 20, totalTokenCount: 120 };

const chunk = (part: JsonObject, finishReason?: string): JsonObject => ({
  candidates: [{ content: { role: 'model', parts: [part] }, finishReason }],
  ...(finishReason && { usageMetadata }),
});

// One answer for all of Gemini's side questions: which model to route to, and who speaks next.
const SIDE_ANSWER = JSON.stringify({
  reasoning: '-',
  complexity_reasoning: '-',
  complexity_score: 10,
  model_choice: 'flash',
  next_speaker: 'user',
});

export const geminiWire: Wire = {
  path: /:(streamG|g)enerateContent/,

  read(body, url) {
    const turns = objectsOf(body.contents);
    return {
      model: /models\/([^:]+)/.exec(url)?.[1] ?? '',
      system: textOf(asObject(body.systemInstruction).parts),
      user: textsOf(turns, 'user', 'parts'),
      tools: namesOf(objectsOf(body.tools).flatMap((tool) => objectsOf(tool.functionDeclarations))),
      toolResults: turns
        .flatMap((turn) => objectsOf(turn.parts))
        .filter((part) => part.functionResponse)
        .map((part) => JSON.stringify(asObject(part.functionResponse).response)),
    };
  },

  reply: ({ tool, stopReason = 'STOP' }) => ({
    opening: [],
    piece: (text) => chunk({ text }),
    closing: [chunk(tool ? { functionCall: { name: tool.name, args: tool.input } } : { text: '' }, stopReason)],
  }),

  housekeeping: (url) => (url.includes(':generateContent') ? chunk({ text: SIDE_ANSWER }, 'STOP') : undefined),
};
