// Answers a host's events. For one request of the user's, the host is sent back at most twice, and no tree is reviewed
// twice in a row.

import { type Failure, toFailure, usageError } from '../core/errors';
import { asString, type JsonObject } from '../core/json';
import { count, oneLine, withoutControls } from '../core/text';
import { isAtOrInside, realPathIfThere, repositoryTop } from '../files/folders';
import { resolvePath } from '../files/paths';
import { listTracked } from '../git/diff';
import { type Git, openRepository } from '../git/git';
import { branchesLeft, withoutOwnWork } from '../git/others-work';
import { nestedEditedSince, type TreeSnapshot, TreeSnapshots } from '../git/snapshot';
import type { Trees } from '../kinds/review/api';
import { isCodeLine } from '../secrets/code';
import type { HookHost } from './hosts';
import type { HookOptions } from './options';
import {
  forgetRequest,
  forgetSession,
  forgetSessions,
  type HostRequest,
  noteStop,
  readRequest,
  saveRequest,
  sessionFolder,
} from './request';
import type { Outcome } from './review-patch';
import { secretsOfHook } from './secrets';

const MAX_TIMES_SENT_BACK = 2;
const MAX_NAMED = 3;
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

const someOf = (names: string[]): string =>
  names.slice(0, MAX_NAMED).join(', ') + (names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '');

function topOf(event: JsonObject): string | undefined {
  const top = repositoryTop(asString(event.cwd) ?? process.cwd());
  return top && realPathIfThere(top);
}

/** Returns false outside a repository. */
async function noteRequest({ host, event, folder, signal }: Occasion, options: HookOptions): Promise<boolean> {
  const id = host.requestField && asString(event[host.requestField]);
  const prompt = asString(event.prompt) ?? '';
  const earlier = readRequest(folder);
  if (earlier && host.background?.isReport(prompt)) {
    saveRequest(folder, { ...earlier, id, stopped: undefined });
    return true;
  }
  if ((earlier?.sent && prompt.includes(earlier.sent.tag)) || (id && id === earlier?.id)) return true;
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
  saveRequest(folder, { id, root: git.directory, before, timesSentBack: 0 });
  return true;
}

function account({ result, blocking, milder, leftOut, hasFiles }: Outcome): string {
  const omitted = leftOut.length > 0 ? `Not reviewed: ${someOf(leftOut)}.` : '';
  if (!hasFiles && blocking.length + milder === 0) return omitted || 'The change has nothing to review.';
  const review = result.status === 'ok' ? 'The review' : 'The review is incomplete. It';
  const verdict = blocking.length > 0 ? `sent back ${count(blocking.length, 'finding')}` : 'found nothing to send back';
  return `${review} ${verdict}${milder > 0 ? `, and has ${count(milder, 'finding')} below the threshold` : ''}. ${omitted}`;
}

async function judge(
  trees: Trees,
  now: TreeSnapshot,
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
  const told = tell(`${account(outcome)} ${seeRun(run)}`);
  if (blocking.length === 0) {
    // What has passed is not paid for again when background work reports.
    const before = result.status === 'ok' ? now : request.before;
    saveRequest(folder, { ...request, before, base: trees.base, sent: undefined });
    return told;
  }
  const { tag, text } = (await import('./send-back')).sendBack(blocking);
  saveRequest(folder, { ...request, timesSentBack: request.timesSentBack + 1, sent: { tag, run } });
  return { decision: 'block', reason: text, ...told };
}

/** A snapshot may hold an encrypted file's plain text, whose lines would show if the file were seen as renamed. */
async function withoutConcealedSources(snapshots: TreeSnapshots, from: string, to: string): Promise<string> {
  const changed = await listTracked(snapshots.git, { from, to: { kind: 'tree', id: to } });
  const sources = changed
    .filter(({ path, oldPath }) => path !== oldPath)
    .map((each) => ({ ...each, path: each.oldPath }));
  const concealed = await (await import('../kinds/review/api')).concealedAmong(snapshots.git, sources);
  if (concealed.size === 0) return from;
  return withoutConcealedSources(snapshots, await snapshots.without(from, [...concealed.keys()]), to);
}

async function reviewWork(
  snapshots: TreeSnapshots,
  now: TreeSnapshot,
  request: HostRequest,
  options: HookOptions,
  occasion: Occasion,
): Promise<HookReply> {
  const { git } = snapshots;
  const { before, base = before.commit, sent } = request;
  if (now.tree === before.tree) return {};
  const see = seeRun(sent?.run);
  if (now.tree === request.reviewed)
    return sent ? tell(`Nothing has changed since the review, so its findings stand. ${see}`) : {};
  const from = await withoutOwnWork(git, before, now);
  if (from === now.tree) return {};
  if (request.timesSentBack >= MAX_TIMES_SENT_BACK)
    return tell(`Findings were sent back twice, which is the limit. The latest edits were not reviewed. ${see}`);
  const trees = {
    git,
    from: await withoutConcealedSources(snapshots, from, now.tree),
    to: now.tree,
    base,
    description: `what ${occasion.host.name} changed`,
  };
  const reviewed = { ...request, reviewed: now.tree };
  saveRequest(occasion.folder, reviewed);
  return judge(trees, now, reviewed, options, occasion);
}

/** The places where work was done that the working tree does not show. */
async function outOfSight(
  git: Git,
  before: TreeSnapshot,
  now: TreeSnapshot,
  { event, signal }: Occasion,
): Promise<string[]> {
  const [nested, branches] = await Promise.all([
    nestedEditedSince(git, before, signal),
    branchesLeft(git, before, now),
  ]);
  const top = topOf(event);
  return [
    ...nested,
    ...branches.map((name) => `the branch ${name}`),
    ...(top && !isAtOrInside(git.directory, top) ? [top] : []),
  ];
}

async function beforeStop(occasion: Occasion, options: HookOptions): Promise<HookReply> {
  const { host, event, folder, signal } = occasion;
  const request = readRequest(folder);
  if (!request) {
    if (!(await noteRequest(occasion, options))) return {};
    noteStop(folder, true);
    return tell('The hook did not see this request begin, so it cannot tell what changed. Nothing was reviewed.');
  }
  let stopped: HostRequest['stopped'] = true;
  try {
    const repository = await openRepository(request.root, signal);
    const snapshots = new TreeSnapshots(repository, folder);
    const now = await snapshots.take(await secretsOfHook(options, repository.directory), isCodeLine);
    if (host.background?.isRunning(event)) stopped = now;
    const places = await outOfSight(repository, request.before, now, occasion);
    const reply = await reviewWork(snapshots, now, request, options, occasion);
    if (reply.decision) stopped = now;
    if (places.length === 0) return reply;
    const { systemMessage } = tell(`Work in ${someOf(places)} was not reviewed.`);
    return { ...reply, systemMessage: [reply.systemMessage, systemMessage].filter(Boolean).join('\n') };
  } finally {
    if (!signal.aborted) noteStop(folder, stopped);
  }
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
    if (event.hook_event_name === host.events.end) forgetSession(occasion.folder);
    if (isRequest) await noteRequest(occasion, options);
    return {};
  } catch (error) {
    const failure = toFailure(error);
    return isRequest
      ? tell(`This request will not be reviewed. ${failure.message} ${failure.hint}`)
      : notReviewed(failure);
  }
}
