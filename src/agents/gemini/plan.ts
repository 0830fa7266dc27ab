import { join } from 'node:path';
import { Refusal, usageError } from '../../core/errors';
import { oneLine, paragraphs } from '../../core/text';
import type { Plan, PlanRequest } from '../../transports/process/program';
import { without } from '../guards/common';
import { readText } from '../guards/files';
import { NO_GUARD, option, privateTemp, sessionUuid } from '../shared/arguments';
import { tooOld } from '../shared/install';
import { guardGemini } from './guard';
import { RELEASE } from './release';
import { sessionFiles, sessionWithImages } from './sessions';
import { geminiHome } from './settings';
import { SIGN_IN_HINT } from './sign-in';
import { planTelemetry } from './telemetry';

/** Gemini CLI matches each of these against file names, and rewrites the prompt if it finds one. */
const FILE_MENTION = /(?<!\\)@\S/;

const ESCAPE_NOTE =
  'A backslash was put before each at sign in this message, only to get it past the command line. ' +
  'Read the text without those backslashes, and leave them out when you quote it.';

/** Saves the turn that the policy would cost. */
const EDIT_NOTE = 'Give the edit tools absolute paths.';

/** The instructions come first, which also keeps a leading slash from running a command. */
function buildText({ instructions, prompt, access }: PlanRequest): string {
  const text = paragraphs(instructions, access === 'workspace-write' && EDIT_NOTE, prompt);
  // Every one, so that the model can tell our backslashes from the text's own.
  if (FILE_MENTION.test(text)) return paragraphs(ESCAPE_NOTE, text.replaceAll('@', '\\@'));
  return text.startsWith('/') ? `\n${text}` : text;
}

/** Gemini CLI splits the list at commas. */
function includeArgs(folder: string): string[] {
  if (!folder.includes(',')) return option('--include-directories', folder);
  throw usageError(`gemini cannot read ${folder}, because the path has a comma.`, 'Use a folder without one.');
}

function planSession(request: PlanRequest): Pick<Plan, 'args' | 'files'> {
  const session = sessionUuid(request);
  const { images = [], cwd, scratchDir } = request;
  const [record] = session === null || images.length === 0 ? [] : sessionFiles(geminiHome(request.env), cwd, session);
  // Without a record, --resume fails in the usual way.
  if (images.length === 0 || (session !== null && !record)) return { args: option('--resume', session), files: {} };
  return {
    args: option('--session-file', join(scratchDir, 'session.jsonl')),
    files: { 'session.jsonl': sessionWithImages(images, record && readText(record)) },
  };
}

/** The cause comes first, and a stack and the error's fields push it out of the last lines. */
function explainFailedStart(stderr: string): undefined {
  const ineligible = /IneligibleTierError.*/.exec(stderr)?.[0];
  if (ineligible)
    throw new Refusal('auth', `gemini does not serve this account: ${oneLine(ineligible, 300)}`, SIGN_IN_HINT);
  const unknown = /^Unknown arguments?: ([\w-]+)|^\s*Argument: ([\w-]+), Given/m.exec(stderr);
  if (unknown) throw tooOld('gemini', `--${unknown[1] ?? unknown[2]} as we use it`, RELEASE);
  return undefined;
}

export async function planGemini(request: PlanRequest): Promise<Plan> {
  const { agent, access } = request;
  const session = planSession(request);
  // After an API error, Gemini CLI leaves the prompt in its temporary folder for anyone to read.
  const temp = privateTemp(request);
  const telemetry = planTelemetry(request.env, temp.path);
  const env = {
    ...without(request.env, ['GEMINI_CLI_IN_SHELL', 'GEMINI_CLI_NESTED_SESSION']),
    ...temp.env,
    ...telemetry.env,
    // One process starts faster, and ends its own children on SIGTERM.
    GEMINI_CLI_NO_RELAUNCH: 'true',
  };

  const guard = access === 'inherit' ? NO_GUARD : await guardGemini(request, env);
  return {
    args: [
      '-o',
      'stream-json',
      '--skip-trust',
      ...guard.args,
      ...(request.addDirs ?? []).flatMap(includeArgs),
      ...option('--model', agent.model),
      ...session.args,
    ],
    env: { ...env, ...guard.env },
    stdin: buildText(request),
    files: { ...temp.files, ...session.files, ...guard.files },
    warnings: [
      ...guard.warnings,
      ...telemetry.warnings,
      ...(agent.effort ? ['gemini has no reasoning effort to set.'] : []),
    ],
    links: guard.links,
    afterwards: guard.afterwards,
    stdoutToFile: true,
    recover: explainFailedStart,
  };
}
