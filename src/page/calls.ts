import { formatCost, formatDuration, formatTokens, sumKnown, totalUsage } from '../core/format';
import type { Call } from '../core/result';
import { count, withCommas } from '../core/text';
import type { SavedCall } from '../runs/run';
import { type Html, html, joined } from './html';
import { badge, byline, section } from './parts';

const percent = (value: number, most: number): string => `${((100 * value) / (most || 1)).toFixed(1)}%`;

/** Up to two values end to end, where `most` fills the width. Its figures must also stand beside it as text. */
export const bar = (most: number, first: number, second = 0): Html =>
  html`<svg class="bar" aria-hidden="true"><rect width="${percent(first, most)}" height="100%"/>${second > 0 && html`<rect class="second" x="${percent(first, most)}" width="${percent(second, most)}" height="100%"/>`}</svg>`;

const tokensOf = ({ usage }: Call): number => sumKnown([usage.inputTokens, usage.outputTokens]) ?? 0;

/** Time and tokens for each call, also for those that a retry replaced, since they were paid for. */
export function callsSection(calls: SavedCall[], describe: (call: Call) => string): Html | false {
  if (calls.length === 0) return false;
  const longest = Math.max(...calls.map(({ durationMs }) => durationMs));
  const largest = Math.max(...calls.map(tokensOf));
  const row = (call: SavedCall): Html => {
    const { usage, durationMs, status, current, model } = call;
    const { inputTokens, outputTokens } = usage;
    const figures = [
      inputTokens !== null && `${withCommas(inputTokens)} in`,
      outputTokens !== null && `${withCommas(outputTokens)} out`,
      formatCost(usage),
    ].filter(Boolean);
    const name = [
      describe(call),
      model !== call.seat && model && html`<span class="quiet">${model}</span>`,
      status !== 'ok' && badge(status, 'bad'),
      !current && badge('before the retry'),
    ];
    return html`<tr><th scope="row">${joined(name, ' ')}</th><td>${bar(longest, durationMs)}${formatDuration(durationMs)}</td><td>${bar(largest, inputTokens ?? 0, outputTokens ?? 0)}${figures.join(' · ') || 'not reported'}</td></tr>\n`;
  };
  const total = totalUsage(calls);
  const atLeast = (figure: string | null, isKnown: (call: Call) => boolean): string | null =>
    figure && (calls.every(isKnown) ? figure : `at least ${figure}`);
  return section(
    'Time and tokens',
    byline(
      `${count(calls.length, 'call')} in this run`,
      atLeast(formatTokens(total), ({ usage }) => formatTokens(usage) !== null),
      atLeast(formatCost(total), ({ usage }) => usage.costUsd !== null),
    ),
    html`<table class="calls"><thead><tr><th scope="col">Call</th><th scope="col">Time</th><th scope="col">Tokens</th></tr></thead><tbody>${calls.map(row)}</tbody></table>`,
  );
}
