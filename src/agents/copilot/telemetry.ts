// Copilot reports success for a reply that was cut off, and prints no tokens. Its telemetry has both, so we have that
// written to a private file.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { asArray, asNumber, asObject, asString, parseJson } from '../../core/json';
import type { Plan } from '../../transports/process/program';

const FILE_VARIABLE = 'COPILOT_OTEL_FILE_EXPORTER_PATH';

export interface ModelCall {
  finishReason: string | undefined;
  inputTokens: number | null;
  outputTokens: number | null;
}

export const planTelemetry = (env: NodeJS.ProcessEnv, tempFolder: string): Pick<Plan, 'env' | 'warnings'> => ({
  env: {
    COPILOT_OTEL_ENABLED: 'true',
    COPILOT_OTEL_EXPORTER_TYPE: 'file',
    [FILE_VARIABLE]: join(tempFolder, 'cli-agents-telemetry.jsonl'),
    OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'false',
  },
  warnings:
    env[FILE_VARIABLE] || env.OTEL_EXPORTER_OTLP_ENDPOINT
      ? ['Your copilot telemetry does not get this call: we need it to see whether the answer was cut off.']
      : [],
});

/** In the order in which they ended. `env` is the agent's environment. */
export function readModelCalls(env: NodeJS.ProcessEnv): ModelCall[] {
  const path = env[FILE_VARIABLE];
  if (!path || !existsSync(path)) return [];
  return readFileSync(path, 'utf8')
    .split('\n')
    .map((line) => asObject(parseJson(line)))
    .flatMap(({ type, attributes }) => (type === 'span' ? [asObject(attributes)] : []))
    .filter((span) => span['gen_ai.operation.name'] === 'chat')
    .map((span) => ({
      finishReason: asString(asArray(span['gen_ai.response.finish_reasons']).at(-1)),
      inputTokens: asNumber(span['gen_ai.usage.input_tokens']) ?? null,
      outputTokens: asNumber(span['gen_ai.usage.output_tokens']) ?? null,
    }));
}
