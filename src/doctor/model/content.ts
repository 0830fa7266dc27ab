import { asArray, asObject, asString, type JsonObject } from '../../core/json';

export const objectsOf = (value: unknown): JsonObject[] => asArray(value).map(asObject);

/** The text of a message, which all vendors send as a string or as blocks. */
export const textOf = (content: unknown): string =>
  asString(content) ??
  objectsOf(content)
    .map((block) => asString(block.text) ?? '')
    .join('\n');

export const textsOf = (messages: JsonObject[], role: string, field: string): string =>
  messages
    .filter((message) => message.role === role)
    .map((message) => textOf(message[field]))
    .join('\n');

export const namesOf = (tools: JsonObject[]): string[] => tools.map((tool) => String(tool.name ?? tool.type));

let serial = 0;

export const nextId = (prefix: string): string => `${prefix}_${++serial}`;
