// What Linux and macOS each do in a way of their own.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { shellQuoted } from '../../src/core/text';

const isLinux = process.platform === 'linux';

/** A shell line that runs this one on a pseudo-terminal. Apple's `script` takes a pipe as its input, but no socket. */
export const inTerminal = (line: string): string =>
  isLinux
    ? `script -qec ${shellQuoted(line)} /dev/null`
    : `script -q /dev/null /bin/sh -c ${shellQuoted(line)} < <(cat 2>/dev/null)`;

/** Shell words that start the program after them in a session of its own, and do not wait for it. */
export const IN_OWN_SESSION = `node -e 'child_process.spawn(process.argv[1], process.argv.slice(2), { detached: true, stdio: "ignore" }).unref()' --`;

/** A shell line that edits files in place. */
export const editing = (expression: string, ...files: string[]): string =>
  `sed -i.old ${expression} ${files.join(' ')} && rm ${files.map((file) => `${file}.old`).join(' ')}`;

/** The processes whose environment holds this text. */
export function processesWith(text: string): number[] {
  if (!isLinux)
    return execFileSync('/bin/ps', ['-AEww', '-o', 'pid=,command='], { encoding: 'utf8', maxBuffer: 2 ** 28 })
      .split('\n')
      .flatMap((line) => (line.includes(text) ? Number.parseInt(line, 10) : []));
  return readdirSync('/proc').flatMap((pid) => {
    try {
      return readFileSync(`/proc/${pid}/environ`).includes(text) ? Number(pid) : [];
    } catch {
      return [];
    }
  });
}
