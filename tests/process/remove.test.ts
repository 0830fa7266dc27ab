import { chmodSync, existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { removeTree } from '../../src/process/remove';

const NOBODY = 65534;

test.skipIf(process.platform === 'win32')('an ordinary user removes read-only and unlistable folders', () => {
  const isRoot = process.geteuid() === 0;
  if (isRoot) process.seteuid(NOBODY);
  try {
    const top = mkdtempSync('/tmp/remove-');
    mkdirSync(join(top, 'mod/closed/inner'), { recursive: true });
    chmodSync(join(top, 'mod/closed'), 0);
    chmodSync(join(top, 'mod'), 0o555);
    expect(() => rmSync(top, { recursive: true, force: true })).toThrow();
    removeTree(top);
    expect(existsSync(top)).toBe(false);
  } finally {
    if (isRoot) process.seteuid(0);
  }
});
