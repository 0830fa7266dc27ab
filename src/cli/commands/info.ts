import { findManifest } from '../../agents';
import type { PromptLimit } from '../../agents/manifest';
import { toTransportRequest } from '../../call/request';
import { formatDuration } from '../../core/format';
import type { Job } from '../../core/job';
import { settingOf } from '../../core/job';
import type { JsonObject } from '../../core/json';
import type { Access } from '../../core/result';
import { count, shellWord } from '../../core/text';
import type { Behaviour, PlannedCall } from '../../kinds/kind';
import { redactorFor } from '../../secrets/redactor';
import type { CallDescription } from '../../transports/transport';
import { EXIT } from '../exit-codes';
import { stdout } from '../terminal';

interface CallInfo extends CallDescription {
  seat: string;
  profile: string;
  provider: string;
  model: string | null;
  access: Access;
  sandboxed: boolean;
  timeoutSeconds: number;
  idleTimeoutSeconds: number;
  promptLimit: PromptLimit;
  /** The JSON Schema that the answer must fit. */
  schema: JsonObject | null;
}

async function inspect(job: Job, call: PlannedCall): Promise<CallInfo> {
  const { seat, access = job.access, session = null, schema = null } = call;
  const { agent } = seat;
  const { transport, promptLimit } = findManifest(agent);
  const request = toTransportRequest({ ...settingOf(job, access), agent, prompt: '', session, schema });
  return {
    seat: seat.name,
    profile: agent.profile,
    provider: agent.provider,
    model: agent.model,
    access,
    sandboxed: request.sandboxed,
    ...(await transport.describe(request)),
    timeoutSeconds: agent.timeoutMs / 1000,
    idleTimeoutSeconds: agent.idleTimeoutMs / 1000,
    promptLimit,
    schema,
  };
}

function describe(info: CallInfo, cwd: string): string {
  const limits = [
    `${formatDuration(info.timeoutSeconds * 1000)} in all (${info.timeoutSeconds} s)`,
    `${formatDuration(info.idleTimeoutSeconds * 1000)} of silence (${info.idleTimeoutSeconds} s)`,
    `${count(info.promptLimit.amount, info.promptLimit.unit)} of prompt`,
  ];
  const fields: Record<string, string[]> = {
    ...(info.url
      ? { url: [info.url] }
      : { executable: [info.executable ?? 'not on PATH'], arguments: [info.args.map(shellWord).join(' ')] }),
    environment: Object.entries(info.env).map(([name, value]) =>
      value === null ? `${name} is removed` : `${name}=${value}`,
    ),
    files: info.files,
    directory: info.url ? [] : [cwd],
    access: [info.sandboxed ? `${info.access}, inside our sandbox` : info.access],
    limits,
    schema: info.schema ? [JSON.stringify(info.schema)] : [],
    warnings: info.warnings,
  };
  const lines = Object.entries(fields).flatMap(([field, values]) =>
    values.map((value, index) => `  ${(index ? '' : field).padEnd(13)}${value}`),
  );
  return `${info.seat}\n${lines.join('\n')}\n`;
}

/** Prints the plan of each call, and makes none. */
export async function printInfo(kind: Behaviour, job: Job, json: boolean | undefined): Promise<number> {
  const calls = redactorFor(job).data(await Promise.all(kind.plannedCalls(job).map((call) => inspect(job, call))));
  if (json) stdout.json({ version: 1, kind: job.kind, cwd: job.cwd, calls });
  else stdout.text(calls.map((info) => describe(info, job.cwd)).join('\n'));
  return EXIT.ok;
}
