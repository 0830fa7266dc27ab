// What a page leaves out, since it is made to be sent to someone.
import { join } from 'node:path';
import { SecretFiles } from '../secrets/files';

export const WITHHELD = 'its text is left out of this page';

/** For paths from `root`. */
export function withheldFiles(hide: string[] | undefined, root: string): (path: string) => boolean {
  const secrets = new SecretFiles(hide, [root]);
  return (path) => path.includes('\0') || secrets.has(join(root, path));
}
