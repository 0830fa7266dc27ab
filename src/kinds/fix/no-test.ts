// A runner that finds no test to run has not seen one fail.
import { stripVTControlCharacters } from 'node:util';
import type { Check } from '../attempt/saved';

const NOTHING_TO_RUN = [
  /^ERROR: (file or directory )?not found: /m, // pytest
  /^=* ?(no tests ran|\d+ deselected)(, \d+ warnings?)? in \d/m,
  /^\S*python[\d.]*: can't open file /m,
  /^(Error: )?No test(s| files) found/m, // Jest, Mocha, Playwright and Vitest
  /^Could not find '.*'$/m, // node --test
  /^(npm (error|ERR!)| ?ERR_PNPM_NO_SCRIPT) +Missing script: /m,
  /^error: no (test|example|bin) target named /m, // Cargo
  /^g?make: \*\*\* No rule to make target [`'][^']*'\. /m,
  /^(\S*\/)?(ba|da)?sh: (line )?\d+: cd: /m,
  /^(\S*\/)?(ba|da)?sh: (0: cannot open \S+|[^\s:]+): No such file/m,
  /^ {2}requireStack: \[\]$/m, // node, without the file to run
  /^(\S*node: bad option|\S*pytest: error: unrecognized arguments): /m,
  // Prose whose first word is a program, as in "test that it throws".
  /^(\S*\/)?(ba|da)?sh: (line )?\d+: test: .*(unexpected operator|too many arguments|binary operator expected)$/m,
  /^(go \w+: unknown command$|Unknown command: "\w+"$|error: no such (sub)?command: )/m,
];

/** pytest also misses a test whose file it cannot import, and that is a failure. */
const BROKEN = /^_+ ERROR collecting /m;

export function foundNoTest({ passed, output }: Check): boolean {
  const text = stripVTControlCharacters(output).trimEnd();
  const end = text.split(/\r?\n/).slice(-15).join('\n');
  return !passed && !BROKEN.test(text) && NOTHING_TO_RUN.some((pattern) => pattern.test(end));
}
