// Answers a host's events. For one request of the user's, the host is sent back at most twice for its change, and
// no tree is reviewed twice in a row.

import { toFailure, usageError } from '../core/errors';
import { asString, type JsonObject } from '../core/json';
import { isAtOrInside } from '../files/folders';
import { listTracked } from '../git/diff';
import { type Git, openRepository } from '../git/git';
import { branchesLeft, withoutOwnWork } from '../git/others-work';
import { nestedEditedSince, type TreeSnapshot, TreeSnapshots } from '../git/snapshot';
import { isCodeLine } from '../secrets/code';
import type { HookHost } from './hosts';
import { noteRequest, topOf } from './note-request';
import type { HookOptions } from './options';
import { beforeApproval } from './plan';
import { alsoTelling, type HookReply, notReviewed, seeRun, someOf, tell } from './reply';
import {
  forgetSession,
  type HostRequest,
  MAX_TIMES_SENT_BACK,
  noteStop,
  type Occasion,
  readRequest,
  saveRequest,
  sessionFolder,
} from './request';
import { secretsOfHook } from './secrets';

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
  const verdict = await (await import('./judge')).judge(trees, reviewed, options, occasion.signal);
  if (verdict.sent) {
    saveRequest(occasion.folder, { ...reviewed, timesSentBack: request.timesSentBack + 1, sent: verdict.sent });
  } else if (verdict.status) {
    // What has passed is not paid for again when background work reports.
    saveRequest(occasion.folder, {
      ...reviewed,
      before: verdict.status === 'ok' ? now : before,
      base,
      sent: undefined,
    });
  }
  return verdict.reply;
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
    return places.length === 0 ? reply : alsoTelling(reply, tell(`Work in ${someOf(places)} was not reviewed.`));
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
  let ofPlan: HookReply = {};
  try {
    const session = asString(event.session_id);
    if (!session) throw usageError(`${host.name} sent the hook no session.`, `Update ${host.name} and cli-agents.`);
    const occasion = { host, event, signal, folder: sessionFolder(host.name, session) };
    const isStop = event.hook_event_name === host.events.stop;
    const { tool } = host.plans;
    const mayHavePlan = tool ? event.hook_event_name === tool.event && event.tool_name === tool.name : isStop;
    if (options.plans && mayHavePlan) ofPlan = await beforeApproval(occasion, options);
    if (isStop && !ofPlan.decision) return alsoTelling(await beforeStop(occasion, options), ofPlan);
    if (event.hook_event_name === host.events.end) forgetSession(occasion.folder);
    if (isRequest) await noteRequest(occasion, options);
    return ofPlan;
  } catch (error) {
    const failure = toFailure(error);
    return isRequest
      ? tell(`This request will not be reviewed. ${failure.message} ${failure.hint}`)
      : alsoTelling(notReviewed(failure), ofPlan);
  }
}
