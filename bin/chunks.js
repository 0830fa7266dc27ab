// Loads the bundle's chunks with the bytecode that the build left for them, since compiling is much of a short call.
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const dist = join(__dirname, '..', 'dist');
const bytecodeFolder = join(dist, `bytecode-${process.version}-${process.platform}-${process.arch}`);
const modules = new Map();

const sourceOf = (name) =>
  `(function (exports, require, module, __filename, __dirname) {${readFileSync(join(dist, name), 'utf8')}\n})`;

/** V8 checks only a source's length, and would run stale code. So each file begins with the source it was made from. */
function bytecodeFor(name, source) {
  const path = join(bytecodeFolder, `${name}.bin`);
  if (!existsSync(path)) return undefined;
  const [saved, length] = [readFileSync(path), Buffer.byteLength(source)];
  return saved.toString('utf8', 0, length) === source ? saved.subarray(length) : undefined;
}

function load(name) {
  if (!name.startsWith('./')) return require(name);
  if (!modules.has(name)) {
    const [chunk, filename, source] = [{ exports: {} }, join(dist, name), sourceOf(name)];
    modules.set(name, chunk);
    const script = new Script(source, { filename, cachedData: bytecodeFor(name, source) });
    script.runInThisContext()(chunk.exports, load, chunk, filename, dist);
  }
  return modules.get(name).exports;
}

/** Any Node but the one that made the build loads as usual, which lets it use its own compile cache. */
const start = () => (existsSync(bytecodeFolder) ? load('./cli.cjs') : require('../dist/cli.cjs'));

module.exports = { bytecodeFolder, sourceOf, start };
