import { copyFileSync, mkdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { errorMessage, toFailure, usageError } from '../../core/errors';
import { maskMessage } from '../../core/redactor';
import { capture } from '../../process/capture';
import { environmentWith } from '../../process/environment';
import type { Executable, Probe } from '../../process/probe';
import { runProcess } from '../../process/run';
import { Scope } from '../../process/scope';
import type { Launch } from '../../process/spawn';
import { cannotStart, isStartFailure } from '../../sandbox/availability';
import type { Sandbox } from '../../sandbox/sandbox';
import { confineAgent } from '../confine';
import type { CallEvent, Ending, Reply, TransportRequest } from '../transport';
import { processEnding } from './ending';
import { EventReader } from './event-reader';
import { requireExecutable, toPlanRequest } from './plan';
import type { Plan, PlanRequest, Program } from './program';
import type { OutputReader } from './reader';
import { TextReader } from './text-reader';
import { checkVersion } from './version';
import { withoutOthersKeys } from './withheld';

type Listener = (event: CallEvent) => void;

interface Execution {
  ending: Ending;
  reader: OutputReader;
  /** It exited by itself before its first event, so nothing was paid for. */
  failedToStart: boolean;
}

const MAX_PLANS = 5;
const TRIAL_MS = 20_000;
const TEMP_HINT = 'Point TMPDIR at a writable folder with free space.';
const OUTPUT_LOST: Ending = {
  ok: false,
  code: 'provider_error',
  message: "The temporary folder is full, and the agent's output goes through a file there.",
  hint: TEMP_HINT,
};

function writeFiles(plan: Plan, scope: Scope): void {
  try {
    for (const [name, content] of Object.entries(plan.files)) scope.write(name, content);
    if (plan.stdoutToFile) scope.write('stdout', '');
  } catch (error) {
    throw usageError(
      `The call's instructions and guards cannot be written to the temporary folder: ${errorMessage(error)}`,
      TEMP_HINT,
    );
  }
}

function makeLinks({ links = {} }: Plan, { scratchDir }: Scope): void {
  for (const [name, target] of Object.entries(links)) {
    try {
      const isFile = statSync(target, { throwIfNoEntry: false })?.isDirectory() === false;
      if (!isFile) mkdirSync(target, { recursive: true, mode: 0o700 });
      // Windows lets few users link to a file.
      if (isFile && process.platform === 'win32') copyFileSync(target, join(scratchDir, name));
      else symlinkSync(target, join(scratchDir, name), 'junction');
    } catch (error) {
      throw usageError(`The agent cannot be given ${target}: ${errorMessage(error)}`, 'Make that folder writable.');
    }
  }
}

function createReader(
  { createDecoder }: Pick<Program, 'createDecoder'>,
  request: TransportRequest,
  env: NodeJS.ProcessEnv,
  onEvent: Listener,
): OutputReader {
  const report: Listener = (event) =>
    onEvent('message' in event ? { ...event, message: maskMessage(event.message, env) } : event);
  if (!createDecoder) return new TextReader(report);
  const call = {
    variant: request.agent.variant,
    resumed: request.sessionId !== null,
    access: request.access,
    allowCommands: request.allowCommands,
    cwd: request.cwd,
    env,
  };
  return new EventReader((emit) => createDecoder(emit, call), report);
}

function nextPlan(plan: Plan, { ending, reader, failedToStart }: Execution): ReturnType<NonNullable<Plan['recover']>> {
  if (failedToStart) return plan.recover?.(reader.stderr.head);
  return ending.ok || reader.partial() !== '' ? undefined : plan.fallback?.(ending.message);
}

function toReply({ ending, reader }: Execution): Reply {
  const { sessionId, model, usage } = reader;
  return { ending, partial: ending.ok && ending.answer.trim() ? '' : reader.partial(), sessionId, model, usage };
}

/** An exception in a stream's listener would crash us, and lose what has been read. */
const catchingFaults =
  (reader: OutputReader, method: 'readStdout' | 'readStderr'): OutputReader['readStdout'] =>
  (chunk, watch) => {
    try {
      reader[method](chunk, watch);
    } catch (error) {
      reader.ending = { ok: false, ...toFailure(error) };
      watch.stop('given-up');
    }
  };

/** One call of an executable. */
class ProcessCall {
  private readonly scope = new Scope();
  private readonly file: string;
  private readonly target: Executable;
  private sandbox: Sandbox | undefined;

  constructor(
    private readonly program: Program,
    private readonly request: TransportRequest,
    private readonly onEvent: Listener,
  ) {
    this.file = requireExecutable(program, request.agent);
    this.target = program.behindLauncher?.(this.file) ?? { file: this.file };
  }

  async send(): Promise<Reply> {
    try {
      const planRequest = toPlanRequest(this.request, this.scope.scratchDir, this.target);
      await this.checkVersion(planRequest);
      let plan = await this.program.plan(planRequest);
      await this.program.checkMachine?.(planRequest, this.file);
      if (this.request.sandboxed) this.sandbox = await confineAgent(this.request, this.scope, plan.needs);
      this.warn(this.sandbox?.warnings);
      for (let plans = 1; ; plans++) {
        const execution = await this.execute(plan);
        const next = plans < MAX_PLANS && !this.sandbox?.breach() ? await nextPlan(plan, execution) : undefined;
        if (!next) return toReply(execution);
        plan = next;
      }
    } finally {
      this.warn(this.sandbox?.close());
      this.scope.close();
    }
  }

  private warn(messages: string[] = []): void {
    for (const message of messages) this.onEvent({ type: 'warning', message });
  }

  /** A failure here must not cost the answer. */
  private saveLasting({ afterwards }: Plan): void {
    try {
      afterwards?.();
    } catch (error) {
      this.warn([`What ${this.request.agent.profile} saved during the call is lost: ${errorMessage(error)}`]);
    }
  }

  private async checkVersion({ agent, access, probe }: PlanRequest): Promise<void> {
    const { program, file } = this;
    if (!program.release || !probe) return;
    const warnings = await checkVersion(program.release, program.executable(agent), file, access, probe);
    if (!this.request.signal?.aborted) this.warn(warnings);
  }

  /** Starts the executable as the call does, with other arguments. */
  private trial(launch: Launch): Probe {
    return async (trialArgs) => {
      const trial = { ...launch, args: trialArgs };
      const { file, args, cwd, env } = this.sandbox?.wrap(trial) ?? trial;
      const result = await capture(file, args, { cwd, env, signal: this.request.signal, timeoutMs: TRIAL_MS });
      return { ...result, stdout: result.stdout.toString() };
    };
  }

  private async execute(plan: Plan): Promise<Execution> {
    const { target, program, request, scope, onEvent } = this;
    const { agent, cwd } = request;
    const signal = this.sandbox?.endingOnBreach(request.signal) ?? request.signal;
    const { args, stdoutToFile, dialogue } = plan;
    this.warn(plan.warnings);
    writeFiles(plan, scope);
    makeLinks(plan, scope);
    const env = environmentWith(cwd, {
      ...(await withoutOthersKeys(request)),
      ...plan.env,
      ...request.nestingEnv,
      ...target.env,
    });
    const stdin = dialogue?.input ?? plan.stdin;
    const reader = createReader(dialogue ?? program, request, env, onEvent);
    const launch = { file: target.file, args, cwd, env };
    await plan.checkOwnSandbox?.(this.trial(launch));
    const exit = await runProcess(
      {
        ...(this.sandbox?.wrap(launch) ?? launch),
        stdin,
        stdoutToFile,
        signal,
        timeoutMs: agent.timeoutMs,
        idleTimeoutMs: agent.idleTimeoutMs,
        onStdout: catchingFaults(reader, 'readStdout'),
        onStderr: catchingFaults(reader, 'readStderr'),
      },
      scope,
    );
    this.saveLasting(plan);
    const exited = exit.reason === 'exited';
    reader.end(exited && exit.exitCode === 0);
    if (this.sandbox && isStartFailure(exit.exitCode, reader.stderr.head) && !reader.stdout.head)
      throw cannotStart(reader.stderr.head);
    const breach = this.sandbox?.breach();
    if (breach) return { ending: { ok: false, ...breach }, reader, failedToStart: false };
    if (reader.ending?.ok && reader.failedCommands)
      await plan.checkOwnSandbox?.(this.trial(launch), reader.failedCommands).catch((error: unknown) => {
        reader.ending = { ok: false, ...toFailure(error) };
      });
    const ending = processEnding(agent, program, exit, reader);
    const denied = reader.denials.warning(agent.profile);
    if (denied) onEvent({ type: 'warning', message: maskMessage(denied, env) });
    if (ending.ok) {
      if (exited && exit.exitCode && ending.answer.trim()) {
        onEvent({
          type: 'warning',
          message: `${agent.profile} finished its answer, then exited with status ${exit.exitCode}.`,
        });
      }
      return { ending, reader, failedToStart: false };
    }
    const isLost = stdoutToFile && exited && !reader.ending && scope.isFull();
    return {
      ending: isLost ? OUTPUT_LOST : { ...ending, message: maskMessage(ending.message, env) },
      reader,
      failedToStart: exited && !reader.understood,
    };
  }
}

export const sendToProcess = (program: Program, request: TransportRequest, onEvent: Listener): Promise<Reply> =>
  new ProcessCall(program, request, onEvent).send();
