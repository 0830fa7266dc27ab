// Answers a host's events. For one request of the user's, the host is sent back at most twice, and no tree is reviewed
// twice in a row.

import { type Failure, toFailure, usageError } from '../core/errors';
import { asString, type JsonObject } from '../core/json';
import { count, oneLine, withoutControls } from '../core/text';
import { repositoryTop } from '../files/folders';
import { resolvePath } from '../files/paths';
import { openRepository } from '../git/git';
import { TreeSnapshots } from '../git/snapshot';
import type { Trees } from '../kinds/review/api';
import type { HookHost } from './hosts';
import type { HookOptions } from './options';
import { type HostRequest, readRequest, saveRequest, sessionFolder, startAfresh } from './request';

const MAX_TIMES_SENT_BACK = 2;
const MAX_PATCH_BYTES = 64 * 2 ** 20;
/** The user's request waits for this. */
const SNAPSHOT_LIMIT_MS = 30_000;

/** All three hosts read these fields. `reason` goes to the model, and `systemMessage` to the user. */
export interface HookReply {
  decision?: 'block';
  reason?: string;
  systemMessage?: string;
}

interface Occasion {
  host: HookHost;
  event: JsonObject;
  folder: string;
  signal: AbortSignal;
}

const tell = (text: string): HookReply => ({ systemMessage: `cli-agents: ${oneLine(withoutControls(text), 1000)}` });

export const notReviewed = ({ message, hint }: Pick<Failure, 'message' | 'hint'>): HookReply =>
  tell(`The change was not reviewed. ${message} ${hint ?? ''}`);

const seeRun = (id: string | null | undefined): string => (id ? `See \`cli-agents runs show ${id}\`.` : '');

/** Returns false outside a repository. */
async function noteRequest({ host, event, folder, signal }: Occasion): Promise<boolean> {
  const id = host.requestField && asString(event[host.requestField]);
  const earlier = readRequest(folder);
  const isOurOwnPrompt = earlier?.sent && asString(event.prompt)?.includes(earlier.sent.tag);
  if (isOurOwnPrompt || (id && id === earlier?.id)) return true;
  startAfresh(folder);
  const cwd = asString(event.cwd) ?? process.cwd();
  if (!repositoryTop(cwd)) return false;
  const git = await openRepository(cwd, AbortSignal.any([signal, AbortSignal.timeout(SNAPSHOT_LIMIT_MS)]));
  const before = await new TreeSnapshots(git, folder).take();
  saveRequest(folder, { id, root: git.directory, before, timesSentBack: 0 });
  return true;
}

async function judge(
  trees: Trees,
  request: HostRequest,
  options: HookOptions,
  { folder, signal }: Occasion,
): Promise<HookReply> {
  const { reviewPatch, timeLimitMs } = await import('./review-patch');
  const deadline = AbortSignal.timeout(timeLimitMs(options));
  const outcome = await reviewPatch(trees, {
    ...options,
    ...(options.baseline && { baseline: resolvePath(options.baseline, request.root) }),
    ...(request.sent?.run && { run: request.sent.run }),
    cwd: request.root,
    signal: AbortSignal.any([signal, deadline]),
  }).catch((error: unknown) => {
    if (!deadline.aborted) throw error;
  });
  if (!outcome || (deadline.aborted && outcome.result.status !== 'ok'))
    return notReviewed({ message: 'The review ran out of time.', hint: 'Install the hook with a longer --timeout.' });
  const { result, blocking, saved } = outcome;
  const run = (saved && result.id) || undefined;
  if (result.status !== 'ok' && result.status !== 'partial')
    return notReviewed(result.error ?? { message: 'The review failed.', hint: seeRun(run) });
  const review = result.status === 'ok' ? 'The review' : 'The review is incomplete. It';
  if (blocking.length === 0) {
    saveRequest(folder, { ...request, sent: undefined });
    return tell(`${review} found nothing to send back. ${seeRun(run)}`);
  }
  const { tag, text } = (await import('./send-back')).sendBack(blocking);
  saveRequest(folder, { ...request, timesSentBack: request.timesSentBack + 1, sent: { tag, run } });
  return {
    decision: 'block',
    reason: text,
    ...tell(`${review} sent back ${count(blocking.length, 'finding')}. ${seeRun(run)}`),
  };
}

async function beforeStop(occasion: Occasion, options: HookOptions): Promise<HookReply> {
  const { folder, signal } = occasion;
  const request = readRequest(folder);
  if (!request) {
    if (!(await noteRequest(occasion))) return {};
    return tell('The hook did not see this request begin, so it cannot tell what changed. Nothing was reviewed.');
  }
  const snapshots = new TreeSnapshots(await openRepository(request.root, signal), folder);
  const now = await snapshots.take();
  if (now.tree === request.before.tree) return {};
  const see = seeRun(request.sent?.run);
  if (now.tree === request.reviewed)
    return request.sent ? tell(`Nothing has changed since the review, so its findings stand. ${see}`) : {};
  if (request.timesSentBack >= MAX_TIMES_SENT_BACK)
    return tell(`Findings were sent back twice, which is the limit. The latest edits were not reviewed. ${see}`);
  const patch = await snapshots.patch(request.before, now, MAX_PATCH_BYTES);
  // New empty files and changes of mode have no lines to review.
  if (!patch.includes('\n@@ ')) return {};
  const { tree: from, commit: base } = request.before;
  const trees = { git: snapshots.git, from, to: now.tree, base, description: `what ${occasion.host.name} changed` };
  const reviewed = { ...request, reviewed: now.tree };
  saveRequest(folder, reviewed);
  return judge(trees, reviewed, options, occasion);
}

/** Never rejects, and holds the host only for findings. */
export async function answerEvent(
  host: HookHost,
  event: JsonObject,
  options: HookOptions,
  signal: AbortSignal,
): Promise<HookReply> {
  const isRequest = event.hook_event_name === host.events.request;
  try {
    const session = asString(event.session_id);
    if (!session) throw usageError(`${host.name} sent the hook no session.`, `Update ${host.name} and cli-agents.`);
    const occasion = { host, event, signal, folder: sessionFolder(host.name, session) };
    if (event.hook_event_name === host.events.stop) return await beforeStop(occasion, options);
    if (isRequest) await noteRequest(occasion);
    return {};
  } catch (error) {
    const failure = toFailure(error);
    return isRequest
      ? tell(`This request will not be reviewed. ${failure.message} ${failure.hint}`)
      : notReviewed(failure);
  }
}
