import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { psTable } from '../../src/process/table';
import { endTree } from '../../src/process/tree';

vi.mock('node:child_process', { spy: true });

describe.runIf(existsSync('/bin/ps'))('ps is started', () => {
  beforeEach(() => void vi.mocked(execFileSync).mockClear());

  test('once for our own process', () => {
    for (const _time of [1, 2, 3]) expect(psTable.get(process.pid)?.parent).toBe(process.ppid);
    expect(execFileSync).toHaveBeenCalledTimes(1);
  });

  test.each([
    ['true', false],
    ['sleep 20 &', true],
  ])('after `%s` only if something is left: %s', async (line, isLeft) => {
    const child = spawn('sh', ['-c', line], { detached: true });
    const closed = once(child, 'close');
    await once(child, 'exit');
    await endTree({ pid: child.pid, marker: 'NONE', notBefore: 0 }, 200, psTable);
    expect(vi.mocked(execFileSync).mock.calls.length > 0).toBe(isLeft);
    expect(psTable.all().filter(({ group }) => group === child.pid)).toEqual([]);
    await closed;
  });
});
