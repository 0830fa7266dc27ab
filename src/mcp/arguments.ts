import * as z from 'zod/mini';
import { isRoleFile } from '../config/roles';

// The server runs outside its host's sandbox. So no argument names a file, a configuration or a command.

export const DEFAULT_WAIT_SECONDS = 45;

const about = <Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema =>
  schema.check(z.describe(description));
const optional = <Schema extends z.ZodMiniType>(schema: Schema, description: string): z.ZodMiniOptional<Schema> =>
  z.optional(about(schema, description));

const waitSeconds = optional(
  z.number().check(z.minimum(0), z.maximum(3600)),
  `How long to wait before returning status "running" and an id for the wait tool. Default ${DEFAULT_WAIT_SECONDS}`,
);
const id = about(z.string(), "A run's id");
const cwd = optional(z.string(), "The project's directory, as an absolute path. Default: where the server was started");
const model = optional(z.string(), 'claude, codex, gemini or another profile, optionally as PROFILE:MODEL');
const agents = optional(
  z.union([z.array(z.string()), z.string()]),
  'The seats, such as ["claude", "codex"]. A profile may repeat',
);

const common = {
  cwd,
  systemprompt: optional(
    z
      .string()
      .check(
        z.refine(
          (name) => !isRoleFile(name),
          "Give a role's name; `cli-agents roles` lists them. A file is not accepted",
        ),
      ),
    "A role's name, such as architect_reviewer, security_reviewer or default_planner",
  ),
  effort: optional(z.string(), 'Reasoning effort, such as low, medium or high'),
  timeout: optional(z.union([z.number(), z.string()]), 'The limit for each call: seconds, or 90s, 5m, 1h'),
  waitSeconds,
};

function accessArgument(allowWrite: boolean): z.ZodMiniOptional<z.ZodMiniType<string>> {
  return allowWrite
    ? optional(
        z.enum(['read-only', 'workspace-write'], 'Use read-only or workspace-write; inherit is never available here'),
        'Default read-only',
      )
    : optional(
        z.enum(
          ['read-only'],
          'This server is read-only. Leave access out, or have the user start it as `cli-agents mcp --allow-write`',
        ),
        'Always read-only on this server',
      );
}

// Its return type is too long to be worth spelling out: each tool's handler infers its arguments from it.
export function toolArguments(allowWrite: boolean) {
  const conversation = {
    ...common,
    access: accessArgument(allowWrite),
    run: optional(z.string(), 'The id of an earlier run of this tool to follow up on, with the same agents'),
  };
  const topic = about(
    z.string(),
    'The question, with all the context it needs. The agents can read the project, but not your conversation',
  );
  const council = {
    ...conversation,
    agents,
    synthesizeWith: optional(z.string(), 'The profile that writes the synthesis'),
  };
  return {
    ask: z.strictObject({ prompt: topic, model, ...conversation }),
    panel: z.strictObject({ topic, ...council }),
    debate: z.strictObject({
      topic: z.optional(topic),
      ...council,
      rounds: optional(z.int().check(z.minimum(1)), 'The most rounds. Default 5'),
    }),
    review: z.strictObject({
      focus: optional(z.string(), 'What to look at most'),
      model,
      agents,
      base: optional(z.string(), 'Review the commits since the merge base with this ref'),
      commit: optional(z.string(), 'Review this commit'),
      staged: optional(z.boolean(), 'Review what is staged'),
      uncommitted: optional(z.boolean(), 'Review what is not committed, untracked files included'),
      ...common,
    }),
    wait: z.strictObject({ id, waitSeconds }),
    stop: z.strictObject({ id }),
    runs: z.strictObject({ cwd: optional(z.string(), 'List only the runs in this directory') }),
  };
}
