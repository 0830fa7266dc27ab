import { callAgent, unmadeCall } from '../call/call';
import { sizeProblem } from '../call/prompt-size';
import type { Seat } from '../core/agent';
import type { Failure } from '../core/errors';
import type { CheckEvent, RunEvent } from '../core/events';
import type { CallOrder, RecordedCall, RunContext } from '../core/job';
import { settingOf } from '../core/job';
import type { Redactor } from '../core/redactor';
import { publicCall, type Run, type SavedCall } from '../runs/run';
import { redactorFor } from '../secrets/redactor';
import { budgetObjection, estimateTokens } from './budget';

export interface JournalListener {
  onEvent(event: RunEvent): void;
  /** The state has changed, and should be saved. */
  onChange(): void;
  onCallFinished(): Promise<void>;
}

const journalKey = ({ seat, step, round, dependsOn = '' }: CallOrder): string =>
  `${seat.name} ${step} ${round} ${dependsOn}`.trim();

function checked(call: RecordedCall, { check, gaveUp }: CallOrder): RecordedCall {
  const problem = call.error ? null : check?.(call.text);
  const admission = call.error || problem ? null : gaveUp?.(call.text);
  if (admission) return { ...call, status: 'failed', error: admission, gaveUp: true };
  if (!problem) return call;
  const message = `The answer of ${call.seat} is not in the required form: ${problem}`;
  return {
    ...call,
    status: 'failed',
    error: { code: 'invalid_output', message, hint: 'Try again, or choose another agent.' },
  };
}

/** Makes a run's calls and records them. A call that an earlier attempt already made is not paid for again. */
export class Journal implements RunContext {
  /** In the order in which they started; a place stays empty until its call ends. */
  private readonly places: (SavedCall | undefined)[];
  /** Why a call was not made, if the budget stopped one. */
  overBudget: Failure | null = null;
  readonly redactor: Redactor;

  constructor(
    private readonly run: Run,
    readonly signal: AbortSignal,
    private readonly listener: JournalListener,
  ) {
    this.places = [...run.state.calls];
    this.redactor = redactorFor(run.job);
  }

  readonly warn = (text: string): void => {
    const message = this.redactor.shortened(text);
    if (this.run.state.warnings.includes(message)) return;
    this.run.state.warnings.push(message);
    this.listener.onEvent({ type: 'warning', message });
  };

  readonly record = (fields: object): void => {
    Object.assign(this.run.state, fields);
    this.listener.onChange();
  };

  readonly announce = (event: CheckEvent): void => {
    const { state } = this.run;
    state.checks ??= [];
    const latest = state.checks.at(-1);
    if (event.type === 'check-started')
      state.checks.push({ seat: event.seat, test: event.test, startedAt: new Date().toISOString() });
    else if (latest) latest.passed = event.passed;
    this.listener.onChange();
    this.listener.onEvent(event);
  };

  readonly tooLarge = (seat: Seat, prompt: string): string | null => sizeProblem(seat.agent, prompt, this.run.job);

  readonly isAnswered = (order: CallOrder): boolean => this.reusable(order, journalKey(order))?.status === 'ok';

  readonly callsFor = (order: CallOrder): RecordedCall[] => {
    const key = journalKey(order);
    const tries = this.run.state.calls.filter((call) => call.key === key && call.status !== 'cancelled');
    return tries.slice(tries.findLastIndex(({ step }) => step !== 'repair'));
  };

  readonly call = async (order: CallOrder): Promise<RecordedCall> => {
    const key = journalKey(order.repairs ?? order);
    const saved = this.reusable(order, key);
    if (saved) {
      saved.current = true;
      this.warnOfMasks(saved);
      this.listener.onEvent({ type: 'call-finished', ...publicCall(saved) });
      return saved;
    }
    const { job, state } = this.run;
    const objection = budgetObjection(this.run, order);
    if (objection) {
      this.overBudget ??= objection;
      return unmadeCall(order, order.access ?? job.access, objection);
    }
    const label = { seat: order.seat.name, step: order.step, round: order.round };
    const place = this.places.push(undefined) - 1;
    const active = { ...label, startedAt: new Date().toISOString() };
    state.active.push(active);
    this.listener.onEvent({ type: 'call-started', ...label });

    const request = {
      ...settingOf(job, order.access ?? job.access, order.copy),
      ...order.setting,
      agent: order.seat.agent,
      prompt: order.prompt,
      signal: this.signal,
      session: order.session ?? null,
      schema: order.schema ?? null,
      compose: order.compose,
      masksKeys: order.masksKeys,
      ...(order.repairs && { images: [] }),
    };
    // Object.assign, because spreading each of a million events would double the time that it takes to read them.
    const calling = callAgent(label, request, (event) =>
      event.type === 'warning' ? this.warn(event.message) : this.listener.onEvent(Object.assign(event, label)),
    );
    this.listener.onChange();
    const call: SavedCall = { ...checked(await calling, order), key, current: true };
    this.warnOfMasks(call);
    await order.keepWork?.(call);
    if (job.budget?.tokens) call.estimatedTokens = estimateTokens(call, order.prompt);
    if (call.estimatedTokens)
      this.warn(`${call.profile} reports no tokens, so the budget estimates them from the length of the text.`);
    if (!order.repairs) for (const replaced of state.calls) if (replaced.key === key) replaced.current = false;
    this.places[place] = call;
    state.calls = this.places.filter((each) => each !== undefined);
    state.active = state.active.filter((each) => each !== active);
    this.listener.onChange();
    this.listener.onEvent({ type: 'call-finished', ...publicCall(call) });
    await this.listener.onCallFinished();
    return call;
  };

  private warnOfMasks({ seat, masked = [] }: RecordedCall): void {
    for (const name of masked) this.warn(`The answer of ${seat} held the value of ${name}, which was replaced by ***.`);
  }

  private reusable(order: CallOrder, key: string): SavedCall | undefined {
    const latest = this.run.state.calls.findLast((call) => call.key === key && call.status !== 'cancelled');
    const awaitsRepair = latest?.error?.code === 'invalid_output' && latest.text !== '' && latest.step !== 'repair';
    return latest?.status === 'ok' || (awaitsRepair && order.check && !order.repairs) ? latest : undefined;
  }
}
