import { join } from 'node:path';
import type { Plugin } from 'esbuild';

const NAMESPACE = 'beside-core';

/**
 * esbuild makes a chunk for each set of lazy modules that share some code, which would cut what every command needs
 * into fifty files, and loading them is most of a short call. If each lazy module also imports `core`, all that `core`
 * imports is shared by the same set, and stays in one piece.
 */
export const oneCoreChunk = (core: string): Plugin => ({
  name: 'one-core-chunk',
  setup(build) {
    const root = build.initialOptions.absWorkingDir ?? process.cwd();
    build.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
      if (kind !== 'dynamic-import' || !resolveDir.startsWith(join(root, 'src'))) return undefined;
      return { namespace: NAMESPACE, path: `.${join(resolveDir, path).slice(root.length).replaceAll('\\', '/')}` };
    });
    build.onLoad({ filter: /./, namespace: NAMESPACE }, ({ path }) => ({
      contents: `import '${core}'; export * from '${path}';`,
      resolveDir: root,
    }));
  },
});
