// Tells a check that our sandbox or copy makes fail from one that fails for the project's own reasons.
// Nothing is run to find out: what the check complains of is held against what it was denied.
import { existsSync, statSync } from 'node:fs';
import { basename, isAbsolute, join, relative } from 'node:path';
import type { Failure } from '../../core/errors';
import { oneLine, shellWord } from '../../core/text';
import { isInside } from '../../files/folders';
import { readOpening } from '../../files/opening';
import { listHolding, listIgnored } from '../../git/listing';
import { listeningPorts } from '../../sandbox/ports';
import { hasMounts } from '../../sandbox/view';
import { SecretFiles } from '../../secrets/files';
import { ABSENT, DENIED, isComplaint, NO_NETWORK, READ_ONLY, REFUSED, UNSET } from './complaints';
import { findInstalled } from './installed';
import type { AttemptJob, Check } from './saved';

interface Suspect {
  line: string;
  /** If the task or a test has these words, the failure is the project's own business. */
  words?: string;
  cause: string;
  hint: string;
}

export const BUILD_HINT = 'Have --check build what it tests, as in "npm run build && npm test".';
const NETWORK_HINT =
  'Add --allow-network, as in `cli-agents runs retry last --allow-network`, or download what it needs in --setup.';
const FULL_RIGHTS = "--unsandboxed-check runs it, and so a model's code, with your full rights.";

/** These names lead nowhere in the checkout either. */
const RESERVED_HOST = /\w\.(invalid|test|example)(?![\w.-])/;
const LOCAL_PORT = /(?<=(?:localhost|127\.0\.0\.1|0\.0\.0\.0|::1|\bport)\W{1,4})\d+/gi;
const VARIABLE = /(?<=^\W?(?:export +)?)[A-Z][A-Z\d_]{3,}(?= *=)/gm;
const MAX_ENV_BYTES = 64 * 1024;

const pathsIn = (line: string): string[] =>
  [...(line.match(/[^\s'"`‘’:,;()[\]=]+/g) ?? []), ...(line.match(/(?<=['"`‘])[^'"`‘’]+(?=['"`’])/g) ?? [])].map(
    (word) => word.replace(/\.$/, '').replace(/^(\.\.?\/)+/, ''),
  );

const isSocket = (path: string): boolean => isAbsolute(path) && existsSync(path) && statSync(path).isSocket();

function* ofSandbox(job: AttemptJob, { output }: Check, lines: string[]): Generator<Suspect> {
  let servers: number[] | undefined;
  for (const line of lines) {
    const socket = pathsIn(line).find(isSocket);
    if (socket) {
      const hint = `Reach that server by a port, with --allow-network. ${FULL_RIGHTS}`;
      yield { line, words: socket, cause: "the sandbox hides this machine's sockets", hint };
    }
    const unreached = !job.allowNetwork && !RESERVED_HOST.test(line) && NO_NETWORK.exec(line)?.[0];
    if (unreached) yield { line, words: unreached, cause: 'the sandbox has no network', hint: NETWORK_HINT };
    if (!job.allowNetwork && REFUSED.test(line)) {
      servers ??= listeningPorts();
      // Where nothing listens, it is refused in the checkout too. Python names the port only in its traceback.
      if ((line.match(LOCAL_PORT) ?? output.match(LOCAL_PORT))?.some((port) => servers?.includes(Number(port))))
        yield { line, cause: "the sandbox keeps it from this machine's servers", hint: NETWORK_HINT };
    }
    const words = READ_ONLY.exec(line)?.[0] ?? (!hasMounts() && line.includes('/') && DENIED.exec(line)?.[0]);
    if (words) {
      const hint = `Have it write inside the project or $TMPDIR, and empty a large folder rather than remove it. ${FULL_RIGHTS}`;
      yield { line, words, cause: 'the sandbox does not let it change that path', hint };
    }
  }
}

function* ofOldBuilds(job: AttemptJob, { oldBuilds = [] }: Check, lines: string[]): Generator<Suspect> {
  const { root } = job.start;
  for (const line of lines.filter((each) => ABSENT.test(each))) {
    const named = pathsIn(line).map((path) => (isAbsolute(path) ? relative(root, path) : path));
    const build = oldBuilds.find((old) =>
      named.some((path) =>
        old.includes('site-packages')
          ? path === basename(old, '.py')
          : // What the old build lacks too is for a patch to supply.
            `${path}/`.startsWith(`${old}/`) &&
            (job.setup !== null || ['', '.js'].some((ending) => existsSync(join(root, path + ending)))),
      ),
    );
    if (build)
      yield { line, cause: `it needs ${build}, an old build that would hide what a patch does`, hint: BUILD_HINT };
  }
}

