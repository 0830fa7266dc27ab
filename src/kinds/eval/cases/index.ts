// The cases that the options ask for: from a file, or from the history.
import { type Refusal, usageError } from '../../../core/errors';
import { parseInteger } from '../../../core/numbers';
import { parseSince } from '../../../core/since';
import { count } from '../../../core/text';
import type { ReadContext } from '../../../files/read';
import type { Git } from '../../../git/git';
import { commitNamed, isShallow } from '../../../git/history';
import { type CommandLine, exclusive } from '../../shared/preparation';
import { readNamed } from '../../shared/prompt';
import type { EvalOptions } from '../options';
import type { Case, Further } from '../saved';
import { parseCases, resolveCases } from './file';
import { mineCases } from './mine';

const DEFAULT_SINCE = '2y';
const DEFAULT_LIMIT = 20;
const UNSHALLOW = 'Run `git fetch --unshallow`, or set `fetch-depth: 0` on actions/checkout.';

type Choice = Pick<EvalOptions, 'cases' | 'since' | 'limit'>;

export function noCases({ cases, since = DEFAULT_SINCE }: Choice): Refusal {
  if (cases !== undefined) return usageError(`${cases} holds no case.`, 'Add one, or leave out --cases.');
  return usageError(
    `The history has no case within --since ${since}: no fix names a faulty commit, or can be traced to one.`,
    'Look further back, as with --since 10y, or write cases yourself for --cases.',
  );
}

/** `most` is the number past which the cases are refused. `further` is missing if the source has no more. */
export async function findCases(
  git: Git,
  options: Choice,
  { line, context, most = Infinity }: { line: CommandLine; context: ReadContext; most?: number },
): Promise<{ cases: Case[]; further?: Further }> {
  exclusive({ '--cases': options.cases, '--since': options.since });
  const limit = options.limit === undefined ? undefined : parseInteger('--limit', options.limit, 1);
  const tooMany = (): Refusal => usageError(`One run takes at most ${most} cases.`, 'Choose fewer with --limit.');
  if (options.cases !== undefined) {
    const name = options.cases === '-' ? 'stdin' : options.cases;
    const written = parseCases(await readNamed(line, options.cases, 'The file of cases', context), name);
    if (Math.min(written.length, limit ?? Infinity) > most) throw tooMany();
    const cases = await resolveCases(git, written.slice(0, most), name);
    const rest = cases.splice(limit ?? Infinity);
    return { cases, ...(rest.length > 0 && { further: { cases: rest } }) };
  }
  const search = {
    since: parseSince('--since', options.since ?? DEFAULT_SINCE),
    limit: Math.min(limit ?? DEFAULT_LIMIT, most + 1),
    say: line.isQuiet ? undefined : context.notice,
  };
  const head = await commitNamed(git, 'HEAD');
  if (!head) return { cases: [] };
  const { cases, unread } = await mineCases(git, { ...search, head });
  if (cases.length > most) throw tooMany();
  const sayIncomplete = (cause: string, remedy: string): void => {
    if (cases.length === 0) throw usageError(`${cause}, and no case was found in what it has.`, remedy);
    context.warn(`${cause}, so cases may be missing. ${remedy}`);
  };
  if (cases.length < search.limit && (await isShallow(git))) sayIncomplete('This clone is shallow', UNSHALLOW);
  if (unread.length > 0)
    sayIncomplete(
      `git could not trace ${count(unread.length, 'commit')} in this clone, such as ${unread[0]?.id.slice(0, 10)}`,
      'If it is a partial clone, clone again without --filter.',
    );
  return { cases, ...(cases.length === search.limit && { further: { head, since: search.since.getTime() } }) };
}
