// Our messages are written for the command line, and a host's model has only the tools.

import { FOOTPRINTS } from '../agents';
import type { Host } from '../agents/manifest';
import type { Failure } from '../core/errors';
import type { OptionTable } from '../core/options';
import { flagName } from '../core/options';
import type { BaseResult } from '../core/result';

/** A flag with its placeholder. What stands in backticks or quotes is a command, or somebody's words. */
const FLAG = /`[^`]*`|"[^"]*"|(?<![\w-])(--[a-z][a-z-]*)(?![\w=-])(?: [A-Z]+\b)?/g;
const HINT_BY_COMMAND = new Map([
  ['runs wait', 'Wait for it with the wait tool and that id.'],
  ['runs list', 'The runs tool shows the saved runs.'],
  ['findings show', 'The findings tool lists them.'],
]);
const NO_ARGUMENT = 'No argument of this tool changes that, so tell the user.';
const UNREACHABLE = /connect|network|certificate|proxy|fetch failed|sending request|no reply/i;
const NETWORK_VARIABLES = ['HTTPS_PROXY', 'NO_PROXY', 'NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE'];

function argumentsByFlag(table: OptionTable): Map<string, string> {
  const offered = Object.keys(table).filter((name) => table[name]?.tool !== undefined);
  const byFlag = new Map(offered.map((name) => [flagName(name), name]));
  return offered.includes('run') ? byFlag.set('--continue', 'run') : byFlag;
}

export function withArgumentNames(text: string, table: OptionTable): string {
  const names = argumentsByFlag(table);
  return text.replace(FLAG, (found, flag: string | undefined) => {
    const name = flag && names.get(flag);
    return name ? `the ${name} argument` : found;
  });
}

const namesFlag = (text: string): boolean => [...text.matchAll(FLAG)].some(([, flag]) => flag);

/** Leaves out each remedy that needs a flag which the tool lacks. */
function toolHint(hint: string, table: OptionTable): string {
  const sentences = withArgumentNames(hint, table)
    .split(/(?<=\.) (?=[A-Z`])/)
    .map((sentence) =>
      sentence
        .replace(/\.$/, '')
        .split(', or ')
        .filter((remedy) => !namesFlag(remedy))
        .join(', or '),
    )
    .filter(Boolean);
  return (
    sentences
      .map((sentence) => `${sentence.charAt(0).toUpperCase()}${sentence.slice(1)}${sentence.endsWith('?') ? '' : '.'}`)
      .join(' ') || NO_ARGUMENT
  );
}

export const inToolTerms = ({ command = '', ...failure }: Failure, table: OptionTable): Failure => ({
  ...failure,
  message: withArgumentNames(failure.message, table),
  hint: HINT_BY_COMMAND.get(command) ?? toolHint(failure.hint, table),
});

function wantedVariables({ code, message, variable }: Failure, provider: string): string[] {
  if (code === 'not_installed') return ['PATH'];
  if (variable) return [variable];
  if (code === 'auth') return FOOTPRINTS[provider]?.keyVariables ?? [];
  return UNREACHABLE.test(message) ? NETWORK_VARIABLES : [];
}

/** A user who is signed in at their terminal is not helped by being told to sign in. */
export function environmentHint({ error, calls }: BaseResult, host: Host | undefined): string | undefined {
  const failures = calls.length > 0 ? calls : [{ error, provider: '' }];
  const wanted = failures.flatMap((call) => (call.error ? wantedVariables(call.error, call.provider) : []));
  const names = [...new Set(wanted)].filter((name) => name === 'PATH' || process.env[name] === undefined);
  if (!host || names.length === 0) return undefined;
  return `This host keeps environment variables from its MCP servers. If it works in the user's terminal, pass on those that they have set: ${host.passVariables(names)}.`;
}
