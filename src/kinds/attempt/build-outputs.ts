// Which files were built from a package's code. What a build tool can safely start from is not among them.
import type { Dirent } from 'node:fs';
import { posix } from 'node:path';
import { pathToFileURL } from 'node:url';

const { basename, dirname, join } = posix;

/** The project as a check will see it. Paths are from its top. */
export interface Tree {
  list(folder: string): Dirent[];
  /** The start of a file, or nothing. */
  read(path: string, bytes?: number): string;
  /** Whether it is, or holds, a file of the starting point. */
  isSource(path: string): boolean;
  /** The absolute paths by which an install may know the top. */
  tops: string[];
}

const MANIFEST =
  /^(package\.json|project\.json|deno\.jsonc?|Cargo\.toml|pyproject\.toml|setup\.(py|cfg)|go\.mod|pom\.xml|build\.(gradle(\.kts)?|sbt)|CMakeLists\.txt|meson\.build|Makefile|.*\.[cf]sproj)$/;
const OUTPUT = /^(dist([-_.].*)?|build|out|target|\.next|\.output)$/;
/** Elsewhere, `lib` may hold what was downloaded. */
const NODE_OUTPUT = /^(lib|es|esm|cjs|umd)$/;
const CONFIGURED = /^(CMakeCache\.txt|build\.ninja|config\.status)$/;
const NATIVE_SOURCE = /\.(c|cc|cpp|cxx|h|hh|hpp|m|mm|rs|go|zig|pyx|pxd|f90|gypi?)$/i;
const NATIVE_MODULE = /\.(so|dylib|pyd|node)$/;
/** ELF, Mach-O, an archive of objects, and Windows, as they start when read as UTF-8. */
const LINKED = ['\x7fELF', '\ufffd\ufffd\ufffd\ufffd', '!<ar', 'MZ\ufffd'];
/** A source's ending, and those of what is built beside it. */
const BESIDE: [RegExp, RegExp][] = [
  [/\.py$/, /^\.(.*\.)?pyc$/],
  [/\.([cm]?tsx?|coffee)$/, /^\.([cm]?js|d\.[cm]?ts)$/],
  [/\.(c|cc|cpp|cxx|go|rs)$/, /^(\.(o|exe))?$/],
  [/\.(java|kt)$/, /^(\$.*)?\.class$/],
  [/\.proto$/, /^(_pb2\w*\.py|(_grpc)?\.pb\.go)$/],
];

const foldersAbove = (path: string): string[] => (path === '.' ? [] : [dirname(path), ...foldersAbove(dirname(path))]);
const has = (tree: Tree, folder: string, name: RegExp): boolean =>
  tree.list(folder).some((each) => name.test(each.name));

function filesIn(tree: Tree, folder: string, enters: (path: string) => boolean): string[] {
  return tree.list(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return path;
    return enters(path) ? filesIn(tree, path, enters) : [];
  });
}

/** Cargo knows what is out of date, and links its programs into a profile's folder again. */
function cargoProducts(tree: Tree, folder: string, depth = 2): string[] {
  if (has(tree, folder, /^\.fingerprint$/))
    return filesIn(tree, folder, (path) => basename(path) === 'examples').filter((path) => basename(path)[0] !== '.');
  const inner = depth > 0 ? tree.list(folder).filter((entry) => entry.isDirectory()) : [];
  return inner.flatMap(({ name }) => cargoProducts(tree, join(folder, name), depth - 1));
}

const isLinked = (tree: Tree, path: string): boolean =>
  /(^|\/)[^./]+$|\.(a|exe|dll|dylib|so[.\d]*)$/.test(path) &&
  LINKED.some((magic) => tree.read(path, 4).startsWith(magic));

/** The configuration and the objects stay, so the next build only compiles what changed, and links. */
const linkedProducts = (tree: Tree, folder: string): string[] =>
  filesIn(tree, folder, (path) => !/^(CMakeFiles|_deps|meson-private|vcpkg_installed)$/.test(basename(path))).filter(
    (path) => isLinked(tree, path),
  );

/** What `pip install .` copied from these packages. An editable install leads to the patch, and stays. */
function installedCopies(tree: Tree, environment: string, packages: string[]): string[] {
  const urls = tree.tops.flatMap((top) => packages.map((each) => `"${pathToFileURL(join(top, each)).href}"`));
  const lib = join(environment, 'lib');
  const sites = [...tree.list(lib).map(({ name }) => join(lib, name)), join(environment, 'Lib')];
  return sites
    .map((folder) => join(folder, 'site-packages'))
    .flatMap((site) =>
      tree.list(site).flatMap(({ name }) => {
        const origin = name.endsWith('.dist-info') ? tree.read(join(site, name, 'direct_url.json')) : '';
        if (!urls.some((url) => origin.includes(url)) || /"editable": *true/.test(origin)) return [];
        const owned = new Set(tree.read(join(site, name, 'RECORD')).match(/^\w[^/,\n]*(?=[/,])/gm));
        return [...owned].flatMap((each) => (each === '__pycache__' ? [] : join(site, each)));
      }),
    );
}

