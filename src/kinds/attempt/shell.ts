import { join, relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { FOOTPRINTS } from '../../agents/index';
import { withUserPaths } from '../../call/user-paths';
import { Refusal } from '../../core/errors';
import { formatDuration } from '../../core/format';
import type { CopyPlace, RunContext } from '../../core/job';
import { withoutControls } from '../../core/text';
import { WITHOUT_REPOSITORY } from '../../git/policy';
import type { Changes } from '../../git/shapes';
import { type EnvChanges, environmentWith, systemProgram } from '../../process/environment';
import { runProcess } from '../../process/run';
import { Scope } from '../../process/scope';
import type { Launch } from '../../process/spawn';
import { openSandbox, type Sandbox } from '../../sandbox/sandbox';
import { hasMounts, type View, withFullRights } from '../../sandbox/view';
import { redactorAfterCommand } from '../../secrets/redactor';
import { isComplaint } from './complaints';
import { clearOldBuilds } from './old-builds';
import type { AttemptJob, Check } from './saved';

const KEPT_CHARACTERS = 12_000;
const KEPT_COMPLAINTS = { lines: 20, characters: 300 };

export interface ShellOrder {
  command: string;
  copy: CopyPlace;
  env?: EnvChanges;
  /** With one, a model's or the repository's code runs in the sandbox. The user's own keeps their rights, and only sees the view. */
  view?: View;
  isUntrusted?: boolean;
  /** Folders beside the copy that it may change for good. */
  writable?: string[];
  /** Only a set-up does, unless the user opens it for the check. */
  keepsNetwork?: boolean;
  /** Given for a check, which then runs without the builds that they outdate. Null is the untouched code. */
  changes?: Changes | null;
}

/** The end of the output says most: test runners sum up there. Of the rest, what the system refused is kept. */
function collector(): { push(chunk: Buffer): void; text(): string } {
  let kept = Buffer.alloc(0);
  let isCut = false;
  let openLine = '';
  const complaints = new Set<string>();
  return {
    push(chunk) {
      const lines = complaints.size < KEPT_COMPLAINTS.lines ? `${openLine}${chunk}`.split('\n') : [];
      openLine = lines.pop()?.slice(0, KEPT_COMPLAINTS.characters) ?? '';
      for (const line of lines)
        if (line.length < KEPT_COMPLAINTS.characters && complaints.size < KEPT_COMPLAINTS.lines && isComplaint(line))
          complaints.add(line);
      isCut ||= kept.length + chunk.length > KEPT_CHARACTERS;
      kept = Buffer.concat([kept, chunk]).subarray(-KEPT_CHARACTERS);
    },
    text() {
      if (!isCut) return kept.toString();
      // The first line may have lost its start, which could be that of a key.
      const end = kept.toString().replace(/^.{0,500}\n?/, '');
      return [...[...complaints].filter((line) => !end.includes(line)), '[…]', end].join('\n');
    },
  };
}

function launchOf({ command, copy, env, view }: ShellOrder, scope: Scope): Launch {
  const cwd = view && hasMounts() ? join(view.checkout, relative(copy.top, copy.cwd)) : copy.cwd;
  const place = { cwd, env: environmentWith(cwd, { ...env, ...WITHOUT_REPOSITORY, [copy.marker]: '1' }) };
  if (process.platform !== 'win32') return { file: '/bin/sh', args: ['-c', command], ...place };
  return {
    file: systemProgram('cmd.exe'),
    args: ['/d', '/c', scope.write('command.cmd', `@${command}\r\n`)],
    ...place,
  };
}

/** Runs the set-up or the check in a copy. Whatever it leaves running is ended with it. */
export async function runInCopy(order: ShellOrder, job: AttemptJob, context: RunContext): Promise<Check> {
  if (order.changes === undefined) return runAsItIs(order, job, context);
  const { oldBuilds, ...cleared } = await clearOldBuilds(order, job.start, context.signal);
  const check = await runAsItIs({ ...order, ...cleared }, job, context);
  return oldBuilds.length > 0 ? { ...check, oldBuilds } : check;
}

async function runAsItIs(order: ShellOrder, job: AttemptJob, context: RunContext): Promise<Check> {
  const { copy, view } = order;
  const scope = new Scope();
  let sandbox: Sandbox | undefined;
  try {
    const launch = launchOf(order, scope);
    for (const name of order.isUntrusted ? (job.withheld ?? []) : []) delete launch.env[name];
    const workspace = { cwd: copy.top, env: process.env, footprints: FOOTPRINTS };
    if (view && order.isUntrusted)
      sandbox = await openSandbox(
        {
          ...workspace,
          writes: true,
          hide: job.hide ?? [],
          projects: [copy.origin],
          needs: { writable: order.writable },
          view,
          offline: !order.keepsNetwork && !job.allowNetwork,
        },
        scope,
      );
    const wrapped = sandbox?.wrap(launch) ?? (view ? withFullRights(view, launch, scope) : launch);
    const output = collector();
    const limits = {
      timeoutMs: job.checkTimeoutMs,
      idleTimeoutMs: job.checkTimeoutMs,
      signal: sandbox?.endingOnBreach(context.signal) ?? context.signal,
    };
    const { reason, exitCode, detail } = await runProcess(
      { ...wrapped, ...limits, stdin: '', onStdout: output.push, onStderr: output.push },
      scope,
    );
    context.signal.throwIfAborted();
    const breach = sandbox?.breach();
    if (breach) throw new Refusal(breach.code, breach.message, breach.hint);
    const isLate = reason === 'deadline' || reason === 'idle';
    const ending = isLate
      ? `[stopped after ${formatDuration(job.checkTimeoutMs)}; --check-timeout sets that limit]`
      : `[${exitCode === null ? (detail ?? 'ended by a signal') : `exit ${exitCode}`}]`;
    const text = withoutControls(stripVTControlCharacters(output.text())).trimEnd();
    return {
      passed: exitCode === 0 && !isLate,
      ...(exitCode !== null && !isLate && { exitCode }),
      output: redactorAfterCommand(job, copy.top).content(withUserPaths(`${text}\n${ending}`.trimStart(), copy)),
    };
  } finally {
    for (const warning of [...(sandbox?.warnings ?? []), ...(sandbox?.close() ?? [])]) context.warn(warning);
    scope.close();
  }
}
