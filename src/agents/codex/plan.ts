import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal, usageError } from '../../core/errors';
import { asString } from '../../core/json';
import { count, normalName, paragraphs } from '../../core/text';
import type { Plan, PlanRequest } from '../../transports/process/program';
import { imageFiles, MAX_ARGUMENT_BYTES, NO_GUARD, option, sessionUuid } from '../shared/arguments';
import { type CodexConfig, codexHome, effectiveSetting, override, profilePath, readCodexConfig } from './config';
import { disable, ENDLESS_RETRIES, withRecovery } from './features';
import { guardCodex } from './guard';
import { sandboxTrial } from './sandbox-trial';
import { strictSchemaText } from './strict-schema';
import { summaryArgs } from './summaries';

/** `review --uncommitted` takes no prompt. The override replaces the user's own text, so that is repeated. */
function developerArgs(config: CodexConfig, instructions: string): string[] {
  const own = asString(effectiveSetting(config, 'developer_instructions'));
  const args = override('developer_instructions', paragraphs(own, instructions));
  const size = Buffer.byteLength(args.join(''));
  if (size <= MAX_ARGUMENT_BYTES) return args;
  throw new Refusal(
    'too_large',
    `The role and your developer instructions are ${count(size, 'byte')}, and codex-review-uncommitted takes at most ${count(MAX_ARGUMENT_BYTES, 'byte')}.`,
    'Use a shorter role, or codex-review with a prompt.',
  );
}

/** Codex would pass over a profile that does not exist, and send the prompt to its default provider. */
function providerArgs({ agent, env, cwd }: PlanRequest): string[] {
  const { codexProfile = null, localProvider } = agent.settings ?? {};
  const path = codexProfile && profilePath(codexHome(env, cwd), codexProfile);
  if (path && (/[\\/]/.test(codexProfile) || !existsSync(path)))
    throw usageError(
      `Codex has no profile "${codexProfile}".`,
      `Write ${path}, or correct codexProfile in the profile ${agent.profile}.`,
    );
  return [
    ...option('--profile', codexProfile),
    ...(localProvider ? ['--oss', ...option('--local-provider', localProvider)] : []),
  ];
}

function imageArgs(paths: string[]): string[] {
  if (!paths.some((path) => path.includes(','))) return paths.map((path) => `--image=${path}`);
  throw usageError('codex cannot read an image from a path with a comma.', 'Point TMPDIR at a folder without one.');
}

function subcommand(request: PlanRequest): string[] {
  if (request.agent.variant === 'review-uncommitted') return ['review', '--uncommitted'];
  if (request.agent.variant === 'review') return ['review', '-'];
  const session = sessionUuid(request);
  return session ? ['resume', session, '-'] : ['-'];
}

export async function planCodex(request: PlanRequest): Promise<Plan> {
  const { agent, access, instructions, cwd, env, scratchDir } = request;
  const tail = subcommand(request);
  const reviews = tail[0] === 'review';
  const takesPrompt = tail.includes('-');
  const reading = readCodexConfig(env, cwd, undefined, agent.settings?.codexProfile);
  // Where nothing depends on it, a configuration that we cannot read is for Codex to complain of.
  const config = await (access === 'inherit' && takesPrompt ? reading.catch(() => undefined) : reading);
  const guard = config && access !== 'inherit' ? guardCodex(request, config) : NO_GUARD;
  const images = imageFiles(request);
  const schema = request.schema && !reviews ? strictSchemaText(request.schema) : undefined;
  return withRecovery(request, {
    args: [
      'exec',
      '--json',
      '--skip-git-repo-check',
      ...disable(ENDLESS_RETRIES),
      ...providerArgs(request),
      ...guard.args,
      ...option('--model', agent.model),
      // A configured review model would beat --model.
      ...(reviews && agent.model ? override('review_model', agent.model) : []),
      ...(agent.effort ? override('model_reasoning_effort', normalName(agent.effort)) : []),
      ...summaryArgs(config),
      ...(request.conventions ? override('project_doc_max_bytes', 0) : []),
      ...(schema ? ['--output-schema', join(scratchDir, 'schema.json')] : []),
      ...(config && !takesPrompt ? developerArgs(config, instructions) : []),
      ...tail,
      ...imageArgs(images.paths),
    ],
    env: guard.env,
    stdin: takesPrompt ? paragraphs(instructions, request.prompt) : '',
    files: { ...guard.files, ...images.files, ...(schema && { 'schema.json': schema }) },
    warnings: guard.warnings,
    checkOwnSandbox: sandboxTrial(request, guard.args),
  });
}
