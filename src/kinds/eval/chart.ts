// Bugs caught against cost, with an interval for each row.
import { oneLine } from '../../core/text';
import { type Html, html } from '../../page/html';
import { asDollars, asTokens, describeInterval, percent } from './conclusions';
import { rowName } from './report';
import type { Score } from './saved';

const [WIDTH, HEIGHT] = [400, 300];
const PLOT = { left: 46, right: WIDTH - 26, top: 24, bottom: HEIGHT - 48 };
/** A ring is the larger, so that a seat with the same figures shows inside it. */
const RADIUS = { seat: 4.5, union: 7 };
const LABEL = { characterWidth: 7.6, height: 16, maxLength: 22 };

export const CHART_STYLE = `
.chart{display:block;width:100%;max-width:36rem;font-size:13px;fill:var(--quiet)}
.chart .grid{stroke:var(--rule)}.chart .range{stroke:var(--bar);stroke-width:2;fill:none}
.chart circle{fill:var(--accent);stroke:var(--accent);stroke-width:1.5}
.chart .dot text{fill:var(--ink);font-weight:600;stroke:var(--paper);stroke-width:3;paint-order:stroke}
.chart .leader{stroke:var(--quiet);stroke-width:.7}.chart .union circle{fill:none}`;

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

interface Box {
  x: number;
  y: number;
  width: number;
}

const overlap = (one: Box, other: Box): boolean =>
  Math.abs(one.x - other.x) < (one.width + other.width) / 2 && Math.abs(one.y - other.y) < LABEL.height;

/** The nearest free place beside a dot. Only labels give way: a dot stays at its value. */
function placeLabel({ x, y }: Box, text: string, taken: Box[]): Box {
  const width = text.length * LABEL.characterWidth;
  const places = Array.from(
    { length: 31 },
    (_, step) => (step % 2 ? -1 : 1) * Math.ceil(step / 2) * LABEL.height,
  ).flatMap((rise) => [1, -1].map((side) => ({ x: x + side * (width / 2 + 16), y: y + rise, width })));
  const inside = places.filter(
    (box) => box.x - width / 2 >= PLOT.left && box.x + width / 2 <= WIDTH && box.y >= 8 && box.y <= PLOT.bottom,
  );
  return inside.find((box) => !taken.some((other) => overlap(box, other))) ?? inside[0] ?? { x, y, width };
}

/** A seat has its name, after the number of its row in the table. A combination has its seats' numbers. */
function labelOf({ seats }: Score, scores: Score[]): string {
  const numbers = seats.map((seat) => scores.findIndex((score) => score.seats[0] === seat) + 1).join('+');
  return seats.length > 1 ? numbers : oneLine(`${numbers}. ${seats.join()}`, LABEL.maxLength);
}

export const chartKey = (scores: Score[]): string =>
  `● is one seat${scores.some(({ seats }) => seats.length > 1) ? ', and ○ the seats with those numbers together' : ''}. Each upright line is a 95% range. Higher and further left is better.`;

export function chart(scores: Score[]): Html {
  const measure = measureFor(scores);
  const ticks = ticksTo(Math.max(...scores.map(measure.of)) || 1);
  const toX = (amount: number): number =>
    Number((PLOT.left + ((PLOT.right - PLOT.left) * amount) / (ticks.at(-1) ?? 1)).toFixed(2));
  const toY = (fraction = 0): number => Math.round(PLOT.bottom - (PLOT.bottom - PLOT.top) * fraction);
  const points = scores.map((score) => ({
    score,
    x: toX(measure.of(score)),
    y: toY(score.caught / score.of),
    width: 2 * RADIUS.union,
  }));
  const taken: Box[] = [...points];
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
  const dots = points.map((point) => {
    const { x, y, score } = point;
    const text = labelOf(score, scores);
    const label = placeLabel(point, text, taken);
    taken.push(label);
    const [side, isUnion] = [Math.sign(label.x - x), score.seats.length > 1];
    const edge = Math.round(label.x - (side * label.width) / 2);
    return html`<g class="dot${isUnion && ' union'}"><title>${rowName(score)}: ${score.caught} of ${score.of}, ${describeInterval(score)}, ${measure.format(measure.of(score))}</title><path class="leader" d="M${x} ${y}L${edge - 2 * side} ${label.y}"/><circle cx="${x}" cy="${y}" r="${isUnion ? RADIUS.union : RADIUS.seat}"/><text x="${edge}" y="${label.y + 4}" text-anchor="${side > 0 ? 'start' : 'end'}">${text}</text></g>`;
  });
  const caption = html`<text x="${WIDTH / 2}" y="${HEIGHT - 4}" text-anchor="middle">${measure.name}</text>`;
  return html`<svg class="chart" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="Bugs caught against cost, with 95% intervals">${[levels, amounts, caption, ranges, dots]}</svg>`;
}
