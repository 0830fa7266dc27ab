// Loads the bundle's chunks with the bytecode that the build left for them, which takes a quarter off a short call.
// A Node other than the one that built them finds no bytecode, and compiles them as usual.
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const dist = join(__dirname, '..', 'dist');
const bytecodeFolder = join(dist, `bytecode-${process.version}-${process.platform}-${process.arch}`);
const modules = new Map();

function compile(name) {
  const [filename, bytecode] = [join(dist, name), join(bytecodeFolder, `${name}.bin`)];
  const source = `(function (exports, require, module, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
  return new Script(source, { filename, cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined });
}

function load(name) {
  if (!name.startsWith('./')) return require(name);
  if (!modules.has(name)) {
    const chunk = { exports: {} };
    modules.set(name, chunk);
    compile(name).runInThisContext()(chunk.exports, load, chunk, dist);
  }
  return modules.get(name).exports;
}

module.exports = { bytecodeFolder, compile, load };
