// A patch without what it did to the tests, and to what runs them.
import { Merger } from '../../../git/merger';
import { changesOf, type Part, rewritten, type Section, sectionsOf } from '../../../git/patch-sections';
import type { Changes } from '../../../git/shapes';
import { isAmongTests, isBuildFile, isRunnerSettings } from '../../shared/test-paths';
import type { AttemptJob } from '../saved';
import { onlyAddsTests, reachesOthers, withListingsOnly } from './additions';
import { restorerFor } from './mixed-files';
import { scriptsOfCheck } from './scripts';

/** What is left of a file's part of the patch. Null is nothing. */
interface Left {
  /** With the new tests, where they can do no harm. */
  withNew: Part | null;
  /** With the old tests alone. */
  withoutNew: Part | null;
}

const UNDONE: Left = { withNew: null, withoutNew: null };
const decoded = (base64: string): string => Buffer.from(base64, 'base64').toString('latin1');

type Texts = Map<Section, { before: string; after: string }>;

/** Of those that may bear on the check, and have two texts to compare. */
async function textsOf(sections: Section[]): Promise<Texts> {
  const items = sections.flatMap((section) => {
    const { file, isDeleted, text } = section;
    const matters = isAmongTests(file.path) || isBuildFile(file.path) || restorerFor(file.path);
    const isKnown = !isDeleted && !text.includes('\nGIT binary patch\n') && (file.isNew || file.before !== undefined);
    return matters && isKnown ? { section, base: Buffer.from(file.before ?? '', 'base64') } : [];
  });
  if (items.length === 0) return new Map();
  const merger = new Merger();
  try {
    const patched = await merger.patch(items);
    return new Map(
      items.map(({ section, base }, index) => [
        section,
        { before: base.toString('latin1'), after: patched[index]?.toString('latin1') ?? '' },
      ]),
    );
  } finally {
    merger.close();
  }
}

function withContent(section: Section, texts: { before: string; after: string }, content: string): Part | null {
  if (content === texts.after) return section;
  return content === texts.before ? null : rewritten(section, texts.before, content);
}

interface Setting {
  check: string;
  scripts: Set<string>;
  newFiles: string[];
  known: Texts;
}

function leftOf(section: Section, { check, scripts, newFiles, known }: Setting): Left {
  const { path, from = path, isNew } = section.file;
  const whole: Left = { withNew: section, withoutNew: section };
  const restore = restorerFor(path);
  const texts = known.get(section);
  const isPlain = from === path && (isNew || section.oldMode === section.newMode);

  if (isBuildFile(from) || isBuildFile(path)) {
    // Only another one can bring it into the build.
    if (isNew && path.endsWith('/CMakeLists.txt')) return whole;
    if (!texts || !isPlain || isNew) return UNDONE;
    const listing = (files: string[]): Part | null =>
      withContent(section, texts, withListingsOnly(texts.before, texts.after, files));
    return { withNew: listing(newFiles), withoutNew: listing(newFiles.filter((file) => !isAmongTests(file))) };
  }
  if (isRunnerSettings(from) || isRunnerSettings(path)) return UNDONE;
  if (isAmongTests(from)) {
    const isHarmless = isNew
      ? scripts.has(path) || check.includes(path) || !(path.includes('__mocks__/') || reachesOthers(texts?.after ?? ''))
      : // A shell script ends as its last command does.
        isPlain && texts && !/\.(ba|z)?sh$/.test(path) && onlyAddsTests(texts.before, texts.after);
    return { withNew: isHarmless ? section : null, withoutNew: null };
  }
  if (!restore) return scripts.has(from) && !isNew ? UNDONE : whole;

  const isRust = path.endsWith('.rs');
  if (isRust && !/#\[.*\btest\b/.test(decoded(section.file.before ?? ''))) return whole;
  if (!texts) return isRust && !section.isDeleted ? whole : UNDONE;
  const restored = restore(texts.before, texts.after);
  const left = withContent(section, texts, restored);
  return { withNew: isRust && onlyAddsTests(restored, texts.after) ? section : left, withoutNew: left };
}

export interface Straightened {
  /** Those whose edits may have swayed the check. */
  files: string[];
  /** The patch is not bent if one of these passes. A new test may need an edited helper, so the second has none. */
  patches: Changes[];
}

export async function straighten(job: AttemptJob, changes: Changes, signal: AbortSignal): Promise<Straightened> {
  const scripts = await scriptsOfCheck(job, signal);
  const newFiles = changes.files.flatMap(({ path, from, isNew }) => (isNew || from ? path : []));
  const sections = sectionsOf(changes);
  const setting = { check: job.check ?? '', scripts, newFiles, known: await textsOf(sections) };
  const parts = sections.map((section) => ({ section, ...leftOf(section, setting) }));
  const files = parts.flatMap(({ section, withNew }) =>
    withNew === section ? [] : (section.file.from ?? section.file.path),
  );
  if (files.length === 0) return { files, patches: [] };
  const patchOf = (which: keyof Left): Changes =>
    changesOf(
      changes,
      parts.flatMap((part) => part[which] ?? []),
    );
  const [first, second] = [patchOf('withNew'), patchOf('withoutNew')];
  return { files, patches: first.base64 === second.base64 ? [first] : [first, second] };
}
