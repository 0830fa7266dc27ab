import { type ParseToken, parseAnsiSequences } from 'ansi-sequence-parser';

const [CELL_WIDTH, LINE_HEIGHT, MARGIN] = [8.4, 19, 18];
const PLAIN = '#d8dee9';
const COLOURS: Record<string, string> = {
  red: '#f47067',
  green: '#6bc46d',
  yellow: '#e3b341',
  blue: '#6cb6ff',
  magenta: '#dcbdfb',
  cyan: '#56d4dd',
};

const escaped = (text: string): string => text.replace(/[&<>]/g, (mark) => `&#${mark.codePointAt(0)};`);

function span({ value, foreground, decorations }: ParseToken): string {
  const colour = foreground?.type === 'named' && COLOURS[foreground.name.replace('bright', '').toLowerCase()];
  const attributes = [
    colour && ` fill="${colour}"`,
    decorations.has('bold') && ' font-weight="bold"',
    decorations.has('dim') && ' fill-opacity=".65"',
  ].filter(Boolean);
  return attributes.length > 0 ? `<tspan${attributes.join('')}>${escaped(value)}</tspan>` : escaped(value);
}

/** Draws a screen of text with colours, as tmux captures it. */
export function terminalSvg(screen: string, columns: number): string {
  const lines: string[] = [''];
  for (const token of parseAnsiSequences(screen.trimEnd())) {
    const [first = '', ...rest] = token.value.split('\n').map((value) => value && span({ ...token, value }));
    lines.push(lines.pop() + first, ...rest);
  }
  const [width, height] = [Math.ceil(columns * CELL_WIDTH) + 2 * MARGIN, lines.length * LINE_HEIGHT + 2 * MARGIN];
  const rows = lines.map(
    (line, row) => `<text x="${MARGIN}" y="${MARGIN + 14 + row * LINE_HEIGHT}" xml:space="preserve">${line}</text>`,
  );
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">
<title>A terminal</title>
<rect width="100%" height="100%" rx="8" fill="#1c2128"/>
<g font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14" fill="${PLAIN}">
${rows.join('\n')}
</g>
</svg>
`;
}
