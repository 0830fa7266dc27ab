import { loadConfig } from '../config/load';
import { Refusal, toFailure } from '../core/errors';
import type { Job } from '../core/job';
import { toList } from '../core/options';
import { Redactor } from '../core/redactor';
import { parseOutputPath } from '../files/output-file';
import type { Kind } from '../kinds/kind';
import type { JobOptions } from '../kinds/shared/options';
import {
  allowedCommands,
  type CommandLine,
  exclusive,
  parseAccess,
  resolveDirectory,
} from '../kinds/shared/preparation';
import { forgetRecent } from '../secrets/recent';
import { redactorFor } from '../secrets/redactor';
import { parseBudget } from './budget';
import { checkAddedFolders, checkImages, contextSetting } from './context-options';
import type { LoadedKind } from './kinds';
import { checkHiding, sandboxSetting } from './sandbox-options';

function repeatedModel(kind: Kind, models: string[]): string {
  const several = `cli-agents ${'agents' in kind.options ? kind.name : 'panel'} --agents ${models.join(',')}`;
  return `-m was given ${models.length} times, and only the last counts. To hear them all${kind.solo ? '' : ', as in a panel'}, use \`${several}\`.`;
}

/** Turns a request into a job, or throws a Refusal. No model is called. What it warns of is added to `warnings`. */
export async function prepareJob(
  kind: LoadedKind,
  options: JobOptions,
  line: CommandLine,
  warnings: string[],
): Promise<Job> {
  forgetRecent();
  let redactor = new Redactor();
  const warn = (text: string): void => {
    const message = redactor.shortened(text);
    warnings.push(message);
    options.onEvent?.({ type: 'warning', message });
  };
  exclusive({ '--detach': options.detach, '--no-save': options.noSave });
  exclusive({ '--continue': options.continue, '--run': options.run });
  const access = kind.access ?? parseAccess(options.access);
  const allowCommands = allowedCommands(options, access);
  const cwd = resolveDirectory(options.cwd);
  const config = await loadConfig(options.config, warn);
  const withheld = [...new Set([...config.profiles.values()].flatMap(({ keyEnv }) => toList(keyEnv)))];
  redactor = new Redactor(withheld);
  const followsUp = options.continue || options.run !== undefined;
  const parent = followsUp
    ? await (await import('./follow-up')).findParent(kind, options, cwd, line.notice)
    : undefined;
  const output = options.output === undefined ? null : parseOutputPath(options.output, options.detach);
  // With --continue, globs are typed in this folder, though the run may go on in another of the repository.
  const typedIn = options.continue ? cwd : (parent?.job.cwd ?? cwd);
  const sandbox = await sandboxSetting(options, access, config, typedIn, parent?.job);
  redactor = redactorFor({ cwd: parent?.job.cwd ?? cwd, hide: sandbox.hide, withheld });
  const context = { warn, notice: line.notice, signal: options.signal, redactor };
  const setting = {
    cwd: parent?.job.cwd ?? cwd,
    access,
    allowCommands,
    ...sandbox,
    ...(withheld.length > 0 && { withheld }),
  };
  const { maxCalls: calls, maxTotalTokens: tokens } = config.defaults;
  if (line.models && line.models.length > 1) warn(repeatedModel(kind, line.models));
  const job = await kind
    .prepare(options, {
      job: {
        ...setting,
        ...(await contextSetting(options, setting, parent?.job, context)),
        ...parseBudget(options, { calls, tokens }),
        output,
        warnings,
      },
      config,
      context,
      line,
      parent,
      source:
        options.from === undefined
          ? undefined
          : await (await import('./follow-up')).findSource(options.from, setting, context),
    })
    .catch((error: unknown) => {
      const { code, message, hint, ...details } = toFailure(error, redactor);
      throw new Refusal(code, message, hint, details);
    });
  job.title = redactor.shortened(job.title);
  checkImages(job, warn);
  checkAddedFolders(job, warn);
  checkHiding(job, [...job.seats.map(({ agent }) => agent), ...(kind.readers?.of(job) ?? [])], options, warn);
  return job;
}
