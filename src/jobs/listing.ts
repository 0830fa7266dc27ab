import { toSummary } from '../runs/header';
import { projectFinder } from '../runs/place';
import { agentsOf, type RunHeader, type RunSummary } from '../runs/run';
import { outcomeOf } from './outcome';
import type { FoundRun } from './search';

export interface ListedRun extends RunSummary {
  /** The top of its repository, or its folder where there is none. */
  repository: string;
  /** The profile of each seat. Null where that is not known, as `outcome` is. */
  agents: string[] | null;
  outcome: string | null;
  match?: string;
}

/** Reading a whole run costs many times what its header does. */
const MAX_OPENED = 50;

/** Earlier releases put neither in the header. */
async function fromWholeRun(id: string): Promise<Pick<RunHeader, 'agents' | 'outcome'>> {
  try {
    const { kind, run } = await (await import('./open')).openRun(id);
    return { agents: agentsOf(run.job), outcome: outcomeOf(kind, run) };
  } catch {
    // It is listed all the same, and `runs show` says what is wrong with it.
    return {};
  }
}

export async function toListing(found: FoundRun[]): Promise<ListedRun[]> {
  const projectOf = projectFinder();
  const listed: ListedRun[] = [];
  let opened = 0;
  for (const { header, match } of found) {
    const { agents = null, outcome = null } =
      header.agents || opened++ >= MAX_OPENED ? header : await fromWholeRun(header.id);
    // Object.assign, because a spread would take several times as long.
    listed.push(Object.assign(toSummary(header), { repository: projectOf(header.cwd), agents, outcome, match }));
  }
  return listed;
}