async function ofLeftFiles(job: AttemptJob, check: Check, lines: string[], signal: AbortSignal): Promise<Suspect[]> {
  const { root, keptBack = [] } = job.start;
  // A check such as `test -f .env` fails without a word.
  const absences = /^\[exit \d+\]$/.test(check.output)
    ? [job.check ?? '']
    : lines.filter((line) => ABSENT.test(line) || DENIED.test(line));
  if (absences.length === 0 && !lines.some((line) => UNSET.test(line))) return [];
  const { paths, secrets } = await findInstalled(root, job.hide ?? [], signal);
  const given = new Set(paths);
  const ignored = (await listIgnored(root, signal)).filter((path) => !given.has(path));
  const secret = [...keptBack, ...[...secrets].flatMap((path) => (isInside(root, path) ? relative(root, path) : []))];
  const files = new SecretFiles(job.hide, [root]);
  const suspect = (line: string, path: string): Suspect => ({
    line,
    cause: `its copy lacks ${path}, which ${secret.includes(path) ? 'is kept back as secret' : 'git ignores'}`,
    hint: files.isHidden(join(root, path))
      ? 'Take it out of --hide and `defaults.hide`, or choose a check that does without it.'
      : `If the agents may read it, give your first command again with --reveal ${shellWord(path)}, since a retry keeps its files. Otherwise have --setup make a stand-in.`,
  });
  const left = [...new Set([...secret, ...ignored])];
  const lacking = absences.flatMap((line) => {
    const named = pathsIn(line).map((path) => (isAbsolute(path) ? relative(root, path) : path));
    // A bare word, such as `config`, is too likely to be prose.
    const isNamed = (path: string): boolean =>
      named.some((name) => /[./]/.test(name) && (`/${path}`.endsWith(`/${name}`) || name.startsWith(`${path}/`)));
    return left.filter((path) => isNamed(path) && !job.task.includes(path)).map((path) => suspect(line, path));
  });
  const unset = left
    .filter((path) => /(^|[./])env(\.|$)/.test(path))
    .flatMap((path) => {
      const names = new Set(readOpening(join(root, path), MAX_ENV_BYTES)?.match(VARIABLE));
      return lines.flatMap((line) => {
        const name = UNSET.test(line) && line.match(/\w+/g)?.find((word) => names.has(word) && !process.env[word]);
        return name && !job.task.includes(name) ? suspect(line, path) : [];
      });
    });
  return [...lacking, ...unset];
}

/** Tests of error handling make up the very messages that the system gives. */
async function isProjectsOwn(words: string, { task, start }: AttemptJob, signal: AbortSignal): Promise<boolean> {
  if (task.toLowerCase().includes(words.toLowerCase())) return true;
  return (await listHolding({ directory: start.root, signal }, words)).some((path) => /test|spec|mock/i.test(path));
}

/** Null if nothing shows that we made it fail. */
export async function whyHindered(job: AttemptJob, check: Check, signal: AbortSignal): Promise<Failure | null> {
  if (check.passed) return null;
  const lines = [...new Set(check.output.split('\n'))].filter(isComplaint);
  const suspects = [
    ...ofOldBuilds(job, check, lines),
    ...(await ofLeftFiles(job, check, lines, signal)),
    ...(job.unsandboxedCheck ? [] : ofSandbox(job, check, lines)),
  ];
  const cleared = new Set<string>();
  for (const { line, words, cause, hint } of suspects) {
    if (words && (cleared.has(words) || (await isProjectsOwn(words, job, signal)))) cleared.add(words);
    else
      return {
        code: 'usage',
        message: `The check fails because ${oneLine(cause, 300)}: ${oneLine(line.trim(), 200)}`,
        hint,
      };
  }
  return null;
}

/** For a failure that may or may not be of our making. */
export const mayNeedNetwork = (job: AttemptJob, { passed, output, exitCode }: Check): boolean =>
  !passed &&
  !job.unsandboxedCheck &&
  !job.allowNetwork &&
  (exitCode === undefined ||
    output.split('\n').some((line) => isComplaint(line) && (REFUSED.test(line) || NO_NETWORK.test(line))));
