import { join } from 'node:path';
import type { Plugin } from 'esbuild';

const NAMESPACE = 'lazy-crypto';
/** To import another function from `node:crypto`, add it here. */
const FUNCTIONS = ['createHash', 'randomBytes', 'randomUUID'];

/** Loading `node:crypto` takes milliseconds, and a plain `ask` uses none of it. So our code loads it at the first use. */
export const lazyCrypto: Plugin = {
  name: NAMESPACE,
  setup(build) {
    const source = join(build.initialOptions.absWorkingDir ?? process.cwd(), 'src');
    build.onResolve({ filter: /^node:crypto$/ }, ({ path, importer, namespace }) => {
      if (namespace === NAMESPACE) return { path, external: true };
      return importer.startsWith(source) ? { path: 'crypto', namespace: NAMESPACE } : undefined;
    });
    build.onLoad({ filter: /./, namespace: NAMESPACE }, () => ({
      contents: FUNCTIONS.map(
        (name) => `export const ${name} = (...args) => require('node:crypto').${name}(...args);`,
      ).join('\n'),
    }));
  },
};
