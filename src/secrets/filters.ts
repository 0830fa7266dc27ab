// A git filter may keep a file's text out of the repository, as git-crypt does. Then the text on disk is a secret.

/** These only format a text, or store it elsewhere as it is. The command counts, since anyone can choose the name. */
const HIDES_NOTHING =
  /^\s*(?:(?:"[^"]*python[^"]*"|\S*python\S*) -m |npx |uvx? (?:run )?)?["']?(?:[^\s"']*[\\/])?(?:git[- ]lfs|nbstripout(?:-fast)?|nb-clean|jupyter[- ]nbconvert|cat|indent|clang-format|prettier|black|ruff|gofmt|rustfmt|(?:un)?expand|dos2unix|unix2dos|iconv)(?:\.exe)?["']?(?:\s[^|;&`$<>]*)?$/;

const STORES_ELSEWHERE = /git[- ]lfs/;

function filtersWhere(config: Map<string, string>, fits: (command: string) => boolean): string[] {
  const names = [...config].flatMap(([key, command]) => {
    const name = /^filter\.(.*)\.(?:clean|smudge|process)$/s.exec(key)?.[1];
    return name !== undefined && fits(command) ? name : [];
  });
  return [...new Set(names)];
}

/** The names of the configured filters that are not known to hide nothing. */
export const hidingFilters = (config: Map<string, string>): string[] =>
  filtersWhere(config, (command) => !HIDES_NOTHING.test(command));

/** Those, and the ones whose files git holds only a pointer to. A diff of either against the disk would be all new. */
export const concealingFilters = (config: Map<string, string>): string[] =>
  filtersWhere(config, (command) => !HIDES_NOTHING.test(command) || STORES_ELSEWHERE.test(command));
