// The three-way merge of one file: the starting point, the user's version, and the patch's.
import { constants } from 'node:fs';
import { type Content, isLink } from '../files/tree-entries';
import type { Merger } from './merger';
import { hasBlobId, isAllCrlf, readBlobs, withCrlf, withLf } from './objects';
import type { Section } from './patch-sections';
import type { Git } from './run';
import type { WorkingTree } from './shapes';

/** Where links are plain files that hold their target, as git makes them on Windows. */
const onDisk = (mode: number): number => (process.platform === 'win32' ? constants.S_IFREG | 0o644 : mode);

/**
 * What each file held at the start. Where that was not saved with the patch, only content with the id that the patch
 * names will do, so that no hunk can land elsewhere.
 */
export async function findBases(
  git: Git,
  items: { section: Section; ours: Content | undefined }[],
  start: WorkingTree | undefined,
): Promise<(Buffer | undefined)[]> {
  const uncommitted = new Map(start?.uncommitted.map(({ path, base64 }) => [path, base64]));
  const bases = items.map(({ section: { file, oldId }, ours }) => {
    if (oldId === undefined) return undefined;
    if (file.before !== undefined) return Buffer.from(file.before, 'base64');
    const saved = uncommitted.get(file.from ?? file.path);
    return [saved === undefined ? [] : [Buffer.from(saved, 'base64')], ours ? [ours.bytes] : []]
      .flat()
      .flatMap((bytes) => [bytes, withLf(bytes)])
      .find((bytes) => hasBlobId(bytes, oldId));
  });
  const wanted = items.flatMap(({ section: { oldId } }, index) => (oldId && !bases[index] ? { oldId, index } : []));
  const blobs = await readBlobs(
    git,
    wanted.map(({ oldId }) => `${oldId}^{blob}`),
  );
  for (const [position, { index }] of wanted.entries()) bases[index] = blobs[position];
  return bases;
}

/** The user's permissions, with the patch's change to the executable bit. */
function mergeMode({ oldMode, newMode }: Section, mode: number): number {
  if (newMode === undefined || newMode === oldMode) return mode;
  return newMode & 0o100 ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
}

export interface Versions {
  section: Section;
  base: Buffer | undefined;
  ours: Content | undefined;
  theirs: Buffer | undefined;
}

/** `keepsMode` is false for a file that is made afresh. */
export type Merged = (Content & { keepsMode: boolean }) | 'deleted' | 'conflict';

export async function mergeFile(merger: Merger, { section, base, ours, theirs }: Versions): Promise<Merged> {
  const { file, oldMode, newMode = 0o100644 } = section;
  const wasLink = isLink(onDisk(oldMode ?? 0));
  // The user's file has CRLF where the patch knew LF, as after a checkout with core.autocrlf.
  const isConverted = ours && base?.includes('\n') && !base.includes('\r\n') && isAllCrlf(ours.bytes);
  const converted = (bytes: Buffer): Buffer => (isConverted ? withCrlf(bytes) : bytes);
  const isUntouched = ours && base && isLink(ours.mode) === wasLink && ours.bytes.equals(converted(base));
  if (section.isDeleted) return !ours || isUntouched ? 'deleted' : 'conflict';
  if (ours && !file.isNew && section.oldId === undefined)
    return { bytes: ours.bytes, mode: isLink(ours.mode) ? ours.mode : mergeMode(section, ours.mode), keepsMode: true };
  if (!theirs) return 'conflict';

  const becomesLink = isLink(onDisk(newMode));
  if (file.isNew || wasLink || becomesLink) {
    if (ours?.bytes.equals(theirs) && isLink(ours.mode) === becomesLink)
      return {
        ...ours,
        mode: becomesLink || !(newMode & 0o100) ? ours.mode : mergeMode(section, ours.mode),
        keepsMode: true,
      };
    if (file.isNew ? ours : !isUntouched) return 'conflict';
    const permissions = (newMode & 0o100 ? 0o777 : 0o666) & (file.isPrivate ? 0o700 : 0o777);
    return {
      bytes: theirs,
      mode: (becomesLink ? constants.S_IFLNK : constants.S_IFREG) | permissions,
      keepsMode: false,
    };
  }
  if (!ours || !base || isLink(ours.mode)) return 'conflict';
  const bytes = ours.bytes.equals(theirs) ? theirs : await merger.merge(converted(base), ours.bytes, converted(theirs));
  return bytes ? { bytes, mode: mergeMode(section, ours.mode), keepsMode: true } : 'conflict';
}