/** The folders that the package's own settings name as its entry or its output. */
function declaredOutputs(tree: Tree, folder: string): string[] {
  const settings = ['package.json', 'tsconfig.json', 'tsconfig.build.json'].map((name) =>
    tree.read(join(folder, name)),
  );
  const named = /(?<="(?:main|module|import|require|default|outDir)": *"(?:\.\/)?)\.?\w[\w.-]*/g;
  return settings.join('\n').match(named) ?? [];
}

function builtBeside(tree: Tree, source: string): string[] {
  const [ending, built] = BESIDE.find(([each]) => each.test(source)) ?? [];
  if (!ending || !built) return [];
  const stem = basename(source).replace(ending, '');
  return filesIn(tree, dirname(source), (path) => basename(path) === '__pycache__').filter(
    (path) => basename(path).startsWith(stem) && built.test(basename(path).slice(stem.length)),
  );
}

/**
 * What was built from the packages that these files lie in, by the folder or file that a user would know it by.
 * Every patch changes the top package, so its build is outdated even with no file.
 */
export function outdatedBy(changed: string[], tree: Tree, environments: string[]): Map<string, string[]> {
  const isPackage = (folder: string): boolean => folder === '.' || has(tree, folder, MANIFEST);
  const touched = new Set(['.', ...changed.flatMap(foldersAbove)]);
  const packages = [...touched].filter(isPackage);
  const found = new Map<string, string[]>();
  const add = (name: string, paths = [name]): void => {
    if (paths.length > 0 && !tree.isSource(name)) found.set(name, paths);
  };
  /** A shared output folder mirrors the project, as `dist/packages/a` does, and untouched packages keep their part. */
  const partsOf = (output: string, mirrored: string, isTop = true): string[] => {
    if (!isTop && isPackage(mirrored)) return touched.has(mirrored) ? [output] : [];
    const inner = tree.list(output).map((entry) => ({ entry, path: join(output, entry.name) }));
    const parts = inner.flatMap(({ entry, path }) =>
      entry.isDirectory() && tree.isSource(join(mirrored, entry.name))
        ? partsOf(path, join(mirrored, entry.name), false)
        : path,
    );
    return parts.length === inner.length && inner.every(({ path }, index) => parts[index] === path) ? [output] : parts;
  };

  for (const folder of packages) {
    const changesNative = changed.some((path) => NATIVE_SOURCE.test(path) && foldersAbove(path).includes(folder));
    const declared = declaredOutputs(tree, folder);
    const isOutput = (name: string): boolean =>
      OUTPUT.test(name) ||
      declared.includes(name) ||
      (NODE_OUTPUT.test(name) && has(tree, folder, /^package\.json$/)) ||
      (name === 'bin' && has(tree, folder, /\.[cf]sproj$/));
    for (const entry of tree.list(folder)) {
      const path = join(folder, entry.name);
      if (tree.isSource(path) || entry.name === '.git') continue;
      if (entry.name.endsWith('.tsbuildinfo')) add(path);
      else if (/^(node_modules|\.cache)$/.test(entry.name)) {
        // With its record and without its output, tsc would build nothing.
        const records = filesIn(tree, path, (inner) => /^\.(tmp|cache)$|^(tsc|typescript)$/.test(basename(inner)));
        for (const record of records) if (record.endsWith('.tsbuildinfo')) add(record);
      } else if (has(tree, path, /^pyvenv\.cfg$/)) for (const copy of installedCopies(tree, path, packages)) add(copy);
      else if (
        has(tree, path, /^\.rustc_info\.json$/) ||
        (entry.name === 'target' && has(tree, folder, /^Cargo\.toml$/))
      )
        add(path, cargoProducts(tree, path));
      else if (has(tree, path, CONFIGURED)) add(path, linkedProducts(tree, path));
      // An addon is compiled on installing, and only from native code.
      else if (isOutput(entry.name) && !has(tree, path, /^config\.gypi$/)) add(path, partsOf(path, folder));
      else if (changesNative && entry.name === 'build')
        add(
          path,
          filesIn(tree, path, () => true).filter((file) => NATIVE_MODULE.test(file)),
        );
    }
    if (changesNative)
      for (const path of filesIn(
        tree,
        folder,
        (inner) => tree.isSource(inner) && (touched.has(inner) || !isPackage(inner)),
      ))
        if (!tree.isSource(path) && (NATIVE_MODULE.test(path) || isLinked(tree, path))) add(path);
  }
  for (const path of changed.flatMap((source) => builtBeside(tree, source))) add(path);
  for (const path of environments.flatMap((each) => installedCopies(tree, each, packages))) add(path);
  return found;
}
