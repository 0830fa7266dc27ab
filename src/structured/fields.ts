import type { JsonObject } from '../core/json';
import { asString } from '../core/json';
import { normalName } from '../core/text';

// What the answers that we ask for have in common.

/** An optional property is nullable too, so that a vendor whose strict mode has none can require it. */
export const strictObject = (properties: Record<string, JsonObject>): JsonObject => ({
  type: 'object',
  properties,
  required: Object.keys(properties).filter((name) => !Array.isArray(properties[name]?.type)),
  additionalProperties: false,
});

/** `endLine`, `end_line` and `EndLine` are one key. */
export const normalizeKeys = (object: JsonObject): Map<string, unknown> =>
  new Map(Object.entries(object).map(([key, value]) => [normalName(key).replace(/[_ -]/g, ''), value]));

export const asText = (value: unknown): string | null => asString(value)?.trim().toWellFormed() || null;
