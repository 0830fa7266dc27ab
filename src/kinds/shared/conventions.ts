import { existsSync, realpathSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { loadsItself } from '../../call/conventions';
import { withinBytes } from '../../core/bounded';
import { errorMessage } from '../../core/errors';
import type { Conventions, Job, Setting } from '../../core/job';
import { NO_CONVENTIONS } from '../../core/job';
import { foldersUp, isInside, repositoryTop } from '../../files/folders';
import { readTextFile } from '../../files/read';
import { SECRET_FILE, SecretFiles } from '../../secrets/files';
import type { Preparation } from './preparation';

const MAX_BYTES = 32 * 1024;
/** Of each list, the first that a folder has. */
const NAMES = [['AGENTS.override.md', 'AGENTS.md'], ['CLAUDE.md'], ['GEMINI.md']];

/** From the top of the repository down. */
function findFiles(top: string, cwd: string): string[] {
  return foldersUp(cwd)
    .filter((folder) => folder === top || isInside(top, folder))
    .reverse()
    .flatMap((folder) =>
      NAMES.flatMap((names) => names.map((name) => join(folder, name)).find((path) => existsSync(path)) ?? []),
    );
}

/** A link must not carry a secret to the models. */
function objection(path: string, top: string, cwd: string, hide: string[]): string | undefined {
  const real = realpathSync.native(path);
  if (!isInside(top, real)) return 'it links out of the repository';
  if (!statSync(real).isFile()) return 'it is no file';
  const target = relative(top, real).replaceAll(sep, '/');
  if (real !== path && (!/\.(md|mdc|txt)$|rules$/i.test(target) || /(^|\/)\.git\//.test(target)))
    return 'it links to something that is no document';
  const secrecy = new SecretFiles(hide, [cwd]).why(path);
  return secrecy ? `it is ${secrecy === SECRET_FILE ? 'a ' : ''}${secrecy}` : undefined;
}

/** The project's instruction files, each text once. */
export async function readConventions(
  { cwd, access, hide = [], seats }: Setting & Pick<Job, 'seats'>,
  isWanted: boolean,
  context: Preparation['context'],
): Promise<Conventions> {
  const top = repositoryTop(cwd) ?? cwd;
  const byText = new Map<string, string[]>();
  for (const path of findFiles(top, cwd)) {
    const name = relative(top, path);
    const loader = seats.find(({ agent }) => loadsItself(agent, access, name));
    const loadsAnyway = loader ? ` ${loader.agent.provider} loads it by itself, whatever we pass.` : '';
    if (!isWanted) {
      if (loader) context.warn(`--no-conventions does not reach ${name}:${loadsAnyway}`);
      continue;
    }
    try {
      const cause = objection(path, top, cwd, hide);
      if (cause) throw new Error(`${cause}.`);
      const text = context.redactor
        .content(await readTextFile(path, 'The file', context))
        .replace(/\r\n?/g, '\n')
        .trim();
      if (text !== '') byText.set(text, [...(byText.get(text) ?? []), name]);
    } catch (error) {
      context.warn(`The conventions in ${name} are left out: ${errorMessage(error)}${loadsAnyway}`);
    }
  }
  if (byText.size === 0) return NO_CONVENTIONS;
  const whole = [...byText].map(([text, paths]) => ({ paths, path: paths.join(', '), text }));
  const bounded = withinBytes(whole, MAX_BYTES, context.warn);
  const files = whole.map(({ paths }, index) => ({ paths, text: bounded[index]?.text ?? '' }));
  const { tag } = (await import('../../core/fence')).fence(files.map(({ text }) => ({ label: '', text })));
  return { tag, files };
}
