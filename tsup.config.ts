import { defineConfig, type Options } from 'tsup';
import { licenceNotices } from './scripts/notices';
import { oneCoreChunk } from './scripts/one-core-chunk';

// CommonJS, because Node loads a chunk in a fraction of the time that it takes to load an ES module.
const shared: Options = {
  format: 'cjs',
  target: 'node20',
  platform: 'node',
  clean: true,
  silent: true,
  removeNodeProtocol: false,
  noExternal: [/.*/],
  loader: { '.txt': 'text', '.md': 'text' },
};

const chunks: Options = {
  ...shared,
  entry: { cli: 'src/cli/main.ts', index: 'src/index.ts' },
  splitting: true,
  dts: { entry: { index: 'src/index.ts' } },
  minify: true,
  esbuildPlugins: [oneCoreChunk('./src/cli/parse'), licenceNotices('dist')],
};

const singleExecutable: Options = {
  ...shared,
  entry: { cli: 'src/cli/main.ts' },
  outDir: 'build/binary',
  splitting: false,
  minify: true,
  define: { SINGLE_EXECUTABLE: 'true' },
  // The code cache of a single executable does not work with import().
  esbuildOptions: (options) => Object.assign(options, { supported: { 'dynamic-import': false } }),
  esbuildPlugins: [licenceNotices('build')],
};

export default defineConfig(({ env }) => (env?.BINARY ? singleExecutable : chunks));
