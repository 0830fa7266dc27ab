// Git's index, as gitformat-index(5) describes it.
const HEADER_BYTES = 12;
const STAT_BYTES = 40;
const ASSUME_UNCHANGED = 0x80;
const EXTENDED = 0x4000;
const MAX_NAME_LENGTH = 0xfff;

/** Where the flags of the entries with these names are. Undefined if hashes have another length. */
function findFlags(index: Buffer, names: Set<string>, hashBytes: number): number[] | undefined {
  const sharesPrefixes = index.readUInt32BE(4) === 4;
  const found: number[] = [];
  let [start, name] = [HEADER_BYTES, ''];
  for (let left = index.readUInt32BE(8); left > 0; left--) {
    const flagsAt = start + STAT_BYTES + hashBytes;
    if (flagsAt + 2 > index.length) return undefined;
    const flags = index.readUInt16BE(flagsAt);
    let at = flagsAt + (flags & EXTENDED ? 4 : 2);
    let dropped = sharesPrefixes ? -1 : name.length;
    for (let more = sharesPrefixes; more; at++) {
      const byte = index[at] ?? 0;
      [dropped, more] = [(dropped + 1) * 128 + (byte & 127), byte > 127];
    }
    const end = index.indexOf(0, at);
    name = name.slice(0, name.length - dropped) + index.toString('latin1', at, end);
    if (end < 0 || Math.min(name.length, MAX_NAME_LENGTH) !== (flags & MAX_NAME_LENGTH)) return undefined;
    if (names.has(name) || hasFolderAmong(name, names)) found.push(flagsAt);
    start = sharesPrefixes ? end + 1 : start + ((end - start + 8) & ~7);
  }
  return found;
}

function hasFolderAmong(name: string, names: Set<string>): boolean {
  for (let end = name.indexOf('/'); end > 0; end = name.indexOf('/', end + 1))
    if (names.has(name.slice(0, end))) return true;
  return false;
}

/** A copy in which git takes these files and folders for unchanged. Undefined if it tracks none of them. */
export function assumingUnchanged(index: Buffer, paths: string[]): Buffer | undefined {
  if (index.length < HEADER_BYTES || index.toString('latin1', 0, 4) !== 'DIRC') return undefined;
  // Most secrets are not tracked, and this spares a large index the parsing.
  const isMentioned = (path: string): boolean => index.includes(`${path}\0`) || index.includes(`${path}/`);
  if (index.readUInt32BE(4) < 4 && paths.length < 20 && !paths.some(isMentioned)) return undefined;
  const names = new Set(paths.map((path) => Buffer.from(path).toString('latin1')));
  const places = findFlags(index, names, 20) ?? findFlags(index, names, 32) ?? [];
  if (places.length === 0) return undefined;
  const copy = Buffer.from(index);
  for (const at of places) copy[at] = (copy[at] ?? 0) | ASSUME_UNCHANGED;
  return copy;
}
