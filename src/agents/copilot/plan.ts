import { Refusal } from '../../core/errors';
import { paragraphs } from '../../core/text';
import type { Plan, PlanRequest } from '../../transports/process/program';
import { imageFiles, NO_GUARD, option, privateTemp, sessionUuid } from '../shared/arguments';
import { guardCopilot } from './guard';
import { planTelemetry } from './telemetry';

export const SIGN_IN_HINT = 'Run `copilot login`, or set a valid COPILOT_GITHUB_TOKEN.';

function explainFailedStart(stderr: string): undefined {
  if (/No authentication information/.test(stderr))
    throw new Refusal('auth', 'copilot is not signed in.', SIGN_IN_HINT);
  if (/No session.* matched/.test(stderr))
    throw new Refusal('session_not_found', 'copilot has no such session.', 'Start a new one, without --session.');
  return undefined;
}

export function planCopilot(request: PlanRequest): Plan {
  const { agent, access, instructions, prompt, addDirs = [] } = request;
  const guard = access === 'inherit' ? NO_GUARD : guardCopilot(request);
  const temp = privateTemp(request);
  const images = imageFiles(request);
  const telemetry = planTelemetry(request.env, temp.path);
  const session = sessionUuid(request);
  const text = paragraphs(instructions, prompt);
  return {
    ...guard,
    args: [
      '--output-format=json',
      '--stream=on',
      '--no-ask-user',
      // It would also run a newer version that it has downloaded, and not the one that we checked.
      '--no-auto-update',
      ...guard.args,
      ...addDirs.flatMap((folder) => option('--add-dir', folder)),
      ...images.paths.flatMap((path) => option('--attachment', path)),
      ...option('--model', agent.model),
      ...option('--reasoning-effort', agent.effort),
      ...(session ? [`--resume=${session}`] : []),
    ],
    // A resumed session would move to the folder where it began, which the guard does not cover.
    env: { ...temp.env, ...telemetry.env, COPILOT_DISABLE_RESUME_AUTO_CD: '1', ...guard.env },
    stdin: text.startsWith('/') ? `\n${text}` : text,
    files: { ...temp.files, ...images.files, ...guard.files },
    warnings: [...guard.warnings, ...telemetry.warnings],
    recover: explainFailedStart,
  };
}
