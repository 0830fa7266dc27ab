import * as z from 'zod/mini';
import { isRoleFile } from '../config/roles';
import { usageError } from '../core/errors';
import type { JsonObject } from '../core/json';
import { parseJson } from '../core/json';
import type { Option, OptionTable, OptionType } from '../core/options';
import { suggestion } from '../core/suggest';
import type { Client } from './client';

/** Hosts add these to every call for their own use. */
const HOSTS_OWN = /^(wait_for_previous|task_progress|explanation|random_string|_.*)$/;

const VALUE_SCHEMAS: Record<OptionType, z.ZodMiniType> = {
  text: z.string('must be a string'),
  flag: z.boolean('must be true or false'),
  list: z.union([z.array(z.string()), z.string()], 'must be a list of strings'),
  duration: z.union([z.number(), z.string()], 'must be seconds, or a time such as 5m'),
  count: z.int('must be a whole number').check(z.minimum(1, 'must be 1 or more')),
  number: z.number('must be a number').check(z.minimum(0, 'must be 0 or more')),
};
/** Gemini CLI warns about a union, so the known hosts are told of one form. Both are accepted. */
const SINGLE_FORMS = { ...VALUE_SCHEMAS, list: z.array(z.string()), duration: z.string() };

const roleName = z
  .string()
  .check(z.refine((name) => !isRoleFile(name), "must be a role's name, such as default_planner, and not a file"));

const accessMode = (allowWrite: boolean): z.ZodMiniType =>
  allowWrite
    ? z.enum(['read-only', 'workspace-write'], 'must be read-only or workspace-write; inherit is never available here')
    : z.enum(['read-only'], 'must be read-only, unless the user starts this server as `cli-agents mcp --allow-write`');

const offeredIn = (table: OptionTable): [string, Option][] =>
  Object.entries(table).filter(([, { tool }]) => tool !== undefined);

function argumentsSchema(table: OptionTable, allowWrite: boolean, values = VALUE_SCHEMAS): z.ZodMiniObject {
  const entries = offeredIn(table).map(([name, { type, suggest, tool = '', toolRequires }]) => {
    const value = name === 'access' ? accessMode(allowWrite) : suggest === 'roles' ? roleName : values[type];
    const described = value.check(z.describe(tool));
    return [name, toolRequires ? described : z.optional(described)] as const;
  });
  return z.strictObject(Object.fromEntries(entries));
}

export const advertisedArguments = (table: OptionTable, { allowWrite, host }: Client): z.ZodMiniObject =>
  argumentsSchema(table, allowWrite, host ? SINGLE_FORMS : VALUE_SCHEMAS);

/** Some hosts send every value as a string. */
function coerce(value: unknown, type: OptionType): unknown {
  if (typeof value === 'number' && (type === 'text' || type === 'list')) return String(value);
  if (type === 'text') return value;
  if (type === 'list' && Array.isArray(value)) return value.map((item) => coerce(item, 'text'));
  if (typeof value !== 'string' || type === 'duration') return value;
  if (type !== 'list') return parseJson(value.toLowerCase()) ?? (value.trim() === 'null' ? null : value);
  const list = parseJson(value) ?? parseJson(value.replaceAll("'", '"'));
  return Array.isArray(list) ? coerce(list, type) : value;
}

/** Models fill the arguments that they do not need with null, "" or []. */
const isBlank = (value: unknown): boolean => value === null || value === '' || (Array.isArray(value) && !value.length);

/** Throws a usage error for an argument that is misspelt, missing or of the wrong type. */
export function readArguments(tool: string, table: OptionTable, given: JsonObject, client: Client): JsonObject {
  const offered = new Map(offeredIn(table));
  const entries = Object.entries(given).flatMap(([name, value]) => {
    const option = offered.get(name);
    if (!option && HOSTS_OWN.test(name)) return [];
    if (!option) throw usageError(`${tool} has no argument "${name}".`, suggestion(name, [...offered.keys()]));
    const coerced = coerce(value, option.type);
    return isBlank(coerced) ? [] : [[name, coerced] as const];
  });
  const values = Object.fromEntries(entries);
  const [issue] = argumentsSchema(table, client.allowWrite).safeParse(values).error?.issues ?? [];
  if (!issue) return values;
  const name = String(issue.path[0]);
  throw usageError(
    `The argument ${name} ${name in values ? issue.message : 'is missing'}.`,
    'Correct it, and call again.',
  );
}
