// Copilot's rules refuse a tool that is given a secret's path, but a search of the folder above still reads it. So its
// ripgrep is told to read every file of such a name through a filter of ours, which no argument of the tool overrides.
import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { shellQuoted } from '../../core/text';
import { isInside, realPathIfThere } from '../../files/folders';
import { type HiddenSecrets, outermost, secretsToHide } from '../../sandbox/hidden-secrets';
import { credentialStores } from '../../secrets/stores';
import type { Plan, PlanRequest } from '../../transports/process/program';

const FILTER = 'search-filter';
const SETTINGS = 'ripgrep-settings';

/** It reads nothing outside these folders in any case. */
export function secretsInFolders(request: PlanRequest): HiddenSecrets {
  const { cwd, addDirs = [], env, footprints } = request;
  const folders = [cwd, ...addDirs].map((folder) => realPathIfThere(folder) ?? folder);
  const { paths, warnings } = secretsToHide(folders, request, () => []);
  const stores = [
    ...credentialStores(request, {}),
    ...Object.values(footprints).flatMap(({ stateFolders }) => stateFolders(env, cwd)),
  ].flatMap((path) => realPathIfThere(path) ?? []);
  const inSight = [...paths, ...stores].filter((path) => folders.some((folder) => isInside(folder, path)));
  return { paths: outermost(inSight), warnings };
}

const filter = (paths: string[]): string => `#!/bin/sh
case $1 in /*) file=$1 ;; *) file=./$1 ;; esac
cd -P "\${file%/*}/" || exit 1
case \${PWD%/}/\${file##*/}/ in
${paths.map((path) => `  ${shellQuoted(`${path}/`)}*) exit 0 ;;`).join('\n')}
esac
exec cat
`;

function globFor(path: string): string {
  const name = basename(path).replace(/[^\w.-]+/g, '*');
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ? `**/${name}/**` : name;
}

export function filteredSearch(paths: string[], { scratchDir }: PlanRequest): Pick<Plan, 'env' | 'files'> {
  const settings = [
    `--pre=${join(scratchDir, FILTER)}`,
    ...new Set(paths.map((path) => `--pre-glob=${globFor(path)}`)),
  ];
  return {
    env: { RIPGREP_CONFIG_PATH: join(scratchDir, SETTINGS), USE_BUILTIN_RIPGREP: undefined },
    files: { [FILTER]: filter(paths), [SETTINGS]: `${settings.join('\n')}\n` },
  };
}
