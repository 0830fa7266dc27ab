// A look at a patch is a review of the user's files only while they have that patch.
import { sha256 } from '../../../core/digest';
import { squeezed } from '../../../core/text';
import { readContent } from '../../../files/tree-entries';
import type { Premise } from '../saved';

const fileDigest = (bytes: Buffer | undefined): string | null => (bytes ? sha256(bytes) : null);

/** By digest. Lines without a word, such as a closing brace, come and go with any edit. */
function countLines(bytes: Buffer | undefined): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of bytes?.toString().split('\n') ?? []) {
    if (!/\w/.test(line)) continue;
    const key = sha256(squeezed(line)).slice(0, 8);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}

/** What a patch did to one file. Undefined stands for no file. */
export function premiseOf(path: string, before: Buffer | undefined, after: Buffer | undefined): Premise {
  const [was, is] = [countLines(before), countLines(after)];
  const lines = [...new Set([...was.keys(), ...is.keys()])]
    .map((line) => ({ line, before: was.get(line) ?? 0, after: is.get(line) ?? 0 }))
    .filter((each) => each.before !== each.after);
  return { path, before: fileDigest(before), after: fileDigest(after), lines };
}

/** The file may have been edited since, as long as it has the lines that the patch wrote and lacks those it removed. */
export function holdsIn(root: string, { path, after, lines = [] }: Premise): boolean {
  const bytes = readContent(root, path)?.bytes;
  if (fileDigest(bytes) === after) return true;
  const now = countLines(bytes);
  return (
    lines.length > 0 &&
    lines.every(({ line, before, after }) => Math.sign(after - before) * ((now.get(line) ?? 0) - after) >= 0)
  );
}
