// Claude Code's sandbox leaves a denied file present and unreadable. Yarn 1 stops at such a file, and no option of its
// own keeps it from looking. So Node is made to read those as empty, as they are in our sandbox.
import { join } from 'node:path';
import { shellQuoted } from '../../core/text';

const FILE = 'empty-settings.cjs';

const PRELOAD = String.raw`const fs = require('fs');
function isDenied(path) {
  if (typeof path !== 'string' || !/\/\.(npmrc|yarnrc(\.yml)?)$/.test(path)) return false;
  try {
    fs.closeSync(fs.openSync(path, 'r'));
    return false;
  } catch (error) {
    return error.code === 'EACCES' || error.code === 'EPERM';
  }
}
if (/yarn[^/]*$|\/yarn\//.test(process.argv[1]))
  for (const name of ['readFile', 'readFileSync']) {
    const read = fs[name];
    fs[name] = (path, ...rest) => read(isDenied(path) ? '/dev/null' : path, ...rest);
  }
`;

/** The file to write, and the shell line that loads it into every later Node. */
export const emptySettings = (scratchDir: string): { files: Record<string, string>; line: string } => ({
  files: { [FILE]: PRELOAD },
  line: `export NODE_OPTIONS="$NODE_OPTIONS "${shellQuoted(`--require ${JSON.stringify(join(scratchDir, FILE))}`)}`,
});
