import { oncePer } from '../../../core/once';
import { squeezed } from '../../../core/text';
import { listStashes, stashedVersions } from '../../../git/stash';
import { stretchesOfText } from '../change/snapshots';
import { fileAnchor, findAnchored } from '../findings/anchor';
import { findQuote } from '../findings/find-quote';
import type { Finding } from '../findings/finding';
import type { Sources } from '../findings/sources';
import type { Stretch } from '../saved';

const linesOf = (stretches: Stretch[]): Set<string> =>
  new Set(
    stretches.flatMap(({ text }) =>
      text
        .split('\n')
        .filter((line) => /\w/.test(line))
        .map(squeezed),
    ),
  );

function hasFault(finding: Finding, stretches: Stretch[]): boolean {
  const { anchor, quote } = finding;
  if (anchor?.file) return fileAnchor(stretches).file === anchor.file;
  // A fault in removed code is there where that code is not.
  return anchor && !anchor.lines
    ? findQuote(stretches, quote ?? '').length === 0
    : Boolean(findAnchored(finding, stretches));
}

/** Tells whether a finding's code is missing only because it waits in a stash. */
export function stashFinder(root: string, sources: Sources): (finding: Finding, file: string) => Promise<boolean> {
  const git = { directory: root };
  let stashes: Promise<string[]> | undefined;
  const read = (text: string): Stretch[] => stretchesOfText(sources.redactor.content(text));
  const waitingFor = oncePer(async (file: string) => {
    stashes ??= listStashes(git);
    const now = linesOf((await sources.read(file)) ?? []);
    return (await stashedVersions(git, await stashes, file))
      .map(({ stashed, under }) => ({ stashed: read(stashed), under: read(under) }))
      .filter(({ stashed, under }) => {
        // A stash that was applied, and then mended, has left its other lines behind.
        const before = linesOf(under);
        return ![...linesOf(stashed)].some((line) => !before.has(line) && now.has(line));
      });
  });
  return async (finding, file) =>
    (await waitingFor(file)).some(({ stashed, under }) => hasFault(finding, stashed) && !hasFault(finding, under));
}
