import { join } from 'node:path';
import { asObject, asString, parseJson } from '../../core/json';
import { listFolder } from '../../files/folders';
import type { PlanRequest } from '../../transports/process/program';
import { filesIn, readText } from '../guards/files';

/** FNV-1a. Loading `node:crypto` would slow the start of every call. */
const digest = (text: string): string =>
  Buffer.from(text)
    .reduce((hash, byte) => BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n), 0xcbf29ce484222325n)
    .toString(16);

/** The folder in which Gemini CLI keeps a project's sessions. It adopts one of ours by the marker in it. */
export function projectName(home: string, cwd: string): string {
  const { projects } = asObject(parseJson(readText(join(home, '.gemini', 'projects.json'))));
  const key = process.platform === 'win32' ? cwd.toLowerCase() : cwd;
  // A call in a private home leaves only the marker.
  const folder = join(home, '.gemini', 'tmp');
  const marked = (): string | undefined =>
    listFolder(folder).find(({ name }) => readText(join(folder, name, '.project_root')).trim() === key)?.name;
  return asString(asObject(projects)[key]) ?? marked() ?? `project-${digest(cwd)}`;
}

/** Where Gemini CLI has recorded a session. */
export const sessionFiles = (home: string, cwd: string, sessionId: string): string[] =>
  filesIn(join(home, '.gemini/tmp', projectName(home, cwd), 'chats'), `-${sessionId.slice(0, 8)}.jsonl`);

/**
 * A session to import, which ends with the images. Gemini CLI has no option for one, and drops an `@shot.png` unread.
 * @param earlier The record of the session that this one goes on from.
 */
export function sessionWithImages(images: NonNullable<PlanRequest['images']>, earlier: string | undefined): string {
  const timestamp = new Date(0).toISOString();
  const parts = images.map(({ mediaType, base64 }) => ({ inlineData: { mimeType: mediaType, data: base64 } }));
  const records = [
    ...(earlier === undefined ? [{ sessionId: 'images', projectHash: 'images' }] : []),
    { id: crypto.randomUUID(), timestamp, type: 'user', content: [{ text: 'Images for my next message:' }, ...parts] },
    { id: crypto.randomUUID(), timestamp, type: 'gemini', content: 'I have them.' },
  ];
  return `${earlier ?? ''}\n${records.map((record) => JSON.stringify(record)).join('\n')}\n`;
}
