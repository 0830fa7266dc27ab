// A patch as a reader gets it, and the masks that must not find their way back into one.
import type { Failure } from '../../core/errors';
import { KIND_MASK } from '../../core/key-shapes';
import { hasMask } from '../../core/redactor';
import { oneLine } from '../../core/text';
import { type Section, sectionsOf } from '../../git/patch-sections';
import type { Changes } from '../../git/shapes';
import { secretPaths } from '../../secrets/paths';
import { redactorFor } from '../../secrets/redactor';
import { encodingFault } from './encoding';
import type { AttemptJob } from './saved';

const ANY_KIND_MASK = new RegExp(KIND_MASK, 'g');

const linesOf = ({ text }: Section): string[] =>
  Buffer.from(text, 'latin1')
    .toString()
    .replace(/\nGIT binary patch\n[\s\S]*/, '\n(binary data)\n')
    .split('\n');

/** Without secret files, keys and a binary file's data. */
export function patchText(job: AttemptJob, changes: Changes): string {
  const [redactor, isSecret] = [redactorFor(job), secretPaths(job.hide, job.start.root)];
  const shown = (section: Section): string => {
    const { path, from = path } = section.file;
    const lines = linesOf(section);
    if (isSecret(path) || isSecret(from)) return `${lines[0]}\n(a secret file, whose text is kept back)\n`;
    return redactor.diffLines(lines).join('\n');
  };
  return sectionsOf(changes).map(shown).join('');
}

/** Why the patch cannot be used, if it writes a mask that its author has read in a prompt. */
function maskFault(job: AttemptJob, changes: Changes): Failure | null {
  const addsMask = (section: Section): boolean => {
    const lines = linesOf(section);
    const signed = (sign: string): string =>
      lines.flatMap((line) => (line.startsWith(sign) ? line.slice(1) : [])).join('\n');
    const [added, removed] = [signed('+'), signed('-')];
    if (!hasMask(added)) return false;
    const before = Buffer.from(section.file.before ?? '', 'base64').toString();
    if (added.match(ANY_KIND_MASK)?.some((mask) => !before.includes(mask))) return true;
    // Bare stars are also Markdown, so they count only where they take a secret's place.
    return !hasMask(removed) && redactorFor(job).content(removed) !== removed;
  };
  const paths = sectionsOf(changes).flatMap((section) => (addsMask(section) ? section.file.path : []));
  if (paths.length === 0) return null;
  return {
    code: 'invalid_output',
    message: `The patch writes the mask of a key into ${oneLine(paths.join(', '), 300)}, so it cannot be used.`,
    hint: '`cli-agents runs diff --seat NAME` prints it.',
  };
}

/** Why the patch can neither win nor be applied. */
export const patchFault = (job: AttemptJob, changes: Changes): Failure | null =>
  maskFault(job, changes) ?? encodingFault(job.task, changes);
