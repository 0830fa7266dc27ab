import { oneLine } from '../../../core/text';
import type { ReviewSpec } from '../saved';

export interface ReviewedCommit {
  branch: string | undefined;
  /** Shortened. */
  commit: string | undefined;
  /** The change has edits on top of that commit. */
  hasEdits: boolean;
  subject: string | undefined;
}

/** Where in the history a reviewed change ends, as far as that was saved. */
export function reviewedCommit({ origin, version, pullRequest, messages }: ReviewSpec): ReviewedCommit {
  const commit = version.kind === 'commit' ? version.id : (origin?.tip ?? pullRequest?.head);
  const message = messages?.at(-1);
  return {
    branch: origin?.branch?.replace(/^refs\/(heads|remotes)\//, ''),
    commit: commit?.slice(0, 10),
    hasEdits: version.kind === 'working-tree' || version.kind === 'index',
    subject: message && oneLine(message.split('\n', 1)[0] ?? '', 200),
  };
}
