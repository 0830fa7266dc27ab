import { join, posix } from 'node:path';
import type { ChangedFile } from '../../../git/diff';
import type { Git } from '../../../git/git';
import { filtersOf } from '../../../git/listing';
import { listGitConfig } from '../../../git/sync';
import { normalEnv } from '../../../process/environment';
import { concealingFilters } from '../../../secrets/filters';
import type { SkippedFile } from '../saved';
import type { FileRules } from './skip';

/** The filter of each file whose text on disk is kept out of the repository, by path. */
export async function concealedAmong(git: Git, entries: ChangedFile[]): Promise<Map<string, string>> {
  const onDisk = entries.filter(({ status }) => status !== 'submodule');
  if (!git.filterKeys?.length || !onDisk.length) return new Map();
  const concealing = concealingFilters(listGitConfig({ cwd: git.directory, env: normalEnv() }));
  if (!concealing.length) return new Map();
  const found = await filtersOf(
    git,
    onDisk.map(({ path }) => path),
  );
  return new Map([...found].filter(([, filter]) => concealing.includes(filter)));
}

export interface Withheld {
  rest: ChangedFile[];
  skipped: SkippedFile[];
  unreviewable: SkippedFile[];
}

/** With filters off, such a file would be sent decrypted, and even when it was only touched. */
export async function withholdConcealed(
  git: Git,
  entries: ChangedFile[],
  { skipRule, secrets }: FileRules,
): Promise<Withheld> {
  const concealed = await concealedAmong(
    git,
    entries.filter(({ path }) => !skipRule(path) && !secrets.isRevealed(join(git.directory, path))),
  );
  const rest = entries.filter(({ path }) => !concealed.has(path));
  const files = (note: string): SkippedFile[] =>
    [...concealed].map(([file, filter]) => ({ file, reason: `stored through the git filter ${filter}${note}` }));
  // The change itself may have put a script under the filter, to get it past a gate.
  return entries.some(({ path }) => posix.basename(path) === '.gitattributes')
    ? { rest, skipped: [], unreviewable: files(', in a change that edits .gitattributes') }
    : { rest, skipped: files(''), unreviewable: [] };
}
