import { execFileSync } from 'node:child_process';
import { closeSync, existsSync, openSync, readdirSync, readFileSync, readSync } from 'node:fs';
import { systemErrorCode } from '../core/errors';

export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  /** 0 where the platform does not tell. */
  session: number;
  /** With the pid, this tells a process from a later one that got the same pid. */
  startedAt: number;
}

export interface ProcessTable {
  /** Live processes only: a zombie has ended. It may leave out those made before `recent`, a pid given a moment ago. */
  all(recent?: number): ProcessRow[];
  get(pid: number): ProcessRow | undefined;
  hasVariable(pid: number, name: string): boolean;
  /** It shows no sessions or variables, so a tree is only found from its group. */
  knowsOnlyGroups?: boolean;
}

const statBuffer = Buffer.allocUnsafe(1024);

function readStat(pid: number): ProcessRow | undefined {
  let text: string;
  try {
    const file = openSync(`/proc/${pid}/stat`, 'r');
    try {
      text = statBuffer.toString('latin1', 0, readSync(file, statBuffer));
    } finally {
      closeSync(file);
    }
  } catch {
    return undefined;
  }
  // The command's name, in brackets, may itself hold spaces and brackets.
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ', 20);
  if (fields[0] === 'Z' || fields[0] === 'X') return undefined;
  const field = (index: number): number => Number(fields[index]);
  return { pid, parent: field(1), group: field(2), session: field(3), startedAt: field(19) };
}

/** Linux gives out pids in rising order, until it starts again from the bottom. `loadavg` ends with the latest. */
function pidsSince(recent: number): number[] {
  const pids = readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 0);
  const latest =
    recent > 0 && existsSync('/proc/loadavg') ? Number(readFileSync('/proc/loadavg', 'latin1').split(' ')[4]) : 0;
  return latest >= recent ? pids.filter((pid) => pid >= recent || pid === process.pid) : pids;
}

export const procTable: ProcessTable = {
  all: (recent = 0) => pidsSince(recent).flatMap((pid) => readStat(pid) ?? []),
  get: readStat,
  hasVariable(pid, name) {
    try {
      return readFileSync(`/proc/${pid}/environ`).includes(`${name}=`);
    } catch {
      return false;
    }
  },
};

function ps(...selection: string[]): ProcessRow[] {
  // There, /bin/ps would be a file that anyone could have put on the drive.
  if (process.platform === 'win32') return [];
  try {
    const columns = ['pid', 'ppid', 'pgid', 'stat', 'lstart'].flatMap((column) => ['-o', `${column}=`]);
    const env = { LC_ALL: 'C', TZ: 'UTC' };
    const listing = execFileSync('/bin/ps', [...selection, ...columns], { env, encoding: 'utf8', timeout: 5000 });
    return listing.split('\n').flatMap((line) => {
      const [pid, parent, group, state, ...start] = line.trim().split(/\s+/);
      if (!state || state.startsWith('Z')) return [];
      const startedAt = Date.parse(`${start.join(' ')} UTC`);
      return { pid: Number(pid), parent: Number(parent), group: Number(group), session: 0, startedAt };
    });
  } catch {
    return [];
  }
}

let ownRow: ProcessRow | undefined;

/** For macOS and the BSDs, which have no /proc. */
export const psTable: ProcessTable = {
  all: () => ps('-A'),
  get(pid) {
    if (pid !== process.pid) return exists(pid) ? ps('-p', String(pid))[0] : undefined;
    ownRow ??= ps('-p', String(pid))[0];
    return ownRow;
  },
  hasVariable: () => false,
  knowsOnlyGroups: true,
};

export const processTable: ProcessTable = process.platform === 'linux' ? procTable : psTable;

/** Asks the kernel, for where the table cannot be read. A negative pid is a process group. */
export function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemErrorCode(error) === 'EPERM';
  }
}
