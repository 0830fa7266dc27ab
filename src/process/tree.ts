// Limit: on macOS a process escapes by dropping its group and parent, and on Windows by outliving the agent.
import { execFile } from 'node:child_process';
import { nowMs } from '../core/clock';
import { systemProgram } from './environment';
import { exists, type ProcessRow, type ProcessTable, processTable } from './table';

export const GRACE_MS = 3000;
const KILL_WAIT_MS = 1000;
const POLL_MS = 20;
/** Too short for a machine to go through all of its pids. */
const RECENT_MS = 250;

/** A process that we started in a session of its own, with a marker in its environment. */
export interface TreeRoot {
  pid: number;
  marker: string;
  /** No process older than this is looked at. */
  notBefore: number;
  /** By `nowMs`, just before it was started. */
  launchedAt?: number;
}

let graceSkipped = false;

/** From now on, whatever is being ended is killed at once. */
export function skipGrace(): void {
  graceSkipped = true;
}

const UNSEEN = { parent: 0, group: 0, session: 0, startedAt: 0 };

const processKey = (row: ProcessRow): string => `${row.pid}@${row.startedAt}`;

/** `known` remembers members between looks, since one is harder to find once its parent has ended. */
function findMembers(root: TreeRoot, known: Set<string>, table: ProcessTable): ProcessRow[] {
  // Reading such a table starts a program, and with nothing to start from it could show no member.
  if (table.knowsOnlyGroups && !exists(-root.pid) && ![...known].some((key) => exists(Number.parseInt(key, 10))))
    return [];
  const isRecent = root.launchedAt !== undefined && nowMs() - root.launchedAt < RECENT_MS;
  const rows = table.all(isRecent ? root.pid : undefined);
  // We are in any table that can be read. Without one, the process group is all that can be found.
  if (rows.length === 0) return exists(-root.pid) && root.pid > 1 ? [{ ...UNSEEN, pid: -root.pid }] : [];
  const candidates = rows.filter((row) => row.startedAt >= root.notBefore && row.pid !== process.pid);
  const members = new Set(
    candidates.filter(
      (row) =>
        known.has(processKey(row)) ||
        row.group === root.pid ||
        row.session === root.pid ||
        table.hasVariable(row.pid, root.marker),
    ),
  );
  // A set's iterator also visits what is added on the way.
  for (const member of members) {
    known.add(processKey(member));
    for (const row of candidates) if (row.parent === member.pid || row.session === member.pid) members.add(row);
  }
  return [...members];
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It ended in the meantime, or became another user's.
  }
}

function taskkill(pid: number): Promise<void> {
  const executable = systemProgram('taskkill.exe');
  return new Promise((done) =>
    execFile(executable, ['/pid', String(pid), '/T', '/F'], { windowsHide: true }, () => done()),
  );
}

/** SIGTERM to every member, a grace that ends when they have, then SIGKILL. */
export async function endTree(root: TreeRoot, graceMs: number, table = processTable): Promise<void> {
  if (process.platform === 'win32') return taskkill(root.pid);
  const known = new Set<string>();
  const asked = new Set<string>();
  const killAt = nowMs() + graceMs;
  for (let members = findMembers(root, known, table); members.length > 0; members = findMembers(root, known, table)) {
    const now = nowMs();
    if (now > killAt + KILL_WAIT_MS) return;
    for (const member of members) {
      if (graceSkipped || now >= killAt) send(member.pid, 'SIGKILL');
      else if (!asked.has(processKey(member))) send(member.pid, 'SIGTERM');
      asked.add(processKey(member));
    }
    await new Promise((wake) => setTimeout(wake, POLL_MS));
  }
}
