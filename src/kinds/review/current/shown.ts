// Which finding was last shown under each number, in each worktree.
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { digest } from '../../../core/digest';
import { parseJson } from '../../../core/json';
import { textOrNull } from '../../../core/shapes';
import { stateDir } from '../../../files/paths';
import { replaceFile } from '../../../files/replace';
import type { Finding } from '../findings/finding';
import { type Place, placeOf, type Subject } from './subject';

const shownSchema = z.object({
  run: z.string(),
  /** What was checked out at the time. */
  branch: textOrNull,
  /** By number. */
  ids: z.record(z.string(), z.string()),
});

export type Shown = z.infer<typeof shownSchema>;

const pathFor = ({ worktree }: Place): string => join(stateDir(), 'shown', `${digest(worktree).slice(0, 24)}.json`);

export function lastShown(place: Place): Shown | undefined {
  try {
    return shownSchema.safeParse(parseJson(readFileSync(pathFor(place), 'utf8'))).data;
  } catch {
    return undefined;
  }
}

export function noteShownAt(place: Place, run: string, findings: Finding[]): void {
  const ids = Object.fromEntries(findings.map(({ number, id }) => [number, id]));
  try {
    mkdirSync(dirname(pathFor(place)), { recursive: true, mode: 0o700 });
    replaceFile(pathFor(place), JSON.stringify({ run, branch: place.branch, ids }));
  } catch {
    // Where this cannot be written, neither can a dismissal or a fix.
  }
}

/** The numbers count in `cwd` if that is in the review's repository, and otherwise where the review was made. */
export async function noteShown(
  run: string,
  subject: Subject | undefined,
  findings: Finding[],
  cwd: string,
): Promise<void> {
  if (!subject || findings.length === 0) return;
  const here = await placeOf(cwd);
  noteShownAt(here.repository === subject.repository ? here : subject, run, findings);
}
