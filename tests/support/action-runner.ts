import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
// Runs the steps of action.yml as a runner would, with a folder in place of GitHub's cache.
import { parse } from 'yaml';
import type { World } from './plain-world';
import { PROJECT_ROOT } from './plain-world';

const ACTION = parse(readFileSync(join(PROJECT_ROOT, 'action.yml'), 'utf8'));

/** A later `step` of a job finds the runner's temporary folder as the one before left it. */
export async function runAction(
  world: World,
  github: object,
  given: Record<string, string>,
  jobEnv: object,
  { matrix = null as object | null, step: position = 1 } = {},
) {
  const [temp, cache] = [join(world.root, 'runner-temp'), join(world.root, 'runner-cache')];
  if (position === 1) rmSync(temp, { recursive: true, force: true });
  for (const folder of [temp, cache]) mkdirSync(folder, { recursive: true });
  const context = {
    github,
    runner: { temp },
    inputs: {},
    steps: {},
    'toJSON(matrix)': JSON.stringify(matrix, null, 2),
  };
  const lookUp = (path: string) => path.split('.').reduce((value, key) => value?.[key], context);
  const evaluate = (template: string) => template.replace(/\$\{\{ (.+?) \}\}/g, (_, path) => lookUp(path) ?? '');
  for (const [name, input] of Object.entries(ACTION.inputs))
    context.inputs[name] = given[name] ?? evaluate(input.default);

  let [code, failedStep, log] = [0, undefined, ''];
  for (const step of ACTION.runs.steps) {
    const conditions = step.if?.split(' && ') ?? [];
    if (code !== 0 && !conditions.includes('always()')) continue;
    if (!conditions.every((each) => each === 'always()' || lookUp(each))) continue;
    if (step.uses) {
      const [path, key] = [evaluate(step.with.path), evaluate(step.with.key)];
      if (step.uses.includes('restore')) {
        const keys = readdirSync(cache).filter((each) => each.startsWith(evaluate(step.with['restore-keys'])));
        if (keys.length > 0) cpSync(join(cache, keys.sort().at(-1)), path, { recursive: true });
      } else if (!existsSync(join(cache, key))) cpSync(path, join(cache, key), { recursive: true });
      continue;
    }
    const output = join(temp, 'output');
    writeFileSync(output, '');
    const env = {
      ...jobEnv,
      ...{
        GITHUB_ACTIONS: 'true',
        GITHUB_ACTION: `__review_${position}`,
        GITHUB_ACTION_PATH: PROJECT_ROOT,
        GITHUB_REPOSITORY: 'team/shop',
        RUNNER_TEMP: temp,
      },
      ...{ GITHUB_OUTPUT: output, GITHUB_STEP_SUMMARY: join(temp, 'summary') },
      ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, evaluate(value)])),
    };
    const finished = await world.run('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run], {
      env,
      limitMs: 120_000,
    });
    const outputs = readFileSync(output, 'utf8').split('\n');
    context.steps[step.id] = { outputs: Object.fromEntries(outputs.map((line) => line.split('='))) };
    log += finished.stdout + finished.stderr;
    if (finished.code !== 0) [code, failedStep] = [finished.code, step.name];
  }
  return { code, failedStep, log };
}
