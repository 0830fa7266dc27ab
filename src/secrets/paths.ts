import { join } from 'node:path';
import type { IsSecret } from '../git/copy';
import { SecretFiles } from './files';

/** The one definition of a secret file, for git's paths in the repository at `root`. */
export function secretPaths(hide: string[] | undefined, root: string): IsSecret {
  const secrets = new SecretFiles(hide, [root]);
  return (path) => secrets.has(join(root, path));
}

/** The same for a commit or the index. They hold a filtered file as its filter made it, which gives nothing away. */
export function storedSecretPaths(hide: string[] | undefined, root: string): IsSecret {
  const secrets = new SecretFiles(hide, [root]);
  return (path) => {
    const whole = join(root, path);
    return secrets.whyByName(whole) !== null || (secrets.isLink(whole) && secrets.has(whole));
  };
}
