import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import Ajv04 from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { expect, vi } from 'vitest';
import { parseSelection } from '../../src/kinds/review/change/selection';
import { readChange } from '../../src/kinds/review/collect';
import { findChange } from '../../src/kinds/review/find-change';
import type { ReviewOptions } from '../../src/kinds/review/options';
import type { ReviewJob, ReviewSpec } from '../../src/kinds/review/saved';
import { repeatedOptions } from '../../src/kinds/review/second-look/options';
import { redactorFor } from '../../src/secrets/redactor';
import { seatNamed } from '../structured/scripted-context';
import { createWorld } from '../support/world';

/** Collects the change as the options alone say. */
export async function prepareReview(given, { diff = '', ...context }) {
  const options = context.parent ? repeatedOptions(given, context.parent.job.review) : given;
  const selection = parseSelection(options, Boolean(context.parent));
  return readChange(
    { options, ...(await findChange(selection, options, context, async () => Buffer.from(diff))) },
    context,
  );
}

/** A real repository, with this process's git pointed at its throwaway user. */
export async function createRepository() {
  const world = await createWorld(undefined, { vendors: false });
  vi.unstubAllEnvs();
  for (const name of Object.keys(process.env)) if (/^(GIT|XDG)_/.test(name)) vi.stubEnv(name, undefined);
  for (const name of ['HOME', 'GIT_CONFIG_NOSYSTEM']) vi.stubEnv(name, world.env[name]);
  const warnings: string[] = [];
  const write = (files: Record<string, string>) => world.put(world.repo, files);
  return {
    ...world,
    warnings,
    write,
    commit(files: Record<string, string> = {}) {
      write(files);
      world.git('add', '--all');
      world.git('commit', '-qm', 'next');
    },
    prepare: (options: ReviewOptions, { cwd = world.repo, diff = '' as string | Buffer, hide = [] } = {}) =>
      prepareReview(options, {
        cwd,
        focus: options.focus ?? '',
        diff,
        hide,
        redactor: redactorFor({}),
        warn: (message) => warnings.push(message),
        signal: new AbortController().signal,
      }),
  };
}

export const textOf = (spec: ReviewSpec) => spec.parts.map(({ text }) => text).join('');
export const filesOf = (spec: ReviewSpec) => spec.parts.flatMap(({ files }) => files);

export const numberedLines = (amount: number, word = 'line') =>
  Array.from({ length: amount }, (_, index) => `${word} ${index + 1};\n`).join('');

export const refusal = (message: RegExp, hint = /./) => ({
  code: 'usage',
  message: expect.stringMatching(message),
  hint: expect.stringMatching(hint),
});

export const specOf = (overrides: Partial<ReviewSpec> = {}): ReviewSpec => ({
  description: 'the staged change',
  focus: '',
  format: 'text',
  failOn: null,
  root: process.cwd(),
  version: { kind: 'diff' },
  parts: [{ files: ['src/a.js'], text: 'File: src/a.js\n' }],
  snapshots: [{ path: 'src/a.js', whole: true, stretches: [{ start: 1, text: numberedLines(9).trimEnd() }] }],
  skipped: [],
  unreviewable: [],
  ...overrides,
});

export const jobOf = (review: ReviewSpec, overrides: Partial<ReviewJob> = {}): ReviewJob => ({
  kind: 'review',
  title: 'review',
  cwd: review.root,
  access: 'read-only',
  allowCommands: [],
  output: null,
  seats: [seatNamed('a')],
  quorum: null,
  concurrency: 8,
  review,
  ...overrides,
});

export const claimOf = (overrides = {}) => ({
  severity: 'high' as const,
  title: 'Off by one',
  explanation: 'It reads past the end.',
  suggestion: null,
  file: 'src/a.js',
  line: 3,
  endLine: 3,
  quote: 'line 3;',
  ...overrides,
});

export const findingOf = (overrides = {}) => ({ ...claimOf(), located: true, seats: ['a'], ...overrides });

let validateSarif;

/** What the SARIF 2.1.0 schema finds wrong with a log. */
export function sarifErrors(log: unknown) {
  const path = createRequire(import.meta.url).resolve('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
  validateSarif ??= addFormats(new Ajv04({ strict: false, unicodeRegExp: false })).compile(
    JSON.parse(readFileSync(path, 'utf8')),
  );
  return validateSarif(log) ? [] : validateSarif.errors;
}
