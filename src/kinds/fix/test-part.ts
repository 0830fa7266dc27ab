// The part of a patch that is its tests, which can be run on the code as it was.
import { posix } from 'node:path';
import { Merger } from '../../git/merger';
import { changesOf, type Part, rewritten, type Section, sectionsOf } from '../../git/patch-sections';
import type { Changes } from '../../git/shapes';
import { isAmongTests } from '../shared/test-paths';
import { mayHoldTests, withNewTests } from './inline-tests';

const CODE =
  /\.([cm]?[jt]sx?|vue|svelte|py[ix]?|rb|rs|go|zig|java|kts?|scala|swift|php|cs|[ch](c|pp|xx)?|exs?|dart|lua|p[lm]|sh)$/;

/** As a path from any folder, or as the module or example that is run. */
function isNamedBy(command: string, path: string): boolean {
  const words = command.split(/[\s'"=:;&|<>()]+/).map((word) => word.replace(/^(\.\.?\/)+/, ''));
  const modules = command.match(/(?<=(?:-m|--example|--bin) +)[\w.-]+/g) ?? [];
  return (
    words.some((word) => `/${path}`.endsWith(`/${word}`)) ||
    modules.some((name) => `/${path}`.replace(/\.\w+$/, '').endsWith(`/${name.replaceAll('.', '/')}`))
  );
}

/** New code is the mending, unless it is a module that only tests declare. */
function isNeededBy(tests: string, path: string): boolean {
  if (!CODE.test(path)) return tests.includes(posix.basename(path));
  return path.endsWith('.rs') && tests.includes(`mod ${posix.basename(path.replace(/\/mod\.rs$/, ''), '.rs')};`);
}

async function inlineTestsOf(sections: Section[]): Promise<{ section: Part; tests: string }[]> {
  const items = sections.flatMap((section) => {
    const { path, from, before } = section.file;
    const isEdited = before !== undefined && from === undefined && !section.isDeleted;
    return isEdited && mayHoldTests(path) ? { section, base: Buffer.from(before, 'base64') } : [];
  });
  if (items.length === 0) return [];
  const merger = new Merger();
  const patched = await merger.patch(items).finally(() => merger.close());
  return items.flatMap(({ section, base }, index) => {
    const old = base.toString('latin1');
    const mixed = withNewTests(section.file.path, old, patched[index]?.toString('latin1') ?? old);
    return mixed ? { section: rewritten(section, old, mixed.text), tests: mixed.tests } : [];
  });
}

/**
 * A new file that the command or a test names is taken wherever it lies, or the command would fail for want of it.
 * `faulty` are the files of the findings under test. They are the code to mend, though their names may say "test".
 */
export async function testPartOf(changes: Changes, command: string, faulty: (string | null)[]): Promise<Changes> {
  const isTest = ({ file: { path, isNew } }: Section): boolean =>
    isAmongTests(path) ? !faulty.includes(path) || isNamedBy(command, path) : isNew && isNamedBy(command, path);
  const sections = sectionsOf(changes);
  const [whole, rest] = [sections.filter(isTest), sections.filter((section) => !isTest(section))];
  const inline = await inlineTestsOf(rest);
  const tests = [...whole.map(({ text }) => text), ...inline.map((each) => each.tests)].join('\n');
  const needed = rest.filter(({ file }) => file.isNew && isNeededBy(tests, file.path));
  return changesOf(changes, [...whole, ...inline.map(({ section }) => section), ...needed]);
}
