// Reads a pull request through GitHub's own command, with two calls that every version of it has.
import { type Refusal, usageError } from '../../../core/errors';
import { asObject, asString, type JsonObject } from '../../../core/json';
import type { Redactor } from '../../../core/redactor';
import { oneLine, paragraphs, shellQuoted, withoutControls } from '../../../core/text';
import { remoteUrls } from '../../../git/git';
import { type Capture, capture } from '../../../process/capture';
import { findExecutable } from '../../../process/which';

export interface GhContext {
  cwd: string;
  signal: AbortSignal;
  redactor: Redactor;
  /** Counts only where it is below our own limit. */
  timeoutMs?: number;
}

export interface PullRequest {
  /** Its title and description. */
  text: string;
  /** The ids of its newest commit and of its base, where `gh` tells them. */
  head?: string;
  base?: string;
  baseBranch?: string;
  /** The remote of the repository that `gh` read it from, or else that repository's address. */
  remote: string;
}

const TIMEOUT_MS = 30_000;
const SIGNED_OUT_EXIT = 4;
/** An older `gh` refuses a field that it does not know, as 2.23 does `baseRefOid`. */
const FIELD_LISTS = [
  'title,body,url,baseRefName,headRefOid,baseRefOid',
  'title,body,url,baseRefName,headRefOid',
  'title,body,url',
];
const AS_IT_IS = '--allow-escape-sequences';
const TOO_LARGE = /HTTP 406|too_large|diff exceeded|taking too long to generate/i;
const WITHOUT_GH = 'Or fetch the branch, and review it with --base REF --head REF.';

async function gh(args: string[], { cwd, signal, timeoutMs = TIMEOUT_MS }: GhContext): Promise<Capture> {
  // Either of these two would put colours into the output, and the first a pager too.
  const { GH_FORCE_TTY, CLICOLOR_FORCE, ...inherited } = process.env;
  const env = { ...inherited, GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1' };
  if (!findExecutable('gh', env))
    throw usageError(
      "--pr needs gh, GitHub's command, which is not on PATH.",
      `Install it from https://cli.github.com and run \`gh auth login\`. ${WITHOUT_GH}`,
    );
  return capture('gh', args, { cwd, env, signal, timeoutMs: Math.min(timeoutMs, TIMEOUT_MS) });
}

export const fetchCommand = (number: number, { remote }: PullRequest): string =>
  `git fetch ${/^[\w./:@-]+$/.test(remote) ? remote : shellQuoted(remote)} pull/${number}/head`;

function refusal(number: number, { exitCode, stderr }: Capture, { redactor }: GhContext): Refusal {
  const cause = oneLine(withoutControls(redactor.text(stderr)), 300) || `exit code ${exitCode}`;
  const failed = (remedy: string): Refusal => usageError(`gh cannot read pull request #${number}: ${cause}`, remedy);
  if (exitCode === null) return failed(`Check the network, and that \`gh pr view ${number}\` answers. ${WITHOUT_GH}`);
  if (/git remotes|not a git repository|set-default/i.test(stderr))
    return failed('Run this in a clone of the repository, or set GH_REPO to OWNER/NAME.');
  if (exitCode === SIGNED_OUT_EXIT || /gh auth login|HTTP 401/.test(stderr))
    return failed('Sign in with `gh auth login`, or set GH_TOKEN.');
  if (/resolve to a PullRequest|no pull requests? found|HTTP 404/i.test(stderr))
    return failed('Check the number with `gh pr list`.');
  return failed(`Check that \`gh pr view ${number}\` works here. ${WITHOUT_GH}`);
}

function fieldsIn(stdout: Buffer): JsonObject {
  try {
    return asObject(JSON.parse(stdout.toString()));
  } catch {
    return {};
  }
}

const commitId = (value: unknown): string | undefined => asString(value)?.match(/^[0-9a-f]{40,64}$/)?.[0];

const ownerAndName = (url: string): string | undefined =>
  /([^/:]+\/[^/]+?)(?:\.git)?\/?$/.exec(url)?.[1]?.toLowerCase();

/** In a fork's clone, gh reads from `upstream`. The host is not compared, since ssh may know it by another name. */
async function remoteFor(url: string | undefined, { cwd, signal }: GhContext): Promise<string> {
  if (!url) return 'origin';
  const remotes = await remoteUrls({ directory: cwd, signal });
  return remotes.find((remote) => ownerAndName(remote.url) === ownerAndName(url))?.name ?? url;
}

export async function viewPullRequest(number: number, context: GhContext, tries = 0): Promise<PullRequest> {
  const reply = await gh(['pr', 'view', String(number), '--json', FIELD_LISTS[tries] ?? ''], context);
  if (reply.exitCode !== 0) {
    if (/unknown JSON field/i.test(reply.stderr) && tries + 1 < FIELD_LISTS.length)
      return viewPullRequest(number, context, tries + 1);
    throw refusal(number, reply, context);
  }
  const { title, body, url, headRefOid, baseRefOid, baseRefName } = fieldsIn(reply.stdout);
  if (typeof title !== 'string')
    throw usageError(
      `gh did not describe pull request #${number} in JSON.`,
      `Check what \`gh pr view ${number} --json title\` prints.`,
    );
  return {
    text: paragraphs(title, asString(body)).replaceAll('\r\n', '\n'),
    head: commitId(headRefOid),
    base: commitId(baseRefOid),
    baseBranch: asString(baseRefName),
    remote: await remoteFor(asString(url)?.replace(/\/pull\/\d+$/, ''), context),
  };
}

export async function pullRequestDiff(number: number, request: PullRequest, context: GhContext): Promise<Buffer> {
  const args = ['pr', 'diff', String(number)];
  const first = await gh(args, context);
  // A new gh holds back a diff with a terminal escape in it, and names an option that an old one would refuse.
  const reply = first.stderr.includes(AS_IT_IS) ? await gh([...args, AS_IT_IS], context) : first;
  if (reply.overflowed || (reply.exitCode !== 0 && TOO_LARGE.test(reply.stderr)))
    throw usageError(
      `The diff of pull request #${number} is too large to get through gh.`,
      `Run \`${fetchCommand(number, request)}\` and fetch its base. Then review it with --base REF --head ID.`,
    );
  if (reply.exitCode !== 0) throw refusal(number, reply, context);
  return reply.stdout;
}
