import { basename } from 'node:path';
import { realPathIfThere, repositoryTop } from '../files/folders';

/** The top of a folder's repository, or else the folder. It remembers, since thousands of runs share a few folders. */
export function projectFinder(): (folder: string) => string {
  const known = new Map<string, string>();
  return (folder) => {
    const project = known.get(folder) ?? repositoryTop(folder) ?? folder;
    known.set(folder, project);
    return project;
  };
}

/** Tells whether a run worked in the same repository as this folder. A nested repository is another. */
export function sameProjectAs(folder: string): (run: { cwd: string }) => boolean {
  const projectOf = projectFinder();
  const own = projectOf(realPathIfThere(folder) ?? folder);
  return ({ cwd }) => projectOf(cwd) === own;
}

export const projectName = (project: string): string => basename(project) || project;
