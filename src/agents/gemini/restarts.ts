// Limit: if the session file cannot be read, a broken reply stays ahead of its retry.
import { sessionFiles } from './sessions';

// When a reply breaks off, Gemini CLI asks again and streams the new reply right behind the old, with no event between
// them. Its session file holds only the replies that it kept.

import { asArray, asObject, asString, parseJson } from '../../core/json';
import { readText } from '../guards/files';

/** The replies of a session since a time and since its last tool call. Empty if they cannot be read. */
export type KeptReplies = (sessionId: string, since: string) => string[];

export const keptRepliesIn =
  (home: string, cwd: string): KeptReplies =>
  (sessionId, since) => {
    try {
      const records = sessionFiles(home, cwd, sessionId)
        .flatMap((path) => readText(path).split('\n'))
        .filter((line) => line.includes('"type":"gemini"'))
        .map((line) => asObject(parseJson(line)))
        .filter(({ type, timestamp }) => type === 'gemini' && (asString(timestamp) ?? '') >= since);
      // A record is written again whenever it changes.
      const replies = [...new Map(records.map((record) => [record.id, record])).values()];
      return replies
        .slice(replies.findLastIndex(({ toolCalls }) => asArray(toolCalls).length > 0) + 1)
        .flatMap(({ content }) => asString(content) ?? []);
    } catch {
      return [];
    }
  };

/** What the session file may leave out of a reply. */
const UNRECORDED = /<!--[\s\S]*?-->|[\s\u200b-\u200f]+/g;

const recordedPart = (text: string): string => text.replace(UNRECORDED, '');

/** The streamed text, less what was abandoned. It stays as it is unless the kept replies are found in it. */
export function withoutAbandoned(streamed: string, replies: string[]): string {
  if (replies.length === 0 || replies.join('') === streamed.trim()) return streamed;
  const [heard, kept] = [recordedPart(streamed), recordedPart(replies.join(''))];
  if (kept === '' || kept === heard) return streamed;
  if (!heard.endsWith(kept))
    return replies.every((reply) => heard.includes(recordedPart(reply))) ? replies.join('\n\n') : streamed;
  // Cut the stream rather than take the record, which has lost its HTML comments.
  const masked = streamed.replace(UNRECORDED, (unrecorded) => ' '.repeat(unrecorded.length));
  let start = 0;
  for (let abandoned = heard.length - kept.length; abandoned > 0; start++) if (masked[start] !== ' ') abandoned--;
  return streamed.slice(start).trimStart();
}
