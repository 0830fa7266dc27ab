// The redactor of a job, which also knows the passwords and keys in the project's own `.env` files.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'dotenv';
import type { Agent } from '../core/agent';
import { type Setting, userDirectory } from '../core/job';
import { type NamedSecret, Redactor } from '../core/redactor';
import { SECRECY, SETTING_NAME, secrecyOf } from '../core/secrets';
import { listFolder } from '../files/folders';
import { readOpening } from '../files/opening';
import { SecretFiles } from './files';
import { isEnvName, isTemplateName } from './names';
import { mainCheckout } from './places';
import { forgetRecent, recently } from './recent';

const MAX_BYTES = 256 * 1024;

const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/@]+)@/;

/** A plain word such as `postgres` also stands in code and prose, where its mask would hide nothing and garble much. */
const isDistinct = (value: string): boolean =>
  !/^\$\{?\w+\}?$|^\$\(/.test(value) &&
  (value.length >= 14 || (value.length >= 6 && /[a-z]/i.test(value) && /[^a-z]/.test(value.slice(1))));

/** The parser takes quadratic time over a run of blank lines. */
export const parseEnv = (text: string): Record<string, string> => parse(text.replace(/([\n\r\u2028\u2029])\s+/g, '$1'));

function readEnv(path: string): Record<string, string> {
  // PowerShell's `>` writes UTF-16, which is ASCII with a NUL after each character.
  return parseEnv((readOpening(path, MAX_BYTES) ?? '').replace(/^[\ufeff\ufffd]+|\0/g, ''));
}

function secretsIn(path: string): NamedSecret[] {
  const templates = listFolder(dirname(path)).filter(({ name }) => isEnvName(name) && isTemplateName(name));
  const published = new Set(templates.flatMap(({ name }) => Object.values(readEnv(join(dirname(path), name)))));
  return Object.entries(readEnv(path)).flatMap(([name, text]) => {
    if (published.has(text)) return [];
    const isKey = secrecyOf(name, text) === SECRECY.secret && !SETTING_NAME.test(name);
    const values = [isKey ? text.trim() : '', URL_PASSWORD.exec(text)?.[1] ?? ''];
    return values.filter(isDistinct).map((value) => ({ name, value }));
  });
}

const projectSecrets = recently((cwd: string, addDirs: string[], hide: string[] | undefined): NamedSecret[] => {
  const folders = [cwd, mainCheckout(cwd) ?? cwd, ...addDirs].filter((folder) => existsSync(folder));
  return new SecretFiles(hide, folders).withSecretNames().filter(isEnvName).flatMap(secretsIn);
});

type Holder = Partial<Pick<Setting, 'cwd' | 'copy' | 'addDirs' | 'hide' | 'withheld'>> & {
  seats?: { agent: Agent }[];
  agent?: Agent;
};

/** For a job, or one of its calls. It also knows the variables that profiles take their keys from. */
export function redactorFor({ cwd, copy, addDirs = [], hide, withheld = [], seats = [], agent }: Holder): Redactor {
  const keyNames = [agent, ...seats.map((seat) => seat.agent)].flatMap((each) => each?.keyEnv ?? []);
  const others = cwd === undefined ? [] : projectSecrets(userDirectory({ cwd, copy }), addDirs, hide);
  return new Redactor([...withheld, ...keyNames], process.env, others);
}

/** It also knows the `.env` files that a command has just made in `folder`. */
export function redactorAfterCommand(holder: Holder, folder: string): Redactor {
  forgetRecent();
  return redactorFor({ ...holder, addDirs: [...(holder.addDirs ?? []), folder] });
}
