// What the programs on PATH need to run, short of the folders that they are installed beside.
import { existsSync, readlinkSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { oncePer } from '../core/once';
import { isAtOrInside, listFolder, realPathIfThere } from '../files/folders';
import { trustedFolders } from '../process/which';
import { realHome } from './hidden-secrets';

const words = (text: string): string[] => text.trim().split(/\s+/);

export const SYSTEM_FOLDERS = words(`/usr /bin /sbin /lib /lib32 /lib64 /etc /opt /sys /snap /nix /gnu /var/lib/snapd
  /run/current-system /home/linuxbrew/.linuxbrew /Applications /Library/Developer /Library/Frameworks /Library/Java
  /System/Library /private/var/select /private/var/db/xcode_select_link`);

const OF_THE_DISTRIBUTION = /^(\/usr)?\/s?bin$/;
const PROGRAM_FOLDER = /^(s?bin|shims|condabin)$/;
/** Beside such a folder, one of these shows that all there is one installation. */
const MARKS = words('pyvenv.cfg conda-meta Cellar jmods pkg/tool bin/flutter');
/** Otherwise only these count, since it may as well be a project of the user's. */
const PARTS = words(`bin shims lib lib64 libexec include share versions version installs plugins pyenv.d rbenv.d
  tools/image tools/user install/global registry git/db git/checkouts`);

/** Toolchains and packages that no entry of PATH leads to: a variable, its default in the home folder, and the part. */
const TOOLCHAINS = [
  ['RUSTUP_HOME', '.rustup', ''],
  ['PYENV_ROOT', '.pyenv', 'versions'],
  ['UV_PYTHON_INSTALL_DIR', '.local/share/uv/python', ''],
  ['POETRY_VIRTUALENVS_PATH', '.cache/pypoetry/virtualenvs', ''],
  ['POETRY_VIRTUALENVS_PATH', 'Library/Caches/pypoetry/virtualenvs', ''],
  ['COREPACK_HOME', '.cache/node/corepack', ''],
  ['GOMODCACHE', 'go/pkg/mod', ''],
  ['ASDF_DATA_DIR', '.asdf', 'installs'],
  ['', '.tool-versions', ''],
  ['', '.m2/repository', ''],
] as const;

function installationOf(folder: string, home: string): string[] {
  const packages = /^.*?\/node_modules(?=\/|$)/.exec(folder)?.[0];
  if (packages) return [packages];
  const prefix = dirname(folder);
  if (!PROGRAM_FOLDER.test(basename(folder)) || isAtOrInside(prefix, home)) return [folder];
  // Its `share` is where programs keep the user's data.
  if (prefix === join(home, '.local')) return [folder, join(prefix, 'lib')];
  if (MARKS.some((mark) => existsSync(join(prefix, mark)))) return [prefix];
  return [folder, ...PARTS.map((part) => join(prefix, part))];
}

function linkedPrograms(folder: string, installation: (folder: string) => string[]): string[] {
  return listFolder(folder).flatMap((entry) => {
    const link = join(folder, entry.name);
    const real = entry.isSymbolicLink() && realPathIfThere(link);
    if (!real) return [];
    const stats = statSync(real);
    if (!stats.isFile() || !(stats.mode & 0o111)) return [];
    return [...new Set([resolve(folder, readlinkSync(link)), real])].flatMap((file) =>
      PROGRAM_FOLDER.test(basename(dirname(file))) || file.includes('/node_modules/')
        ? installation(dirname(file))
        : [file],
    );
  });
}

/** Real paths. No link in one of the `projects` is followed: the code under review would choose what can be read. */
export function toolFolders(env: NodeJS.ProcessEnv, projects: string[]): string[] {
  const home = realHome(env);
  const isInProject = (path: string): boolean =>
    projects.some((project) => isAtOrInside(project, path) && !isAtOrInside(project, home));
  const onPath = trustedFolders(env)
    .filter((folder) => !isInProject(folder))
    .flatMap((folder) => realPathIfThere(folder) ?? [])
    .filter((folder) => !OF_THE_DISTRIBUTION.test(folder) && !isInProject(folder));
  const installation = oncePer((folder: string) => installationOf(folder, home));
  const paths = [
    ...onPath.flatMap((folder) => [...installation(folder), ...linkedPrograms(folder, installation)]),
    ...TOOLCHAINS.map(([variable, usual, part]) => resolve(home, env[variable] || usual, part)),
  ];
  return [...new Set(paths)].flatMap((path) => realPathIfThere(path) ?? []).filter((path) => !isAtOrInside(path, home));
}
