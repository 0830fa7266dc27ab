// Where Claude Code's sandbox cannot start, every command fails, and the turn still ends with an answer.
// Limit: under root, Claude Code 2.1.282 runs no command.
import { asArray, asObject, asString, type JsonObject } from '../../core/json';
import { oneLine } from '../../core/text';
import { startHint } from '../../process/namespaces';
import type { Ending } from '../../transports/transport';

/** A command that ran has an exit code. So has the program that should have started it. */
const RAN = /^Exit code \d+(?!\d|\s+(?:bwrap|apply-seccomp|sandbox-exec): )|^Command (?:timed out|was)/;
const NOT_TRIED = /^<tool_use_error>/;

function remedy(cause: string): string {
  if (/socket/i.test(cause))
    return 'Point TMPDIR at a folder with a short path, such as /tmp, and check that socat runs.';
  return `${startHint()} Inside our sandbox, try without --sandbox.`;
}

/** What came of the commands that one turn ran in Claude Code's own sandbox. */
export class SandboxedCommands {
  private readonly unstarted = new Map<unknown, string>();
  private hasStartedOne = false;

  note({ tool_use_id: id, is_error: failed, content }: JsonObject): void {
    const text = asString(content) ?? asString(asObject(asArray(content)[0]).text) ?? '';
    if (!failed || RAN.test(text)) this.hasStartedOne = true;
    else if (!NOT_TRIED.test(text)) this.unstarted.set(id, text);
  }

  /** A command that was denied never reached the sandbox. */
  failure(denials: unknown): Ending | undefined {
    for (const denial of asArray(denials)) this.unstarted.delete(asObject(denial).tool_use_id);
    const [cause] = this.unstarted.values();
    if (this.hasStartedOne || cause === undefined) return undefined;
    const message = `its sandbox could start no command: ${oneLine(cause, 200)}`;
    return { ok: false, code: 'sandboxed', message, hint: remedy(cause) };
  }
}
