// Without a view, a copy has a path of its own. What leads to the checkout or to the user's Python is led to a copy.
import {
  existsSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import type { CopyPlace } from '../../core/job';
import { isAtOrInside, listFolder, realPathIfThere } from '../../files/folders';
import { capture } from '../../process/capture';
import { type EnvChanges, normalEnv } from '../../process/environment';
import { copyTree, hasRoomFor, type Installed, isSmall, isVirtualEnvironment } from './installed';
import { poetryBeside } from './poetry';
import { activeEnvironments, POINTER, pointersTo, SCRIPTS, sharedPython } from './python';

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
const asBytes = (text: string): string => Buffer.from(text).toString('latin1');

function withMoves(text: string, moves: [string, string][]): string {
  const targets = new Map(moves);
  const longestFirst = [...targets.keys()].sort((a, b) => b.length - a.length).map(escaped);
  return text.replace(
    new RegExp(`(?<![\\w.-])(?:${longestFirst.join('|')})(?![\\w.-])`, 'g'),
    (path) => targets.get(path) ?? path,
  );
}

export class Redirection {
  private readonly moves: [string, string][];
  private readonly added: string[] = [];
  private poetryEnv: EnvChanges = {};
  private sharedFolders: string[] = [];

  private constructor(private readonly place: CopyPlace) {
    this.moves = [[place.origin, place.top]];
    // The shell may know the checkout by a link.
    for (let path = process.env.PWD ?? ''; dirname(path) !== path; path = dirname(path))
      if (realPathIfThere(path) === place.origin) this.moves.push([path, place.top]);
  }

  /** @param installs Whether a set-up will run, which may install into the Python that it finds. */
  static async open(place: CopyPlace, installs: boolean, signal: AbortSignal): Promise<Redirection> {
    const redirection = new Redirection(place);
    const poetry = await poetryBeside(place, signal);
    redirection.poetryEnv = poetry.env;
    redirection.moves.push(...poetry.moves);
    for (const [folder, own] of poetry.moves) redirection.bring(folder, own);
    for (const [index, folder] of activeEnvironments(normalEnv()).entries()) {
      const own = `${place.top}.python-${index}`;
      redirection.moves.push([folder, own], [realpathSync.native(folder), own]);
      redirection.bring(folder, own);
    }
    const python = await sharedPython(place.origin, signal);
    redirection.sharedFolders = python?.folders ?? [];
    if (python && installs) await redirection.shield(python.file, signal);
    return redirection;
  }

  get env(): EnvChanges {
    const moved = Object.entries(normalEnv()).flatMap(([name, value = '']) =>
      name === 'PWD' ? [] : [[name, withMoves(value, this.moves)]],
    );
    const env: EnvChanges = Object.fromEntries(moved);
    // Cargo would take the checkout's build for the copy's, and write over it.
    if (env.CARGO_TARGET_DIR) env.CARGO_TARGET_DIR = `${this.place.top}.target`;
    return { ...env, ...this.poetryEnv, PATH: [...this.added, env.PATH].join(delimiter) };
  }

  /** What still leads to the checkout: installs outside it that are too much to copy. */
  leadsBack(): string[] {
    const { origin, top } = this.place;
    const { PATH = '', NODE_PATH = '', PYTHONPATH = '' } = this.env;
    const searched = [PATH, NODE_PATH, PYTHONPATH]
      .flatMap((list) => list.split(delimiter))
      .filter((folder) => folder && !folder.startsWith(top));
    const links = searched.flatMap((folder) => [
      folder,
      ...listFolder(folder).flatMap((entry) => (entry.isSymbolicLink() ? join(folder, entry.name) : [])),
    ]);
    return [
      ...pointersTo(origin, this.sharedFolders),
      ...links.filter((path) => resolve(path) === path && isAtOrInside(origin, realPathIfThere(path) ?? path)),
    ];
  }

  /** Copies what the copy lacks. Of the large folders, those that a build would make again are left. */
  layIn({ root, paths, secrets }: Installed): void {
    const { top } = this.place;
    for (const path of paths) {
      const [source, target] = [join(root, path), join(top, path)];
      if (!existsSync(source) || !hasRoomFor(top, path)) continue;
      const moved = withMoves(source, this.moves);
      const isNeeded = /^(node_modules|vendor|\.yarn)$/.test(basename(path)) || isVirtualEnvironment(source);
      if (isVirtualEnvironment(moved)) symlinkSync(moved, target, 'junction');
      // CMake's folder would build the checkout's sources.
      else if (isNeeded || (isSmall(realpathSync(source)) && !existsSync(join(source, 'CMakeCache.txt'))))
        this.bring(source, target, secrets);
    }
  }

  private bring(source: string, target: string, secrets?: Set<string>): void {
    const real = realpathSync.native(source);
    copyTree(real, target, secrets);
    this.repoint(real, target);
  }

  private repoint(source: string, folder: string): void {
    for (const entry of listFolder(folder)) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) this.repoint(join(source, entry.name), path);
      else if (entry.isSymbolicLink()) {
        const moved = withMoves(resolve(source, readlinkSync(path)), this.moves);
        if (moved === resolve(folder, readlinkSync(path))) continue;
        unlinkSync(path);
        symlinkSync(moved, path, 'junction');
      } else if (POINTER.test(entry.name) || [SCRIPTS, '.bin'].includes(basename(folder))) {
        const text = readFileSync(path, 'latin1');
        const moved = text.includes('\0')
          ? text
          : withMoves(
              text,
              this.moves.map(([from, to]) => [asBytes(from), asBytes(to)]),
            );
        if (moved !== text) writeFileSync(path, moved, 'latin1');
      }
    }
  }

  /** An environment that sees the user's packages, and takes what pip installs. */
  private async shield(python: string, signal: AbortSignal): Promise<void> {
    const own = `${this.place.top}.python`;
    const args = ['-I', '-m', 'venv', '--system-site-packages', '--without-pip', own];
    const { exitCode } = await capture(python, args, {
      cwd: this.place.origin,
      env: process.env,
      signal,
      timeoutMs: 20_000,
    });
    if (exitCode !== 0) return;
    const scripts = join(own, SCRIPTS);
    mkdirSync(scripts, { recursive: true });
    for (const name of ['pip', 'pip3', 'pytest'])
      writeFileSync(
        join(scripts, name),
        `#!/bin/sh\nexec "$(dirname "$0")/python" -m ${name.replace('3', '')} "$@"\n`,
        { mode: 0o755 },
      );
    this.added.push(scripts);
  }
}
