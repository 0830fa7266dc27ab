import { join } from 'node:path';
import type { JsonObject } from '../../core/json';
import { normalName } from '../../core/text';
import type { Plan, PlanRequest } from '../../transports/process/program';
import { without } from '../guards/common';
import { MAX_ARGUMENT_BYTES, NO_GUARD, option, sessionUuid } from '../shared/arguments';
import { guardClaude } from './guard';
import { withRecovery } from './recover';

const EVENT_STREAM = ['-p', '--output-format', 'stream-json', '--verbose', '--include-partial-messages'];
const EFFORT_LEVELS = ['low', 'medium', 'high', 'xhigh', 'max'];

/** The schema becomes a tool's input, which must be a plain object. Claude Code refuses a 2020-12 `$schema`. */
function schemaArgs(schema: JsonObject | null): string[] {
  if (schema?.type !== 'object' || schema.anyOf || schema.oneOf || schema.allOf) return [];
  const text = JSON.stringify({ ...schema, $schema: undefined });
  return Buffer.byteLength(text) <= MAX_ARGUMENT_BYTES ? ['--json-schema', text] : [];
}

/** A leading slash would run a local command. */
function buildStdin({ prompt, images = [] }: PlanRequest): string {
  const text = /^\s*\//.test(prompt) ? `\n${prompt}` : prompt;
  if (images.length === 0) return text;
  const blocks = images.map(({ mediaType, base64 }) => ({
    type: 'image',
    source: { type: 'base64', media_type: mediaType, data: base64 },
  }));
  return `${JSON.stringify({ type: 'user', message: { role: 'user', content: [...blocks, { type: 'text', text }] } })}\n`;
}

export function planClaude(request: PlanRequest): Plan {
  const { agent, access, scratchDir, addDirs = [] } = request;
  const session = sessionUuid(request);
  const effort = agent.effort && normalName(agent.effort);
  const env = {
    ...without(request.env, ['CLAUDECODE', ...(effort ? ['CLAUDE_CODE_EFFORT_LEVEL'] : [])]),
    // A background task would outlive the answer, or bring a second one.
    CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
    // Otherwise an `@word` attaches files.
    CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
  };
  const guard = access === 'inherit' ? NO_GUARD : guardClaude(request, env);
  const effortWarnings =
    effort && !EFFORT_LEVELS.includes(effort)
      ? [`claude ignores an effort that it does not know, and "${effort}" is none of ${EFFORT_LEVELS.join(', ')}.`]
      : [];
  return withRecovery(request, {
    args: [
      ...EVENT_STREAM,
      '--append-system-prompt-file',
      join(scratchDir, 'instructions.txt'),
      ...guard.args,
      ...addDirs.map((folder) => `--add-dir=${folder}`),
      ...(request.images?.length ? ['--input-format', 'stream-json'] : []),
      ...option('--model', agent.model),
      ...option('--effort', effort),
      ...schemaArgs(request.schema),
      // A resumed session would keep the system prompt of its first call, with that call's access in it.
      ...(session ? ['--resume', session, '--system-prompt-snapshot', 'off'] : []),
    ],
    env: { ...env, ...guard.env },
    stdin: buildStdin(request),
    files: { 'instructions.txt': request.instructions, ...guard.files },
    warnings: [...guard.warnings, ...effortWarnings],
  });
}
