import { isUtf8 } from 'node:buffer';
import { accessSync, chmodSync, constants, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { getNodeValue, type Node, type ParseError, parseTree } from 'jsonc-parser/lib/esm/main.js';
import { type HookEntry, hookWords, isOwnHook } from '../agents/shared/stop-hook';
import { errorMessage, usageError } from '../core/errors';
import { asArray, asObject, type JsonObject } from '../core/json';
import { withLock } from '../files/lock';
import { writeOutput } from '../files/output-file';
import { stateDir } from '../files/paths';
import { withDraft } from '../files/replace';
import { eventsOf, type HookHost } from './hosts';
import { append, itemsOf, removeMember, replaceValue, valueAt } from './json-edit';

const MAX_BYTES = 16 * 2 ** 20;

export interface Edited {
  path: string;
  changed: boolean;
}

export interface Installed {
  settings: JsonObject;
  hooks: HookEntry[];
}

interface Entry {
  hook: JsonObject;
  /** The only tool that it is run for. */
  matcher?: string;
}

function parse(text: string, host: HookHost): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\ufeff/, ' '), errors, { disallowComments: !host.allowsComments });
  if (errors[0]) throw new Error(`it is not valid JSON in line ${text.slice(0, errors[0].offset).split('\n').length}`);
  if (root?.type !== 'object') throw new Error('it is not a JSON object');
  const hooks = valueAt(root, 'hooks');
  if (hooks && hooks.type !== 'object') throw new Error('its "hooks" is not an object');
  const odd = eventsOf(host).find((event) => (valueAt(hooks, event)?.type ?? 'array') !== 'array');
  if (odd) throw new Error(`its "hooks.${odd}" is not a list`);
  return root;
}

const ownHooks = (root: Node, event: string, host: HookHost): Node[] =>
  itemsOf(valueAt(valueAt(root, 'hooks'), event))
    .flatMap((group) => itemsOf(valueAt(group, 'hooks')))
    .filter((hook) => isOwnHook(getNodeValue(hook), host.name));

function withHook(text: string, event: string, { hook, matcher }: Entry, host: HookHost): string {
  const root = parse(text, host);
  const [own] = ownHooks(root, event, host);
  if (own) {
    const present = asObject(getNodeValue(own));
    const isCurrent = Object.keys(hook).every((key) => present[key] === hook[key]);
    return isCurrent ? text : replaceValue(text, own, { ...present, ...hook });
  }
  const group = { ...(matcher && { matcher }), hooks: [hook] };
  const hooks = valueAt(root, 'hooks');
  const groups = valueAt(hooks, event);
  if (groups) return append(text, groups, group);
  return hooks ? append(text, hooks, [group], event) : append(text, root, { [event]: [group] }, 'hooks');
}

/** The hook, or the largest part of the file that is there only for its sake. */
function wrapperOf(hook: Node, text: string): Node {
  const isAlone = ({ parent, offset, length }: Node): boolean =>
    parent?.children?.length === 1 &&
    !/\/[/*]/.test(text.slice(parent.offset, offset) + text.slice(offset + length, parent.offset + parent.length));
  const group = hook.parent?.parent?.parent;
  let member = hook;
  for (let outer = isAlone(hook) ? group : undefined; outer; outer = isAlone(outer) ? outer.parent?.parent : undefined)
    member = outer;
  return member;
}

function withoutHooks(text: string, event: string, host: HookHost): string {
  const [own] = ownHooks(parse(text, host), event, host);
  return own ? withoutHooks(removeMember(text, wrapperOf(own, text)), event, host) : text;
}

/** Replacing a file would part it from its other names. */
function writeInPlace(path: string, before: Buffer, after: string): void {
  // A draft meets a full disk or a limit on size first.
  withDraft(join(stateDir(), 'hook-settings'), after, 0o600, () => {});
  let length = before.length;
  try {
    writeFileSync(path, after, { flag: 'r+' });
    length = Buffer.byteLength(after);
  } catch (error) {
    writeFileSync(path, before, { flag: 'r+' });
    throw error;
  } finally {
    truncateSync(path, length);
  }
}

async function rewrite(path: string, host: HookHost, edit: (text: string, event: string) => string): Promise<Edited> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && (!stats.isFile() || stats.size > MAX_BYTES)) throw new Error('it is not a regular file of up to 16 MiB');
  const bytes = stats ? readFileSync(path) : Buffer.alloc(0);
  if (!isUtf8(bytes)) throw new Error('it is not UTF-8');
  const before = bytes.toString().trim() ? bytes.toString() : '{}\n';
  const after = eventsOf(host).reduce(edit, before);
  parse(after, host);
  const edited = { path, changed: after !== before };
  if (!edited.changed) return edited;
  if (stats) accessSync(path, constants.W_OK);
  if (stats && stats.nlink > 1) writeInPlace(path, bytes, after);
  else await writeOutput(path, after);
  chmodSync(path, stats?.mode ?? 0o600);
  return edited;
}

async function editSettings(host: HookHost, edit: (text: string, event: string) => string): Promise<Edited> {
  const path = host.settingsFile(process.env);
  let edited: Edited = { path, changed: false };
  try {
    await withLock(join(stateDir(), 'hook-settings.lock'), async () => {
      edited = await rewrite(path, host, edit);
    });
    return edited;
  } catch (error) {
    throw usageError(`${path} was left as it is: ${errorMessage(error)}.`, 'Correct that, and try again.');
  }
}

/** Undefined if the host's settings have no entry of ours. */
export function readInstalled(host: HookHost): Installed | undefined {
  const path = host.settingsFile(process.env);
  let settings: JsonObject;
  try {
    const text = statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8') : '';
    if (!text.includes(hookWords(host.name))) return undefined;
    settings = asObject(getNodeValue(parse(text, host)));
  } catch (error) {
    throw usageError(`${path} cannot be read: ${errorMessage(error)}.`, 'Correct that.');
  }
  const hooks = eventsOf(host).flatMap((event) =>
    asArray(asObject(settings.hooks)[event]).flatMap((group, groupAt) =>
      asArray(asObject(group).hooks).flatMap((hook, at): HookEntry[] => {
        const { command, timeout } = asObject(hook);
        return isOwnHook(hook, host.name) ? [{ event, place: [groupAt, at], command: String(command), timeout }] : [];
      }),
    ),
  );
  return hooks.length > 0 ? { settings, hooks } : undefined;
}

/** Our entries for any other event are removed. */
export const setHooks = (host: HookHost, entries: Record<string, Entry>): Promise<Edited> =>
  editSettings(host, (text, event) => {
    const entry = entries[event];
    return entry ? withHook(text, event, entry, host) : withoutHooks(text, event, host);
  });

export const removeHooks = (host: HookHost): Promise<Edited> => setHooks(host, {});
