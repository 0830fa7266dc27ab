// Bugs caught against cost, with an interval for each row.
import { type Html, html } from '../../page/html';
import { asDollars, asTokens, describeInterval, percent } from './conclusions';
import { rowName } from './report';
import type { Score } from './saved';

const [WIDTH, HEIGHT] = [480, 320];
const PLOT = { left: 46, right: WIDTH - 26, top: 16, bottom: HEIGHT - 48 };
const RADIUS = 10;

export const CHART_STYLE = `
.chart{display:block;width:100%;max-width:36rem;font-size:13px;fill:var(--quiet)}
.chart .grid{stroke:var(--rule)}.chart .range{stroke:var(--bar);stroke-width:2;fill:none}
.chart circle{fill:var(--accent);stroke:var(--accent);stroke-width:1.5}
.chart .dot text{fill:var(--paper);font-size:12px;font-weight:650}
.chart .union circle{fill:var(--paper)}.chart .union text{fill:var(--accent)}`;

interface Measure {
  name: string;
  of(score: Score): number;
  format(amount: number): string | null;
}

/** The first that every seat reported, since a part of a cost must not pass for the whole. */
function measureFor(scores: Score[]): Measure {
  if (scores.every(({ unpriced }) => unpriced.length === 0))
    return { name: 'Cost of the reviews', of: ({ costUsd }) => costUsd ?? 0, format: asDollars };
  if (scores.every(({ uncounted }) => uncounted.length === 0))
    return {
      name: 'Tokens of the reviews, since not every seat reports a cost',
      of: ({ tokens }) => tokens ?? 0,
      format: (amount) => asTokens(amount)?.split(' ')[0] ?? null,
    };
  return {
    name: 'Reviews of each case, since not every seat reports tokens',
    of: ({ seats }) => seats.length,
    format: (amount) => (Number.isInteger(amount) ? String(amount) : null),
  };
}

/** From 0 to past `most`, in at most five round steps. */
function ticksTo(most: number): number[] {
  const magnitude = 10 ** Math.floor(Math.log10(most / 5));
  const step = magnitude * ([1, 2, 5].find((factor) => 5 * factor * magnitude >= most) ?? 10);
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_, index) => index * step);
}

/** Rows of the same cost would hide each other, so a later one steps aside. */
function spread(points: { x: number; y: number }[]): void {
  for (const [index, point] of points.entries()) {
    const covers = (other: typeof point): boolean =>
      Math.abs(other.x - point.x) <= RADIUS || Math.hypot(other.x - point.x, other.y - point.y) < 2 * RADIUS;
    const { x } = point;
    for (let step = 1; points.slice(0, index).some(covers); step++) point.x = x + (step % 2 ? -step : step);
  }
}

/** A dot has the number of its row in the table, which gives the same figures as text. */
export function chart(scores: Score[]): Html {
  const measure = measureFor(scores);
  const ticks = ticksTo(Math.max(...scores.map(measure.of)) || 1);
  const toX = (amount: number): number =>
    Math.round(PLOT.left + ((PLOT.right - PLOT.left) * amount) / (ticks.at(-1) ?? 1));
  const toY = (fraction = 0): number => Math.round(PLOT.bottom - (PLOT.bottom - PLOT.top) * fraction);
  const points = scores.map((score) => ({ score, x: toX(measure.of(score)), y: toY(score.caught / score.of) }));
  spread(points);
  const levels = [0, 0.25, 0.5, 0.75, 1].map(
    (level) =>
      html`<line class="grid" x1="${PLOT.left}" x2="${PLOT.right}" y1="${toY(level)}" y2="${toY(level)}"/><text x="${PLOT.left - 8}" y="${toY(level) + 4}" text-anchor="end">${percent(level)}</text>`,
  );
  const amounts = ticks.map(
    (tick) =>
      html`<text x="${toX(tick)}" y="${PLOT.bottom + 22}" text-anchor="middle">${tick ? measure.format(tick) : 0}</text>`,
  );
  const ranges = points.map(({ x, score: { interval } }) => {
    const [low, high] = interval.map(toY);
    return html`<path class="range" d="M${x - 4} ${low}h8m-4 0V${high}m-4 0h8"/>`;
  });
  const dots = points.map(
    ({ x, y, score }, index) =>
      html`<g class="dot${score.seats.length > 1 && ' union'}"><title>${rowName(score)}: ${score.caught} of ${score.of}, ${describeInterval(score)}</title><circle cx="${x}" cy="${y}" r="${RADIUS}"/><text x="${x}" y="${y + 4}" text-anchor="middle">${index + 1}</text></g>`,
  );
  const caption = html`<text x="${WIDTH / 2}" y="${HEIGHT - 4}" text-anchor="middle">${measure.name}</text>`;
  return html`<svg class="chart" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="Bugs caught against cost, with 95% intervals">${[levels, amounts, caption, ranges, dots]}</svg>`;
}
