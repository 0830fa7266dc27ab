import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import skill from '../../../skills/cli-agents/SKILL.md';
import { VENDORS } from '../../agents';
import { sha256 } from '../../core/digest';
import { errorMessage } from '../../core/errors';
import { writeOutput } from '../../files/output-file';
import { resolvePath } from '../../files/paths';
import { EXIT } from '../exit-codes';
import { printFailure, printWarning, stdout } from '../terminal';

const readIfThere = (path: string): string | undefined => (existsSync(path) ? readFileSync(path, 'utf8') : undefined);

/** A digest beside the copy tells an earlier release's text, which is replaced, from the user's, which is kept. */
async function installInto(folder: string): Promise<void> {
  const [path, digestPath] = [join(folder, 'SKILL.md'), join(folder, '.installed')];
  const present = readIfThere(path);
  if (present !== undefined && present !== skill && sha256(present) !== readIfThere(digestPath)) {
    printWarning(`${path} was edited, so it was kept. Delete it and install again to get the current one.`);
    return;
  }
  if (present !== skill) await writeOutput(path, skill);
  await writeOutput(digestPath, sha256(skill));
  stdout.text(`${present === skill ? 'Up to date' : 'Installed'}: ${path}\n`);
}

export function printSkill(): number {
  stdout.write(skill);
  return EXIT.ok;
}

export async function installSkill(): Promise<number> {
  let exitCode: number = EXIT.ok;
  for (const skills of new Set(VENDORS.map(({ vendor }) => resolvePath(vendor.skillsFolder(process.env))))) {
    try {
      await installInto(join(skills, 'cli-agents'));
    } catch (error) {
      printFailure({
        code: 'usage',
        message: `The skill cannot be installed in ${skills}: ${errorMessage(error)}`,
        hint: 'Make that folder writable.',
      });
      exitCode = EXIT.failed;
    }
  }
  return exitCode;
}
