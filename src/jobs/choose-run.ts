import { Refusal, usageError } from '../core/errors';
import { realPathIfThere, repositoryTop } from '../files/folders';
import { describeRun } from '../runs/describe';
import { listHeaders, resolveId } from '../runs/header';
import { sameProjectAs } from '../runs/place';
import type { RunHeader } from '../runs/run';
import { makesPatches } from './kinds';
import { openRun } from './open';

export interface RunChoice {
  /** `live` falls back on a run that has ended, which may have happened a moment ago. */
  wanted?: 'latest' | 'live' | 'patch';
  /** Is told which run was taken, unless the user named it. */
  say(message: string): void;
  cwd?: string;
}

async function hasPatch({ id }: RunHeader): Promise<boolean> {
  // What is wrong with a damaged run is said when it is opened; passing over it would show an older patch instead.
  const { kind, run } = await openRun(id);
  try {
    return kind.patches?.of(run, undefined) !== undefined;
  } catch (error) {
    // Any other refusal is about the choice between its patches.
    return !(error instanceof Refusal && error.code === 'empty_answer');
  }
}

async function firstWithPatch(runs: RunHeader[]): Promise<RunHeader> {
  for (const run of runs) if (makesPatches(run) && (await hasPatch(run))) return run;
  throw usageError('No saved run has a patch.', '`cli-agents attempt` or `fix` makes one.');
}

const isLive = ({ status }: RunHeader): boolean => status === 'running';

/** The id of the run that was named, or else of the one that the user would mean. This repository's go first. */
export async function chooseRun(
  given: string | undefined,
  { wanted = 'latest', say, cwd = '.' }: RunChoice,
): Promise<string> {
  if (given !== undefined) return resolveId(given);
  const all = listHeaders();
  const isHere = sameProjectAs(cwd);
  const here = all.filter(isHere);
  let run = here[0] ?? all[0];
  if (wanted === 'patch') run = await firstWithPatch([...here, ...all.filter((each) => !isHere(each))]);
  else if (wanted === 'live') {
    // A script in a repository must not get the exit code of another's run because its own was quick.
    const own = repositoryTop(realPathIfThere(cwd) ?? cwd) ? here[0] : undefined;
    run = here.find(isLive) ?? own ?? all.find((each) => isLive(each) || isHere(each)) ?? run;
  }
  if (!run) throw usageError('There are no saved runs.', '`cli-agents ask` or `review` makes one.');
  say(`Taking ${describeRun(run)}`);
  if (!isHere(run)) say(`It is not from here, but from ${run.cwd}.`);
  const otherLive = wanted === 'live' ? all.find((each) => each !== run && isLive(each)) : undefined;
  if (otherLive) say(`Still running${isLive(run) ? ' too' : ' elsewhere'}: ${describeRun(otherLive)}`);
  return run.id;
}
