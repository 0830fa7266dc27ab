import { chooseRun } from '../../jobs/choose-run';
import { applyPatch, openPatch } from '../../jobs/patches';
import { EXIT } from '../exit-codes';
import { paged } from '../screen';
import { printNote, printWarning, stdout } from '../terminal';

interface PatchFlags {
  seat?: string;
  json?: boolean;
}

export async function diff(given: string | undefined, { seat }: PatchFlags): Promise<number> {
  const id = given ?? (await chooseRun(given, { wanted: 'patch', say: printNote }));
  const { changes, warnings } = await openPatch(id, seat);
  for (const warning of warnings) printWarning(warning);
  const patch = Buffer.from(changes.base64, 'base64');
  if (stdout.isTerminal) await paged(() => stdout.text(patch.toString()));
  else stdout.write(patch);
  return EXIT.ok;
}

export async function apply(id: string, { seat, json }: PatchFlags): Promise<number> {
  const patch = await openPatch(id, seat);
  await applyPatch(patch);
  const { warnings, root } = patch;
  const files = patch.changes.files.map(({ path }) => path);
  for (const warning of warnings) printWarning(warning);
  if (json) stdout.json({ version: 1, status: 'ok', id: patch.id, seat: patch.seat, root, files, warnings });
  else stdout.text(`Applied the patch of ${patch.seat} in ${root}:\n${files.map((path) => `  ${path}\n`).join('')}`);
  return EXIT.ok;
}
