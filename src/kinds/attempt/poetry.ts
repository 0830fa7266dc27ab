// Poetry finds a project's environment by a hash of the project's path, so a copy would get an empty one.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { CopyPlace } from '../../core/job';
import { homeFolder, listFolder } from '../../files/folders';
import { listFiles } from '../../git/listing';
import type { EnvChanges } from '../../process/environment';

/** Holds what `poetry env use` chose. */
const CHOICES = 'envs.toml';

const tagOf = (folder: string): string => `-${createHash('sha256').update(folder).digest('base64url').slice(0, 8)}`;

function environmentsFolder(env: NodeJS.ProcessEnv): string {
  const home = homeFolder(env);
  const caches =
    process.platform === 'darwin' ? join(home, 'Library/Caches') : env.XDG_CACHE_HOME || join(home, '.cache');
  return env.POETRY_VIRTUALENVS_PATH || join(env.POETRY_CACHE_DIR || join(caches, 'pypoetry'), 'virtualenvs');
}

export function poetryEnvironments(projects: string[], env: NodeJS.ProcessEnv): string[] {
  const [folder, tags] = [environmentsFolder(env), projects.map(tagOf)];
  return listFolder(folder).flatMap(({ name }) =>
    tags.some((tag) => name.includes(`${tag}-py`)) ? join(folder, name) : [],
  );
}

/** Gives Poetry a folder beside the copy. `moves` say under which name it will look there for each of the user's. */
export async function poetryBeside(
  { origin, top }: CopyPlace,
  signal: AbortSignal,
): Promise<{ env: EnvChanges; moves: [string, string][] }> {
  const [theirs, own] = [environmentsFolder(process.env), `${top}.python-poetry`];
  const tags = (await listFiles({ directory: origin, signal }))
    .filter((path) => basename(path) === 'pyproject.toml')
    .map((path) => ({ from: tagOf(join(origin, dirname(path))), to: tagOf(join(realpathSync(top), dirname(path))) }));
  if (tags.length === 0) return { env: {}, moves: [] };
  const renamed = (text: string): string => tags.reduce((each, { from, to }) => each.replaceAll(from, to), text);
  mkdirSync(own, { recursive: true });
  if (existsSync(join(theirs, CHOICES)))
    writeFileSync(join(own, CHOICES), renamed(readFileSync(join(theirs, CHOICES), 'utf8')));
  return {
    env: { POETRY_VIRTUALENVS_PATH: own },
    moves: listFolder(theirs)
      .filter(({ name }) => renamed(name) !== name)
      .map(({ name }) => [join(theirs, name), join(own, renamed(name))]),
  };
}
