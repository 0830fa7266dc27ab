import type { ErrorCode, Failure } from '../core/errors';
import { sumKnown } from '../core/format';
import type { Budget, CallOrder, Job, RecordedCall } from '../core/job';
import { parseInteger } from '../core/numbers';
import type { OptionValues } from '../core/options';
import { count } from '../core/text';
import type { BUDGET_OPTIONS } from '../kinds/shared/options';
import type { Run } from '../runs/run';

const CHARACTERS_PER_TOKEN = 4;
/** These end a call before any model is reached. */
const UNSPENT: ErrorCode[] = ['usage', 'not_installed', 'unsupported_version', 'auth', 'session_not_found'];

/** The options win over `standing`. */
export function parseBudget(
  { maxCalls, maxTotalTokens }: OptionValues<typeof BUDGET_OPTIONS>,
  standing: Budget = {},
): Pick<Job, 'budget'> {
  const calls = maxCalls === undefined ? standing.calls : parseInteger('--max-calls', maxCalls, 1);
  const tokens = maxTotalTokens === undefined ? standing.tokens : parseInteger('--max-total-tokens', maxTotalTokens, 1);
  return calls || tokens ? { budget: { calls, tokens } } : {};
}

const reportedTokens = ({ usage }: RecordedCall): number | null => sumKnown([usage.inputTokens, usage.outputTokens]);

/** Undefined where the agent reported them, or no model was reached. */
export function estimateTokens(call: RecordedCall, prompt: string): number | undefined {
  if (reportedTokens(call) !== null || call.text === '') return undefined;
  return Math.ceil((prompt.length + call.text.length) / CHARACTERS_PER_TOKEN);
}

/** Why this call may not start, or null if it may. */
export function budgetObjection({ id, job, state }: Run, { keepsReserve }: CallOrder): Failure | null {
  if (!job.budget) return null;
  const { calls = Infinity, tokens = Infinity } = job.budget;
  const paid = state.calls.filter(({ error, text }) => !error || text !== '' || !UNSPENT.includes(error.code));
  const amounts = paid.map((call) => reportedTokens(call) ?? call.estimatedTokens ?? estimateTokens(call, '') ?? 0);
  const spent = amounts.reduce((sum, amount) => sum + amount, 0);
  const objection = (message: string, flag: string): Failure => ({
    code: 'budget',
    message,
    hint: `\`cli-agents runs retry ${id} ${flag} N\` goes on with a larger one, which counts what is spent already.`,
  });
  if (paid.length + state.active.length + (keepsReserve ? 1 : 0) >= calls)
    return objection(`The budget of ${count(calls, 'call')} is too small for the whole job.`, '--max-calls');
  // The largest call so far stands for this one, and for each that is in progress.
  const expected = keepsReserve
    ? amounts.reduce((most, amount) => Math.max(most, amount), 0) * (state.active.length + 1)
    : 0;
  if (spent + expected < tokens) return null;
  return objection(`The budget of ${count(tokens, 'token')} is too small for the whole job.`, '--max-total-tokens');
}
