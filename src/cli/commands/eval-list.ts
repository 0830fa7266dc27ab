import { usageError } from '../../core/errors';
import { flagName } from '../../core/options';
import { Redactor } from '../../core/redactor';
import { openRepository } from '../../git/git';
import { findCases, noCases } from '../../kinds/eval/cases';
import { withSubjects } from '../../kinds/eval/cases/subjects';
import type { EvalOptions } from '../../kinds/eval/options';
import { resolveDirectory } from '../../kinds/shared/preparation';
import { EXIT } from '../exit-codes';
import type { LineOptions } from '../options';
import { stdinReader } from '../stdin';
import { printTable } from '../table';
import { printNote, printWarning, stderr, stdout } from '../terminal';

/** The options about agents are let pass, so that `--list` can be added to any command line. */
export async function listCases(flags: EvalOptions & LineOptions): Promise<number> {
  const stray = (['output', 'detach', 'info'] as const).find((name) => flags[name] !== undefined);
  if (stray)
    throw usageError(`--list cannot be combined with ${flagName(stray)}.`, 'To save the cases, use --json > FILE.');
  const controller = new AbortController();
  const git = await openRepository(resolveDirectory(flags.cwd), controller.signal);
  const line = { readStdin: stdinReader(controller), isQuiet: flags.quiet };
  const context = { warn: printWarning, notice: (message: string) => stderr.text(`${message}\n`) };
  const cases = new Redactor().data(await withSubjects(git, (await findCases(git, flags, { line, context })).cases));
  if (flags.json) stdout.json({ version: 1, cases });
  if (cases.length === 0) {
    const { message, hint } = noCases(flags);
    printNote(`${message} ${hint}`);
  } else if (!flags.json)
    await printTable(
      ['COMMIT', 'ROLE', 'SUBJECT'],
      cases.flatMap(({ commit, subject, bugs }) => [
        [commit.slice(0, 10), 'cause', subject],
        ...bugs.map(({ fix, source, summary }) => [`  ${fix.slice(0, 10)}`, `fix (${source})`, summary]),
      ]),
    );
  return EXIT.ok;
}
