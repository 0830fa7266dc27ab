// What keeps `--apply` from applying a patch that has passed.
import type { Failure } from '../../core/errors';
import { oneLine } from '../../core/text';
import { branchNamed, isAncestor } from '../../git/history';
import { unreadIn } from './look';
import type { FixRun } from './saved';

export function unreadFiles({ state: { secondLook, work, winner } }: FixRun): string[] {
  const changes = work?.find(({ seat }) => seat === winner)?.finished?.changes;
  return secondLook && changes ? unreadIn(secondLook, changes) : [];
}

async function otherBranch({ job }: FixRun): Promise<string | undefined> {
  const git = { directory: job.start.root };
  const reviewed = (job.subject ?? job.reviewed.job.review.origin)?.branch ?? null;
  const now = await branchNamed(git, 'HEAD');
  const { commit } = job.start;
  if (now === reviewed && (now !== null || commit === null || (await isAncestor(git, commit, 'HEAD'))))
    return undefined;
  return `it was reviewed on ${reviewed ?? 'another commit'}, and ${now ?? 'a detached HEAD'} is checked out now`;
}

export async function objectionToApplying(run: FixRun): Promise<Failure | null> {
  const unread = unreadFiles(run);
  const cause =
    unread.length > 0 ? `no reviewer could read ${oneLine(unread.join(', '), 300)}` : await otherBranch(run);
  if (!cause) return null;
  return {
    code: 'conflict',
    message: `The patch was not applied, since ${cause}.`,
    hint: `Read it with \`cli-agents runs diff ${run.id}\`. Where you want it, \`cli-agents runs apply ${run.id}\` applies it.`,
  };
}
