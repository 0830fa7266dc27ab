import { join } from 'node:path';
import type { IsSecret } from '../git/copy';
import { SecretFiles } from './files';

/** The one definition of a secret file, for git's paths in the repository at `root`. */
export function secretPaths(hide: string[] | undefined, root: string): IsSecret {
  const secrets = new SecretFiles(hide, [root]);
  return (path) => secrets.has(join(root, path));
}
