import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { errorMessage } from '../core/errors';
import { isObject } from '../core/json';
import { jobSchema } from '../core/shapes';
import { oneLine } from '../core/text';
import { FILES, runFolder } from './folder';
import { damaged, fromNewerVersion, readHeader, unknownHeaderFields } from './header';
import type { Run, RunState } from './run';
import { type KindShapes, stateSchema } from './shapes';

/** Puts back into `known` what parsing stripped from `saved`, and returns the paths of those fields. */
function restoreUnknownFields(saved: unknown, known: unknown, prefix = ''): string[] {
  if (Array.isArray(saved) && Array.isArray(known)) {
    return saved.flatMap((item, index) => restoreUnknownFields(item, known[index], prefix));
  }
  if (saved === known || !isObject(saved) || !isObject(known)) return [];
  return Object.entries(saved).flatMap(([field, value]) => {
    if (Object.hasOwn(known, field)) return restoreUnknownFields(value, known[field], `${prefix}${field}.`);
    // Plain assignment would let a field called __proto__ replace the prototype.
    Object.defineProperty(known, field, { value, enumerable: true, writable: true, configurable: true });
    return prefix + field;
  });
}

function readPart<Part>(id: string, name: string, schema: z.ZodMiniType<Part>): [part: Part, unknownFields: string[]] {
  let data: unknown;
  try {
    data = JSON.parse(readFileSync(join(runFolder(id), name), 'utf8'));
  } catch (error) {
    throw damaged(id, `${name} cannot be read (${errorMessage(error)})`);
  }
  const parsed = schema.safeParse(data, { reportInput: true });
  if (parsed.success) return [parsed.data, restoreUnknownFields(data, parsed.data)];
  const [issue] = parsed.error.issues;
  const place = issue?.path.join('.') || 'its top';
  if (issue?.code === 'invalid_value' && typeof issue.input === 'string') {
    throw fromNewerVersion(id, `${name} has ${JSON.stringify(oneLine(issue.input, 60))} at ${place}`);
  }
  throw damaged(id, `${name} has a wrong value at ${place}`);
}

const interrupted = (id: string, state: RunState): RunState => ({
  ...state,
  status: 'failed',
  active: [],
  error: {
    code: 'interrupted',
    message: 'The process that ran this died before it finished.',
    hint: `\`cli-agents runs retry ${id}\` makes the calls that are missing.`,
  },
});

const stateSchemaWith = ({ result, state }: KindShapes): z.ZodMiniType<RunState> =>
  z.object({ ...z.partial(z.object({ ...result?.shape, ...state?.shape })).shape, ...stateSchema.shape });

function newerFieldWarnings(id: string, fields: string[]): string[] {
  if (fields.length === 0) return [];
  const names = oneLine([...new Set(fields)].join(', '), 200);
  return [`The run ${id} has fields from a newer version of cli-agents, which are kept but not used: ${names}.`];
}

/** Without its kind's shapes, only what every run has is checked. The rest is kept all the same. */
export function readRun(id: string, shapes?: KindShapes): Run {
  const header = readHeader(id);
  const [job, jobFields] = readPart(id, FILES.job, shapes?.job ?? jobSchema);
  const [saved, stateFields] = readPart(id, FILES.state, shapes ? stateSchemaWith(shapes) : stateSchema);
  const inHeader = unknownHeaderFields(header);
  const unknown = {
    header: inHeader,
    state: Object.fromEntries(Object.entries(saved).filter(([field]) => stateFields.includes(field))),
    warnings: shapes ? newerFieldWarnings(id, [...Object.keys(inHeader), ...jobFields, ...stateFields]) : [],
  };
  saved.warnings.push(...unknown.warnings.filter((warning) => !saved.warnings.includes(warning)));
  // A retry may have begun since the header was read.
  const abandoned = saved.status === 'running' && header.status !== 'running' && readHeader(id).status !== 'running';
  const run = { id, startedAt: header.startedAt, job, state: abandoned ? interrupted(id, saved) : saved, unknown };
  shapes?.upgrade?.(run);
  return run;
}
