import * as z from 'zod/mini';
import { MANIFESTS } from '../agents';
import { toMilliseconds } from '../core/numbers';
import { ACCESS_MODES, SEVERITIES } from '../core/vocabulary';

const described = <Schema extends z.ZodMiniType>(schema: Schema, description: string): z.ZodMiniOptional<Schema> =>
  z.optional(schema.check(z.describe(description)));

const name = z.string({ error: 'must be a name' }).check(z.regex(/\S/, 'must not be empty'));

const DURATION = 'must be seconds, or a time such as 90s, 5m or 1h';
const duration = z
  .union([z.number(), z.string()], { error: DURATION })
  .check(z.refine((value) => toMilliseconds(value) !== undefined, DURATION));

const word = z.union([z.string(), z.number()], { error: 'must be text; put it in quotes' });
const commandLine = z.array(word, { error: 'must be a list, such as [ollama, run, some-model]' });
const args = z.array(word, { error: 'must be a list of further arguments, or [] for none' });

const names = z.union([z.array(name), name], { error: 'must be a name or a list of them' });
const positive = z.int({ error: 'must be a whole number' }).check(z.minimum(1, 'must be 1 or more'));
const yesOrNo = z.boolean({ error: 'must be true or false' });
const variable = z
  .string({ error: "must be a variable's name" })
  .check(z.regex(/^[A-Za-z_]\w*$/, "must be a variable's name, not the key itself"));
const MAPPING = { error: 'must be a mapping of names to values' };

const limits = {
  timeout: described(duration, 'The limit for a whole call'),
  idleTimeout: described(duration, 'The limit for a call that prints nothing'),
};

export const defaultsSchema = z.strictObject(
  {
    model: described(name, 'The profile for ask and review'),
    agents: described(
      z.union([z.array(name), name], { error: 'must be a list of profiles, or profiles separated by commas' }),
      'The seats of a panel or debate',
    ),
    synthesizeWith: described(name, 'The profile that writes the synthesis'),
    sandbox: described(yesOrNo, 'Run every guarded call inside the sandbox'),
    hide: described(names, 'Globs of files to keep from the agents, as secrets are'),
    maxCalls: described(positive, 'The most calls that one run may make'),
    maxTotalTokens: described(positive, 'No call starts once a run has used this many tokens'),
    ...limits,
  },
  MAPPING,
);

export const accessSchema = z.strictObject(
  { 'read-only': z.optional(args), 'workspace-write': z.optional(args), inherit: z.optional(args) },
  { error: 'must list arguments for each mode, such as { read-only: [] }' },
);

const APIS = MANIFESTS.flatMap(({ name, remote }) => (remote ? name : []));

const agentKeys: object = Object.fromEntries(
  MANIFESTS.flatMap(({ settings = {} }) => Object.entries(settings)).map(([key, about]) => [
    key,
    described(name, about),
  ]),
);

export const profileSchema = z.strictObject(
  {
    description: described(z.string({ error: 'must be text' }), 'Shown by `cli-agents profiles`'),
    extends: described(name, 'Another profile, or PROFILE:MODEL'),
    providerModel: described(name, "The vendor's name for a model"),
    systemprompt: described(name, 'A role, or a file relative to this one'),
    effort: described(name, 'Reasoning effort'),
    ...limits,
    command: described(
      commandLine.check(z.minLength(1, 'must name a program')),
      'A program that reads a prompt and prints an answer',
    ),
    api: described(z.enum(APIS, { error: `must be one of ${APIS.join(', ')}` }), 'The protocol of a server'),
    acp: described(
      commandLine.check(z.minLength(1, 'must name a program')),
      'A program that speaks the Agent Client Protocol',
    ),
    access: described(
      z.union([accessSchema, z.array(z.enum(ACCESS_MODES, { error: `must be one of ${ACCESS_MODES.join(', ')}` }))], {
        error: 'must be such as { read-only: [] } for a command, or [read-only] for a remote agent',
      }),
      "A command's extra arguments for each access mode that it supports, or the modes that a remote agent is set up for",
    ),
    sandbox: described(yesOrNo, "Run this profile's guarded calls inside the sandbox"),
    writable: described(names, 'Where it keeps its state, which stays writable inside the sandbox'),
    keyEnv: described(
      z.union([variable, z.array(variable)], { error: "must be a variable's name, not the key itself" }),
      'The variable that holds its key',
    ),
    keyHeader: described(name, "The header that takes a server's key, in place of Authorization: Bearer"),
    headers: described(
      z.record(z.string(), z.union([word, z.boolean()], { error: 'must be text; put it in quotes' }), MAPPING),
      'Further headers for a server. $NAME stands for a variable of keyEnv',
    ),
    body: described(
      z.record(z.string(), z.unknown(), MAPPING),
      "Further fields of a server's request; null removes one",
    ),
    contextTokens: described(positive, "The size of its model's context, to which a review's parts are fitted"),
    ...agentKeys,
  },
  MAPPING,
);

const GLOB = "must be a name or a glob, such as dist or '*.snap'";
const glob = z.string({ error: GLOB }).check(z.regex(/^\s*(?!!)\/*[^\s/]/, GLOB));
const INSIDE = 'must be the path of a file inside the repository, from its top and with forward slashes';
const pathInside = z
  .string({ error: INSIDE })
  .check(z.regex(/^(?![/~]|[A-Za-z]:|(?:.*\/)?\.\.(?:\/|$))[^\\\r\n]*[^\\\s/.]$/, INSIDE));
const COMMAND = 'must be a shell command, as text';
const shellCommand = z.string({ error: COMMAND }).check(z.regex(/\S/, 'must not be empty'));
const GATES = [...SEVERITIES, 'none'] as const;

export const reviewSchema = z.strictObject(
  {
    agents: described(
      z.union([z.array(name), name], { error: 'must be a list of profiles, or profiles separated by commas' }),
      'The reviewers, each [ROLE=]PROFILE[:MODEL]',
    ),
    exclude: described(z.union([z.array(glob), glob], { error: GLOB }), 'Globs of the files to leave out'),
    failOn: described(
      z.enum(GATES, { error: `must be one of ${GATES.join(', ')}` }),
      'Exit 3 on a finding this bad or worse',
    ),
    verify: described(yesOrNo, 'Have a second agent try to refute each finding'),
    baseline: described(pathInside, "The team's file of dismissals, from the top of the repository"),
  },
  MAPPING,
);

export const attemptSchema = z.strictObject(
  {
    check: described(shellCommand, 'Tests each patch of attempt and fix, from the top of the repository'),
    setup: described(shellCommand, 'Prepares each copy first, from the top of the repository'),
    checkTimeout: described(duration, 'The limit for each check and set-up'),
  },
  MAPPING,
);

const sections = { review: z.nullish(reviewSchema), attempt: z.nullish(attemptSchema) };

/** Whoever can commit writes this file, so it has no key that defines what runs, or where anything is sent. */
export const repositorySchema = z.strictObject(sections, MAPPING);

export const configSchema = z.strictObject(
  {
    defaults: z.nullish(defaultsSchema),
    profiles: z.nullish(z.record(z.string(), profileSchema, MAPPING)),
    ...sections,
  },
  MAPPING,
);

export type ConfigData = z.infer<typeof configSchema>;
export type Defaults = z.infer<typeof defaultsSchema>;
export type ProfileSettings = z.infer<typeof profileSchema>;
export type ReviewSettings = z.infer<typeof reviewSchema>;
export type Sections = z.infer<typeof repositorySchema>;
