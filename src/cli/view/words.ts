import { failureCause } from '../../core/errors';
import type { Activity, CheckEvent } from '../../core/events';
import { formatCost, formatDuration, formatTokens, totalUsage } from '../../core/format';
import type { Job } from '../../core/job';
import type { Call, CallLabel } from '../../core/result';
import { oneLine, withoutControls } from '../../core/text';
import type { LoadedKind } from '../../jobs/kinds';
import type { Run } from '../../runs/run';

export const SEPARATOR = ' · ';

export const tidy = (text: string): string => oneLine(withoutControls(text), 300);

export const describeStage = (label: CallLabel, kind: LoadedKind, job?: Job): string =>
  kind.describeStage?.(label, job) ?? (label.step === 'answer' ? '' : label.step);

export function describeCall(label: CallLabel, kind: LoadedKind): string {
  const stage = describeStage(label, kind);
  return stage ? `${label.seat} (${stage})` : label.seat;
}

export function describeActivity(activity: Activity): string {
  if (activity.type === 'text') return 'writing';
  return tidy(activity.type === 'tool' ? `${activity.name} ${activity.detail}` : `retrying: ${activity.message}`);
}

export function describeCheckEvent(event: CheckEvent): string {
  if (event.type === 'check-started') return 'running';
  if (event.test && event.passed === null) return 'no verdict';
  return event.passed === null ? 'not finished' : event.passed ? 'passed' : 'failed';
}

export function describeEnd(call: Call): string {
  if (call.error) return call.status === 'cancelled' ? 'stopped' : tidy(`failed: ${failureCause(call.error)}`);
  return [`done in ${formatDuration(call.durationMs)}`, formatTokens(call.usage)].filter(Boolean).join(', ');
}

/** Not every vendor reports a cost, and a part must not pass for the whole. */
function describeCost(calls: Call[]): string | null {
  const cost = formatCost(totalUsage(calls));
  const unpriced = calls.filter(({ usage, error, text }) => usage.costUsd === null && (!error || text !== ''));
  if (cost === null || unpriced.length === 0) return cost;
  const priced = [...new Set(calls.filter(({ usage }) => usage.costUsd !== null).map(({ profile }) => profile))];
  return unpriced.some(({ profile }) => priced.includes(profile))
    ? `at least ${cost}`
    : `${cost} (${priced.join(', ')} only)`;
}

/** The profile stands in where the agent does not say which model it used. */
function describeModels(calls: Call[]): string {
  const named = new Set(calls.filter(({ model }) => model).map(({ profile }) => profile));
  const names = calls.flatMap(({ model, profile }) => model || (named.has(profile) ? [] : profile));
  return tidy([...new Set(names)].join(', '));
}

/** `width` is the terminal's. A log gets the figures alone. */
export function closingLine(
  kind: LoadedKind,
  { id, state }: Run,
  saved: boolean,
  elapsedMs: number,
  width?: number,
): string {
  const usage = totalUsage(state.calls);
  const figures = [saved && `run ${id}`, formatDuration(elapsedMs), formatTokens(usage), describeCost(state.calls)];
  const isMendable =
    saved && !kind.solo && state.status === 'partial' && state.calls.some((call) => call.current && call.error);
  const retry = isMendable ? `\n\`cli-agents runs retry ${id}\` makes only the calls that are missing.` : '';
  const line = figures.filter(Boolean).join(SEPARATOR);
  const models = describeModels(state.calls);
  if (width === undefined || !models) return line + retry;
  return `${line}${(line + SEPARATOR + models).length > width ? '\n' : SEPARATOR}${models}${retry}`;
}
