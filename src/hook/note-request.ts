// Tells a new request from more of the last one, and remembers where it began.
import { cutToBytes } from '../core/bounded';
import { asString, type JsonObject } from '../core/json';
import { realPathIfThere, repositoryTop } from '../files/folders';
import { openRepository } from '../git/git';
import { TreeSnapshots } from '../git/snapshot';
import { isCodeLine } from '../secrets/code';
import type { HookOptions } from './options';
import { forgetRequest, forgetSession, forgetSessions, type Occasion, readRequest, saveRequest } from './request';
import { secretsOfHook, withKeysMasked } from './secrets';

/** The user's request waits for this. */
const SNAPSHOT_LIMIT_MS = 30_000;
const MAX_MESSAGE_BYTES = 8 * 1024;
const MAX_LATER_MESSAGES = 3;

export function topOf(event: JsonObject): string | undefined {
  const top = repositoryTop(asString(event.cwd) ?? process.cwd());
  return top && realPathIfThere(top);
}

/** Of many messages, the first is kept, which sets the task, and the latest. */
async function withMessage(
  { host, event }: Occasion,
  options: HookOptions,
  root: string,
  earlier: string[] = [],
): Promise<string[] | undefined> {
  if (!options.withRequest) return undefined;
  const prompt = asString(event.prompt) ?? '';
  const typed = host.background?.isReport(prompt) ? '' : (host.typed?.(prompt) ?? prompt).trim();
  const message = cutToBytes(await withKeysMasked(typed, options, root), MAX_MESSAGE_BYTES);
  if (!message || message === earlier.at(-1)) return earlier;
  const all = [...earlier, message];
  return [...all.slice(0, 1), ...all.slice(1).slice(-MAX_LATER_MESSAGES)];
}

/** Returns false outside a repository. */
export async function noteRequest(occasion: Occasion, options: HookOptions): Promise<boolean> {
  const { host, event, folder, signal } = occasion;
  const id = host.requestField && asString(event[host.requestField]);
  const prompt = asString(event.prompt) ?? '';
  const earlier = readRequest(folder);
  if (earlier && host.background?.isReport(prompt)) {
    saveRequest(folder, { ...earlier, id, stopped: undefined });
    return true;
  }
  if ([earlier?.sent, earlier?.plan?.sent].some((sent) => sent && prompt.includes(sent.tag))) return true;
  if (id && id === earlier?.id) {
    const words = await withMessage(occasion, options, earlier.root, earlier.words);
    if (words) saveRequest(folder, { ...earlier, words });
    return true;
  }
  const top = topOf(event);
  const last = earlier?.root === top ? earlier : undefined;
  if (!last) forgetSession(folder);
  if (top) forgetRequest(folder);
  forgetSessions();
  if (!top) return false;
  const git = await openRepository(top, AbortSignal.any([signal, AbortSignal.timeout(SNAPSHOT_LIMIT_MS)]));
  // What an interrupted request or work in the background has written since goes into this request's review.
  const unfinished = last?.stopped === true ? undefined : (last?.stopped ?? last?.before);
  const before =
    unfinished ?? (await new TreeSnapshots(git, folder).take(await secretsOfHook(options, git.directory), isCodeLine));
  // The answer to a plan, such as "Implement it", says little without the request that led to the plan.
  const goesOn = unfinished || (last?.plansSentBack !== undefined && !last.reviewed);
  const words = await withMessage(occasion, options, git.directory, goesOn ? last?.words : undefined);
  saveRequest(folder, { id, root: git.directory, before, timesSentBack: 0, plan: last?.plan, words });
  return true;
}
