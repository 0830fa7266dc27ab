import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { errorMessage, systemErrorCode } from '../../../core/errors';
import type { ChangedFile } from '../../../git/diff';
import type { Git } from '../../../git/git';
import type { SkippedFile, Version } from '../saved';
import { MEGABYTE } from './change';
import { withholdConcealed } from './concealed';
import { type Content, readContents, readWorkingFile } from './contents';
import { BINARY, type FileRules } from './skip';

export type Encoding = 'utf-8' | 'utf-16' | 'other' | 'binary';

const OPENING_BYTES = 8000;

const isFullOf = (strays: RegExp, bytes: Buffer): boolean => {
  const text = bytes.toString();
  return text.length - text.replace(strays, '').length > bytes.length / 20;
};

/** For git one NUL is enough, so one in a comment would hide a script. */
const isNoise = (bytes: Buffer): boolean => bytes.includes(0) && isFullOf(/[^\P{Cc}\s]|\ufffd/gu, bytes);

/** Judges by content, never by .gitattributes. Many formats open with a long header in plain text. */
function judgeEncoding({ bytes, size }: Content): Encoding {
  if (getBOMEncoding(bytes)?.startsWith('utf-16') && bytes.includes(0)) return 'utf-16';
  const opening = bytes.toString('latin1', 0, 8);
  if (isNoise(bytes.subarray(0, OPENING_BYTES))) return 'binary';
  // A script runs, whatever is packed behind it.
  if (!opening.startsWith('#!') && (/^%PDF-\d\.\d/.test(opening) || isNoise(bytes))) return 'binary';
  return isUtf8(size > bytes.length ? bytes.subarray(0, bytes.lastIndexOf('\n') + 1) : bytes) ? 'utf-8' : 'other';
}

export interface TextFile extends ChangedFile {
  size: number;
  /** The whole new version, where it is worth keeping. */
  content: string | null;
}

export interface Survey {
  files: TextFile[];
  skipped: SkippedFile[];
  unreviewable: SkippedFile[];
  garbled: string[];
}

type Inspection = { size: number; content: string | null; encoding: Encoding };

const UNREADABLE: Partial<Record<Encoding, string>> = {
  binary: BINARY,
  'utf-16': 'UTF-16, which git cannot compare by line',
};
const KEPT_BYTES = 4 * MEGABYTE;

/** Looks at contents as they go by, and keeps whole texts for as long as there is room. */
function createInspector(room: number): (content: Content) => Inspection {
  return ({ size, bytes }) => {
    const encoding = judgeEncoding({ size, bytes });
    if (UNREADABLE[encoding] || bytes.length < size || size > room) return { size, content: null, encoding };
    room -= size;
    return { size, content: bytes.toString(), encoding };
  };
}

const hasContent = ({ status, path }: ChangedFile): boolean => status !== 'submodule' && !path.endsWith('/');

function findObstacle({ status, path, oldPath }: ChangedFile): string | null {
  if (status === 'conflicted') return 'it has an unresolved merge conflict';
  // Node can pass such a name neither to git nor to the file system.
  return `${oldPath}${path}`.includes('\ufffd') ? 'its name is not valid UTF-8' : null;
}

/** Sorts the changed files into those to review, those left out by design, and those that cannot be reviewed. */
export async function survey(git: Git, entries: ChangedFile[], rules: FileRules, version: Version): Promise<Survey> {
  const { skipRule } = rules;
  const { rest, skipped, unreviewable } =
    version.kind === 'working-tree'
      ? await withholdConcealed(git, entries, rules)
      : { rest: entries, skipped: [], unreviewable: [] };
  const result: Survey = { files: [], skipped, unreviewable, garbled: [] };
  const wanted = rest.filter((entry) => {
    const [reason, obstacle] = [skipRule(entry.path), findObstacle(entry)];
    if (reason) result.skipped.push({ file: entry.path, reason });
    else if (obstacle) result.unreviewable.push({ file: entry.path, reason: obstacle });
    return !reason && !obstacle;
  });

  // A commit can be read again later; the index and the working tree move on.
  const inspect = createInspector(version.kind === 'commit' ? 0 : KEPT_BYTES);
  const blobs = new Map<string | null, Inspection>();
  const ids = new Set(wanted.filter(hasContent).flatMap(({ blob }) => blob ?? []));
  for await (const [id, content] of readContents(git, [...ids])) blobs.set(id, inspect(content));

  for (const entry of wanted) {
    try {
      const found: Inspection = hasContent(entry)
        ? (blobs.get(entry.blob) ?? inspect(readWorkingFile(join(git.directory, entry.path))))
        : { size: 0, content: null, encoding: 'utf-8' };
      const reason = UNREADABLE[found.encoding];
      if (['utf-16', 'other'].includes(found.encoding) && entry.status !== 'deleted') result.garbled.push(entry.path);
      if (reason) result.skipped.push({ file: entry.path, reason });
      else result.files.push({ ...entry, ...found });
    } catch (error) {
      const reason = `it cannot be read (${systemErrorCode(error) ?? errorMessage(error)})`;
      result.unreviewable.push({ file: entry.path, reason });
    }
  }
  return result;
}
