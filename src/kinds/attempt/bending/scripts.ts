// The scripts that a check runs, directly or through others.
import { posix, relative, sep } from 'node:path';
import { asObject, parseJson } from '../../../core/json';
import { readBlob } from '../../../git/objects';
import { isTestPath } from '../../shared/test-paths';
import type { AttemptJob } from '../saved';

const MAX_SCRIPTS = 40;
const MAX_SCRIPT_BYTES = 200_000;
const LEADS_TO_SCRIPT =
  /^(-.*|\w+=.*|\.|source|exec|env|time|timeout|\d+\w?|if|then|else|do|!|(ba|z|da)?sh|node|tsx|ts-node|deno|bun|npx|uv|poetry|run|python[\d.]*|ruby|perl|php|pwsh)$/;
const HARNESS = /(^|[/._-])(tests?|checks?|ci|verify|lint|asserts?|helpers?|common|env|scripts|tools)([/._-]|$)/i;
const PRODUCT = /(^|\/)(src|lib|bin|app|dist|build|node_modules)\/|(^|\/)(main|index|app|cli|server)\.\w+$/;

/** What each command of a shell text starts or sources, without a leading variable such as `$ROOT/`. */
function programsIn(text: string): string[] {
  return text
    .replace(/\$\([^()\n]*\)|\$\{[^{}\n]*\}|\$\w+/g, '')
    .replace(/^\t[@+-]+|["']/gm, '')
    .split(/[;&|\n(){}]+/)
    .flatMap((command) => command.split(/\s+/).find((word) => word && !LEADS_TO_SCRIPT.test(word)) ?? []);
}

/** Paths from the top of the project. Some do not exist. */
export async function scriptsOfCheck({ check, cwd, start }: AttemptJob, signal: AbortSignal): Promise<Set<string>> {
  const read = async (path: string): Promise<string> => {
    const own = start.uncommitted.find((file) => file.path === path);
    if (own || !start.commit) return Buffer.from(own?.base64 ?? '', 'base64').toString();
    const blob = await readBlob({ directory: start.root, signal }, `${start.commit}:${path}`, MAX_SCRIPT_BYTES);
    return blob?.bytes.toString() ?? '';
  };
  const here = relative(start.root, cwd).replaceAll(sep, '/') || '.';
  const found = new Set<string>();

  async function follow(text: string, from: string): Promise<void> {
    const entered = [...text.matchAll(/(?:\bcd|-C|--prefix) +([\w./-]+)/g)].map(([, to = '']) => posix.join(here, to));
    const folders = new Set([here, '.', posix.dirname(from), ...entered]);
    for (const program of programsIn(text))
      for (const folder of folders) {
        const runs = /^(npm|pnpm|yarn)$/.test(program) ? 'package.json' : program === 'make' ? 'Makefile' : undefined;
        const path = posix.join(folder, runs ?? program);
        if (found.has(path) || found.size >= MAX_SCRIPTS || path.startsWith('../')) continue;
        if (!runs && !/^[\w./-]*[./][\w-]+$/.test(program)) continue;
        // What a test runs is, as a rule, what it tests.
        if (!runs && !HARNESS.test(path) && (PRODUCT.test(path) || isTestPath(from))) continue;
        found.add(path);
        const content = await read(path);
        if (runs === 'package.json')
          await follow(Object.values(asObject(asObject(parseJson(content)).scripts)).join('\n'), path);
        else if (runs || /\.(ba|z)?sh$/.test(path) || /^#!.*sh\b/.test(content)) await follow(content, path);
      }
  }
  await follow(check ?? '', '');
  return found;
}
