// The answers of our own hooks, which keep the secrets from Gemini CLI's tools.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { asObject, asString, type JsonObject } from '../../core/json';
import { isHidden, type Screen, screenCommand } from '../guards/screen';
import { secretImport } from './imports';

const deny = (reason: string): JsonObject => ({ decision: 'deny', reason });

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** Gemini CLI drops NULs and an at sign, and decodes percent escapes each time that it resolves a path. */
function meanings(spelled: string, cwd: string): string[] {
  const clean = spelled.replaceAll('\0', '');
  const paths = new Set([clean, clean.replace(/^@[\\/]*/, '')].map((path) => resolve(cwd, path)));
  for (const path of paths) paths.add(resolve(decoded(path).replaceAll('\0', '')));
  return [...paths];
}

function beforeTool(screen: Screen, input: JsonObject, cwd: string): JsonObject {
  const named = [input.file_path, input.dir_path].flatMap((path) => asString(path) ?? []);
  const secret = named.find((path) => meanings(path, cwd).some((each) => isHidden(screen, each)));
  if (secret !== undefined) return deny(`${secret} is secret, and kept from you.`);
  // A tool's result brings the instructions of the folder that it touched.
  const imported = secretImport(
    screen,
    named.flatMap((path) => meanings(path, cwd)),
    screen.instructionFiles,
  );
  if (imported) return deny(`Not here, because ${imported}.`);
  const command = asString(input.command);
  if (command === undefined) return {};
  const screened = screenCommand(screen, command, resolve(cwd, asString(input.dir_path) ?? ''));
  if ('refusal' in screened) return deny(screened.refusal);
  return screened.command === command ? {} : { hookSpecificOutput: { tool_input: { command: screened.command } } };
}

/** Gemini CLI passes on the quotes and octal bytes in which git writes an unusual name. */
const unquoted = (name: string): string =>
  name.replaceAll('"', '').replace(/(?:\\[0-3][0-7]{2})+/g, (bytes) =>
    Buffer.from(
      bytes
        .split('\\')
        .slice(1)
        .map((octal) => Number.parseInt(octal, 8)),
    ).toString(),
  );

/** A hook can only replace a result by blocking it, so the reason carries the other files' matches. */
function afterSearch(screen: Screen, input: JsonObject, result: JsonObject, cwd: string): JsonObject {
  const text = asString(result.llmContent);
  if (text === undefined) return deny('Its result cannot be checked for secret files.');
  const folder = asString(input.dir_path);
  // A search of several folders puts each one's name before its files.
  const bases = folder ? meanings(folder, cwd) : [cwd, ...screen.folders.flatMap((each) => [each, dirname(each)])];
  // A name that leads to no file was misread, and could be a secret's.
  const isSecret = (name: string): boolean => {
    const paths = bases.flatMap((base) => [name, unquoted(name)].map((each) => resolve(base, each)));
    return !paths.some((path) => existsSync(path)) || paths.some((path) => isHidden(screen, path));
  };
  const [, ...parts] = text.split(input.names_only ? '\n' : /^File: /m);
  const kept = parts.filter((part) => !isSecret(part.split(/\nL\d+[:-]/)[0] ?? ''));
  if (kept.length === parts.length) return {};
  const rest = input.names_only ? kept.join('\n') : kept.map((part) => `File: ${part}`).join('');
  const limit = /\(results limited[^)]*\)/.exec(text)?.[0] ?? '';
  return deny(`The search worked, without the secret files. It found${limit}:\n${rest || 'nothing'}`);
}

export function answerHook(screen: Screen, event: JsonObject): JsonObject {
  const input = asObject(event.tool_input);
  const cwd = asString(event.cwd) ?? process.cwd();
  return event.hook_event_name === 'AfterTool'
    ? afterSearch(screen, input, asObject(event.tool_response), cwd)
    : beforeTool(screen, input, cwd);
}
