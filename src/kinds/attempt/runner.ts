// A seat runs commands through us: in the check's view and sandbox, on a fresh copy with its edits so far.
import { closeSync, constants, fstatSync, mkdirSync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorMessage } from '../../core/errors';
import type { Runner } from '../../core/job';
import { shellQuoted } from '../../core/text';
import { listFolder } from '../../files/folders';
import type { Changes } from '../../git/shapes';
import { removeTree } from '../../process/remove';
import type { Check } from './saved';
import type { WorkCopy } from './work-copy';

const POLL_MS = 50;
const MAX_COMMAND_BYTES = 100_000;

/** Files are the one way out of every vendor's sandbox. The seat can write the requests, and not the answers. */
const script = (requests: string, answers: string): string => `#!/bin/sh
requests=${shellQuoted(requests)} answers=${shellQuoted(answers)}
if [ $# -gt 1 ]; then echo 'Give the command as one quoted argument.' >&2; exit 2; fi
draft=$(mktemp "$requests/XXXXXXXXXX") || exit 2
answer=$answers/\${draft##*/}.ask
printf %s "$1" > "$draft" && mv "$draft" "$draft.ask" || exit 2
until [ -e "$answer" ]; do [ -d "$answers" ] || exit 2; sleep 0.1; done
sed 1d "$answer"
exit "$(sed 1q "$answer")"
`;

function takeRequest(path: string): string {
  let file: number | undefined;
  try {
    file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const stats = fstatSync(file);
    if (!stats.isFile() || stats.size > MAX_COMMAND_BYTES) throw new Error('The command is too long.');
    return readFileSync(file, 'utf8');
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

export interface OpenRunner extends Runner {
  /** Ends what is running. Afterwards the copy's record is the caller's again. */
  stop(): Promise<void>;
}

/** `run` gets an empty command for the check itself. Null where a rule could not name the script as a model types it. */
export function openRunner(
  { place, recorder }: Pick<WorkCopy, 'place' | 'recorder'>,
  run: (command: string, changes: Changes, signal: AbortSignal) => Promise<Check>,
): OpenRunner | null {
  const folder = `${place.top.replace(/[^/]*$/, '')}cli-agents-runner`;
  if (!/^[\w./+@-]+$/.test(folder)) return null;
  const [file, requests, answers] = [join(folder, 'run'), join(folder, 'requests'), join(folder, 'answers')];
  removeTree(folder);
  for (const path of [requests, answers]) mkdirSync(path, { recursive: true });
  writeFileSync(file, script(requests, answers), { mode: 0o700 });
  const stopping = new AbortController();
  const { signal } = stopping;
  const seen = new Set<string>();

  async function answer(name: string): Promise<string> {
    try {
      const command = takeRequest(join(requests, name));
      const { passed, exitCode, output } = await run(command, await recorder.changes(), signal);
      return `${passed ? 0 : exitCode || 1}\n${output}\n`;
    } catch (error) {
      return `2\nIt was not run: ${errorMessage(error)}\n`;
    }
  }

  async function serve(): Promise<void> {
    while (!signal.aborted) {
      const name = listFolder(requests).find((entry) => entry.name.endsWith('.ask') && !seen.has(entry.name))?.name;
      if (name === undefined) await sleep(POLL_MS, undefined, { signal });
      else {
        seen.add(name);
        writeFileSync(join(answers, 'draft'), await answer(name));
        renameSync(join(answers, 'draft'), join(answers, name));
      }
    }
  }

  // Once the answers' folder is gone, no script goes on waiting.
  const serving = serve()
    .finally(() => removeTree(answers))
    .catch(() => {});
  return {
    file,
    requests,
    stop() {
      stopping.abort();
      return serving;
    },
  };
}
