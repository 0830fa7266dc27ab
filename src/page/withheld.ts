// What a page leaves out, since it is made to be sent to someone.
import { secretPaths } from '../secrets/paths';

export const WITHHELD = 'its text is left out of this page';

/** For paths from `root`. */
export function withheldFiles(hide: string[] | undefined, root: string): (path: string) => boolean {
  const isSecret = secretPaths(hide, root);
  return (path) => path.includes('\0') || isSecret(path);
}
