import { oncePer } from '../core/once';
import { toSummary } from '../runs/header';
import { projectFinder } from '../runs/place';
import { agentsOf, type RunHeader, type RunSummary } from '../runs/run';
import { redactorFor } from '../secrets/redactor';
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

/** Earlier releases put neither agents nor outcome in the header, and left keys in its title. */
async function fromWholeRun(id: string): Promise<Partial<Pick<RunHeader, 'agents' | 'outcome' | 'title'>>> {
  try {
    const { kind, run } = await (await import('./open')).openRun(id);
    const title = redactorFor(run.job).shortened(run.job.title);
    return { agents: agentsOf(run.job), outcome: outcomeOf(kind, run), title };
  } catch {
    // It is listed all the same, and `runs show` says what is wrong with it.
    return {};
  }
}

export async function toListing(found: FoundRun[]): Promise<ListedRun[]> {
  const projectOf = projectFinder();
  const redactorIn = oncePer((cwd: string) => redactorFor({ cwd }));
  const listed: ListedRun[] = [];
  let opened = 0;
  for (const { header, match } of found) {
    const known = header.agents || opened++ >= MAX_OPENED ? header : await fromWholeRun(header.id);
    const { agents = null, outcome = null, title: saved = header.title } = known;
    const title = header.agents ? saved : redactorIn(header.cwd).shortened(saved);
    // Object.assign, because a spread would take several times as long.
    listed.push(Object.assign(toSummary(header), { title, repository: projectOf(header.cwd), agents, outcome, match }));
  }
  return listed;
}
