import { type ChildProcess, spawn } from 'node:child_process';
import { basename, delimiter } from 'node:path';
import { createProbe, neutralFolder } from '../process/probe';
import { findExecutable } from '../process/which';
import { usedSnaps } from '../runs/page-file';
import { stdout } from './terminal';

/** One that has not failed by then has started. */
const START_MS = 1000;
const PROBE_MS = 2000;
const TEXT_BROWSERS = ['w3m', 'lynx', 'links', 'links2', 'elinks', 'www-browser'];

export interface Browser {
  /** The name of its program. */
  name: string;
  command(path: string): [file: string, args: string[]];
}

function installed(name: string): Browser[] {
  const file = findExecutable(name);
  return file ? [{ name: basename(name), command: (path) => [file, [path]] }] : [];
}

/** A program, or a shell command with `%s` for the page. The path is an argument, so the shell never reads it. */
function fromVariable(entry: string): Browser[] {
  const programs = installed(entry);
  if (programs.length > 0 || process.platform === 'win32') return programs;
  const line = entry.includes('%s') ? entry.replace(/(["']?)(file:\/\/)?%s\1/g, '$2"$$1"') : `${entry} "$1"`;
  return [{ name: basename(entry.split(' ')[0] ?? ''), command: (path) => ['/bin/sh', ['-c', line, 'sh', path]] }];
}

/** Those to try, in order. `BROWSER` may list several, as PATH does. */
export function browsers({ BROWSER, DISPLAY, WAYLAND_DISPLAY, WSL_DISTRO_NAME } = process.env): Browser[] {
  const entries = (BROWSER ?? '').split(new RegExp(`${delimiter}(?!//)`)).flatMap((entry) => entry.trim() || []);
  if (entries.length > 0) return entries.flatMap(fromVariable);
  if (process.platform === 'darwin') return installed('/usr/bin/open');
  if (process.platform === 'win32')
    return installed('rundll32').map(({ name, command }) => ({
      name,
      command: (path) => [command(path)[0], ['url.dll,FileProtocolHandler', path]],
    }));
  // Without a display, xdg-open would start a text browser that nobody sees.
  return [
    ...(WSL_DISTRO_NAME ? installed('wslview') : []),
    ...(DISPLAY || WAYLAND_DISPLAY ? installed('xdg-open') : []),
  ];
}

/** The snap that it is, if it is one. */
export async function snapOf({ name }: Browser): Promise<string | undefined> {
  const snaps = usedSnaps();
  if (name !== 'xdg-open') return snaps.find((snap) => name === snap || name === `${snap}-browser`);
  const file = snaps.length > 0 && findExecutable('xdg-mime');
  if (!file) return undefined;
  const entry = await createProbe({ file }, undefined, PROBE_MS)(['query', 'default', 'text/html']).catch(() => null);
  // A snap's desktop entry is called SNAP_APP.desktop.
  return snaps.find((snap) => entry?.stdout.startsWith(`${snap}_`));
}

const succeeds = (child: ChildProcess): Promise<boolean> =>
  new Promise((resolve) => child.on('error', () => resolve(false)).on('exit', (code) => resolve(code === 0)));

/** Whether it started. It outlives us and holds none of our streams, unless it needs the terminal. */
export async function startBrowser({ name, command }: Browser, path: string): Promise<boolean> {
  const [file, args] = command(path);
  const cwd = neutralFolder();
  if (TEXT_BROWSERS.includes(name)) return stdout.isTerminal && succeeds(spawn(file, args, { cwd, stdio: 'inherit' }));
  const child = spawn(file, args, { cwd, detached: true, stdio: 'ignore' });
  let timer: NodeJS.Timeout | undefined;
  const lasts = new Promise<boolean>((resolve) => {
    timer = setTimeout(resolve, START_MS, true);
  });
  const started = await Promise.race([succeeds(child), lasts]);
  clearTimeout(timer);
  child.unref();
  return started;
}
