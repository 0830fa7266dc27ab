import { basename } from 'node:path';
import { transform } from 'esbuild';
import { defineConfig, type Options } from 'tsup';
import { licenceNotices } from './scripts/notices';
import { oneCoreChunk } from './scripts/one-core-chunk';

// import() would start Node's module loader, which is slow, and does not work with a single executable's code cache.
const supported = { 'dynamic-import': false };

const shared: Options = {
  target: 'node20',
  platform: 'node',
  clean: true,
  silent: true,
  minify: true,
  removeNodeProtocol: false,
  noExternal: [/.*/],
  loader: { '.txt': 'text', '.md': 'text' },
  outExtension: () => ({ js: '.cjs' }),
};

// Only ES modules can be split, but CommonJS loads faster. tsup's own conversion corrupts minified code.
const chunksToCommonJs: NonNullable<Options['plugins']>[number] = {
  name: 'chunks-to-commonjs',
  renderChunk: async (code) => ({
    code: (await transform(code, { format: 'cjs', platform: 'node', target: 'node20', minify: true, supported })).code,
  }),
};

// This must come before the library loads its chunks. The command has the same check in bin/.
const refuseOldNode: NonNullable<Options['plugins']>[number] = {
  name: 'refuse-old-node',
  renderChunk: (code, { path }) =>
    basename(path) === 'index.cjs'
      ? {
          code: `"use strict";if(parseInt(process.versions.node)<20)throw new Error(require("../bin/old-node.js"));\n${code}`,
        }
      : undefined,
};

const chunks: Options = {
  ...shared,
  entry: { cli: 'src/cli/main.ts', index: 'src/index.ts' },
  format: 'esm',
  splitting: true,
  esbuildPlugins: [oneCoreChunk('./src/cli/parse'), licenceNotices('dist')],
  plugins: [chunksToCommonJs, refuseOldNode],
};

const singleExecutable: Options = {
  ...shared,
  entry: { cli: 'src/cli/main.ts' },
  outDir: 'build/binary',
  format: 'cjs',
  splitting: false,
  define: { SINGLE_EXECUTABLE: 'true' },
  esbuildOptions: (options) => Object.assign(options, { supported }),
  esbuildPlugins: [licenceNotices('build')],
};

export default defineConfig(({ env }) => (env?.BINARY ? singleExecutable : chunks));
