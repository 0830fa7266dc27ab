import { errorMessage, usageError } from '../../core/errors';
import { describeDirectory } from '../../files/paths';
import { replaceFile } from '../../files/replace';
import { chooseRun } from '../../jobs/choose-run';
import { type OpenedRun, openToShow } from '../../jobs/open';
import { pageOf } from '../../jobs/page';
import { pagePath } from '../../runs/page-file';
import { browsers, snapOf, startBrowser } from '../browser';
import { EXIT } from '../exit-codes';
import { printNote, printWarning, stdout } from '../terminal';
import { describeCall } from '../view/words';

const render = (opened: OpenedRun): Promise<string> =>
  pageOf(opened, (call) => describeCall(call, opened.kind), { warn: printWarning });

export async function printPage(opened: OpenedRun): Promise<number> {
  stdout.write(await render(opened));
  return EXIT.ok;
}

/** The path is printed in any case, since it is the file to send. */
export async function open(given: string | undefined): Promise<number> {
  const id = await chooseRun(given, { say: printNote });
  const opened = await openToShow(id, { warn: printWarning });
  const page = await render(opened);
  await opened.kind.noteShown?.(opened.run, describeDirectory());
  const save = (snap?: string): string => {
    try {
      replaceFile(pagePath(id, snap), page);
      return pagePath(id, snap);
    } catch (error) {
      throw usageError(
        `The page could not be written: ${errorMessage(error)}`,
        `\`cli-agents runs show ${id} --format html\` prints it.`,
      );
    }
  };
  for (const browser of browsers()) {
    const path = save(await snapOf(browser));
    if (!(await startBrowser(browser, path))) continue;
    stdout.text(`${path}\n`);
    return EXIT.ok;
  }
  const path = save();
  printNote('No browser could be started. Open this file in one, or name one in BROWSER.');
  stdout.text(`${path}\n`);
  return EXIT.ok;
}
