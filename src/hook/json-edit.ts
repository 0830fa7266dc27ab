// Edits of JSON text that leave every other character alone. The library's own `modify` reformats the neighbouring
// lines and drops comments. Its main file cannot be bundled.
import { createScanner, type Node } from 'jsonc-parser/lib/esm/main.js';

const endOf = ({ offset, length }: Node): number => offset + length;

/** Of a repeated key, the last one counts. */
export const valueAt = (object: Node | undefined, key: string): Node | undefined =>
  object?.type === 'object'
    ? object.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1]
    : undefined;

export const itemsOf = (array: Node | undefined): Node[] => (array?.type === 'array' ? (array.children ?? []) : []);

const depthOf = ({ parent }: Node): number => (parent ? depthOf(parent) + Number(parent.type !== 'property') : 0);

/** The start of a line at that depth, and a value that begins on it, in the file's own style. */
function layout(text: string, depth: number, value?: unknown): { newLine: string; json: string } {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const newLine = (text.includes('\r\n') ? '\r\n' : '\n') + indent.repeat(depth);
  return { newLine, json: JSON.stringify(value ?? null, null, indent).replaceAll('\n', newLine) };
}

export const replaceValue = (text: string, node: Node, value: unknown): string =>
  text.slice(0, node.offset) + layout(text, depthOf(node), value).json + text.slice(endOf(node));

/** Adds to the end of an array or, with a key, of an object. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const depth = depthOf(container);
  const { newLine, json } = layout(text, depth + 1, value);
  const member = `${newLine}${key === undefined ? '' : `${JSON.stringify(key)}: `}${json}`;
  const closer = endOf(container) - 1;
  const at = text.slice(0, closer).trimEnd().length;
  const last = container.children?.at(-1);
  if (last) return `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}${member}${text.slice(at)}`;
  return text.slice(0, at) + member + (at === closer ? layout(text, depth).newLine : '') + text.slice(at);
}

function commaAfter(text: string, node: Node): number {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return scanner.getTokenOffset();
}

/** Takes out an item or a property, with its comma. */
export function removeMember(text: string, member: Node): string {
  const siblings = member.parent?.children ?? [];
  const beforeComma = member === siblings.at(-1) ? siblings.at(-2) : member;
  const comma = beforeComma && commaAfter(text, beforeComma);
  const blanked = comma === undefined ? text : `${text.slice(0, comma)}\0${text.slice(comma + 1)}`;
  const [head, tail] = [blanked.slice(0, member.offset), blanked.slice(endOf(member))];
  const trimmed = head.trimEnd();
  if (/[[{]$/.test(trimmed) && /^\s*[\]}]/.test(tail) && !/\/\/[^\n]*$/.test(trimmed))
    return trimmed + tail.trimStart();
  // What follows must not end up in a comment on the line before.
  const keepsBreak = /\/\/[^\n]*$/.test(trimmed) && !/^\0?\r?\n/.test(tail);
  return ((keepsBreak ? head : trimmed) + tail).replace('\0', '');
}
