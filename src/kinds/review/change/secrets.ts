// A change as it may be sent: secret files are only named, and keys are masked.
import { join } from 'node:path';
import type { Redactor } from '../../../core/redactor';
import { isCodeLine } from '../../../secrets/code';
import { SECRET_FILE, type SecretFiles } from '../../../secrets/files';
import type { Change, FileChange, Hunk } from './change';
import { DELETED } from './parse-diff';
import { BINARY } from './skip';

const KEPT_BACK = 'a secret file, whose text is kept back';

const holdsCode = ({ path, hunks }: FileChange): boolean =>
  hunks.some(({ lines }) => lines.some((line) => line.startsWith('+') && isCodeLine(path, line.slice(1))));

/** Its content is a stand-in, by which a second look can tell whether the file is still in the change. */
const onlyNamed = (path: string, notes: string[]): FileChange => ({
  path,
  notes: [...notes, KEPT_BACK],
  hunks: [],
  content: notes.includes(DELETED) ? '' : `(${KEPT_BACK})\n`,
});

const maskedHunk = ({ start, lines }: Hunk, redactor: Redactor): Hunk => ({ start, lines: redactor.diffLines(lines) });

export function withoutSecrets(change: Change, secrets: SecretFiles, redactor: Redactor, isGated: boolean): Change {
  const isSecret = (path: string): boolean => secrets.whyByName(join(change.root, path)) !== null;
  const skipped = [...change.skipped];
  const unreviewable = [...change.unreviewable];
  const files = change.files.map((file): FileChange => {
    if (isSecret(file.path)) {
      const reason = `it is named like a secret file and has code in it, which only --reveal would send`;
      if (holdsCode(file)) (isGated ? unreviewable : skipped).push({ file: file.path, reason });
      else skipped.push({ file: file.path, reason: SECRET_FILE });
      return onlyNamed(file.path, file.notes);
    }
    const wasSecret = file.renamedFrom !== undefined && isSecret(file.renamedFrom);
    const hunks = file.hunks.map(({ start, lines }) => ({
      start,
      lines: wasSecret ? lines.filter((line) => !line.startsWith('-')) : lines,
    }));
    if (secrets.isRevealed(join(change.root, file.path))) return { ...file, hunks };
    const content = file.content && redactor.lines(file.content.split('\n')).join('\n');
    return { ...file, content, hunks: hunks.map((hunk) => maskedHunk(hunk, redactor)) };
  });
  const stores = change.skipped.filter(({ file, reason }) => reason === BINARY && isSecret(file));
  return {
    ...change,
    files: [...files, ...stores.map(({ file }) => onlyNamed(file, [BINARY]))],
    skipped,
    unreviewable,
  };
}

export const keptBack = ({ files }: Change): string[] =>
  files.filter(({ notes }) => notes.includes(KEPT_BACK)).map(({ path }) => path);
