import { existsSync, mkdirSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from '../files/replace';
import { FILES, runFolder, runsFolder } from './folder';
import { HEARTBEAT_MS, thisOwner } from './owner';
import { agentsOf, FORMAT, type Run, type RunHeader } from './run';

const STOP_POLL_MS = 200;

const writeJson = (folder: string, name: string, value: unknown): void =>
  replaceFile(join(folder, name), `${JSON.stringify(value)}\n`);

function toHeader({ id, startedAt, job, state, outcome, unknown }: Run, worker: boolean): RunHeader {
  const owner = state.status === 'running' ? thisOwner(worker) : null;
  return {
    ...unknown?.header,
    format: FORMAT,
    id,
    kind: job.kind,
    status: state.status,
    cwd: job.cwd,
    startedAt,
    title: job.title,
    owner,
    agents: agentsOf(job),
    subject: job.subject,
    outcome: owner ? undefined : outcome,
  };
}

export const saveState = (run: Run, folder = runFolder(run.id)): void => writeJson(folder, FILES.state, run.state);

export const saveJob = (run: Run, folder = runFolder(run.id)): void => writeJson(folder, FILES.job, run.job);

/** The header comes last, so that a reader who finds the run finished finds its whole state. While it runs, we own it. */
export function saveRun(run: Run, { worker = false, folder = runFolder(run.id) } = {}): void {
  saveState(run, folder);
  writeJson(folder, FILES.header, toHeader(run, worker));
}

/** The run appears whole or not at all. */
export function createRun(run: Run): void {
  const draft = join(runsFolder(), `.${run.id}`);
  mkdirSync(draft, { recursive: true, mode: 0o700 });
  try {
    saveJob(run, draft);
    saveRun(run, { folder: draft });
    renameSync(draft, runFolder(run.id));
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    throw error;
  }
}

/** Shows that the run is alive, and listens for `runs stop`. Returns the function that ends both. */
export function startHeartbeat(id: string, onStop: () => void): () => void {
  const folder = runFolder(id);
  const poll = setInterval(() => existsSync(join(folder, FILES.stop)) && onStop(), STOP_POLL_MS).unref();
  const heartbeat = setInterval(() => {
    try {
      utimesSync(join(folder, FILES.header), new Date(), new Date());
    } catch {
      // The next save reports a folder that has gone.
    }
  }, HEARTBEAT_MS).unref();
  return () => {
    clearInterval(poll);
    clearInterval(heartbeat);
  };
}
