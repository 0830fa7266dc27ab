import type { ChalkInstance } from 'chalk';
import { alignColumns, formatAge } from '../core/format';
import { withoutControls } from '../core/text';
import type { ListedRun } from '../jobs/listing';
import { projectName } from '../runs/place';
import { paged } from './screen';
import { stdout } from './terminal';

const GAP = '  ';
const HEADER = ['ID', 'KIND', 'STARTED', 'REPOSITORY', 'AGENTS', 'OUTCOME'];
/** With less room than this beside the columns, a title takes a line of its own. */
const MIN_TITLE_WIDTH = 36;
/** Any unique start of an id will do, and a terminal has no room for all of it. */
const MIN_ID_LENGTH = 6;
/** What a column may be cut to, in the order in which they give way. */
const NARROWEST = { REPOSITORY: 10, AGENTS: 13, OUTCOME: 20 };
/** Left out one by one where cutting is not enough. */
const DISPENSABLE = ['AGENTS', 'KIND', 'STARTED'];

function describeAgents(agents: string[] | null): string {
  if (!agents || agents.length < 2) return agents?.[0] ?? '-';
  const seats = (name: string): number => agents.filter((each) => each === name).length;
  return [...new Set(agents)].map((name) => (seats(name) > 1 ? `${name}*${seats(name)}` : name)).join(',');
}

const describeOutcome = ({ status, outcome }: ListedRun): string =>
  outcome === null ? status : status === 'ok' ? outcome : `${status}: ${outcome}`;

const cell = (text: string): string => (/^[ -~]*$/.test(text) ? text : withoutControls(text).replace(/\s/g, ' '));

/** One whole line for each run, for grep and awk. */
function plainLines(runs: ListedRun[], searched: boolean): string[] {
  const now = Date.now();
  return alignColumns([
    ['ID', 'KIND', 'STATUS', 'STARTED', 'REPOSITORY', 'AGENTS', 'OUTCOME', 'TITLE', ...(searched ? ['MATCH'] : [])],
    ...runs.map((run) => [
      run.id,
      run.kind,
      run.status,
      formatAge(run.startedAt, now),
      cell(projectName(run.repository)),
      describeAgents(run.agents),
      run.outcome ?? '-',
      run.title,
      ...(searched ? [run.match ?? ''] : []),
    ]),
  ]);
}

/** The length at which no two of these ids begin alike. */
function uniqueLength(ids: string[]): number {
  let length = MIN_ID_LENGTH;
  while (new Set(ids.map((id) => id.slice(0, length))).size < ids.length) length++;
  return length;
}

const totalWidth = (widths: number[]): number =>
  widths.filter(Boolean).reduce((sum, each) => sum + GAP.length + each, -GAP.length);

/** A column that is left out gets no width. */
function fitColumns(natural: number[], room: number, leftOut = 0): number[] {
  const widths = HEADER.map((name, column) =>
    DISPENSABLE.slice(0, leftOut).includes(name) ? 0 : (natural[column] ?? 0),
  );
  for (const [name, narrowest] of Object.entries(NARROWEST)) {
    const column = HEADER.indexOf(name);
    const own = widths[column] ?? 0;
    widths[column] = Math.min(own, Math.max(narrowest, own - (totalWidth(widths) - room)));
  }
  return totalWidth(widths) <= room || leftOut === DISPENSABLE.length ? widths : fitColumns(natural, room, leftOut + 1);
}

function highlighter(words: string[], paint: ChalkInstance): (line: string) => string {
  const escaped = words.toSorted((a, b) => b.length - a.length).map((word) => word.replace(/[$()*+.?[-^{-}]/g, '\\$&'));
  const pattern = new RegExp(escaped.join('|'), 'gi');
  return (line) => (words.length > 0 ? line.replace(pattern, (word) => paint.bold.yellow(word)) : line);
}

async function terminalLines(runs: ListedRun[], words: string[], allIds: string[]): Promise<string[]> {
  const [{ default: cliTruncate }, { default: stringWidth }, paint] = await Promise.all([
    import('cli-truncate'),
    import('string-width'),
    stdout.paint(),
  ]);
  const widthOf = (text: string): number => (/^[ -~]*$/.test(text) ? text.length : stringWidth(text));
  const cut = (text: string, room: number): string => (widthOf(text) <= room ? text : cliTruncate(text, room));
  const { width } = stdout;
  const [now, idLength] = [Date.now(), uniqueLength(allIds)];
  const rows = runs.map((run) =>
    [
      run.id.slice(0, idLength),
      run.kind,
      formatAge(run.startedAt, now),
      projectName(run.repository),
      describeAgents(run.agents),
      describeOutcome(run),
    ].map(cell),
  );
  const natural = HEADER.map((name, column) =>
    rows.reduce((widest, row) => Math.max(widest, widthOf(row[column] ?? '')), name.length),
  );
  const widths = fitColumns(natural, width);
  const titleRoom = width - totalWidth(natural) - GAP.length;
  const join = (row: string[]): string =>
    row
      .flatMap((text, column) => {
        const room = widths[column];
        if (!room) return [];
        const fitted = cut(text, room);
        return fitted + ' '.repeat(Math.max(0, room - widthOf(fitted)));
      })
      .join(GAP);
  const isWide = titleRoom >= MIN_TITLE_WIDTH;
  const line = (row: string[], title: string): string =>
    cut(isWide ? join(row) + GAP + title : join(row).trimEnd(), width);
  const below = (text: string): string => cut(`${GAP}${text}`, width);
  const highlight = highlighter(words, paint);
  return [
    paint.bold(line(HEADER, 'TITLE')),
    ...runs.flatMap(({ title, match }, index) => [
      line(rows[index] ?? [], cell(title)),
      ...(isWide || title === match ? [] : [paint.dim(below(cell(title)))]),
      ...(match === undefined ? [] : [highlight(below(`› ${match}`))]),
    ]),
  ];
}

/** `words` were searched for. `allIds` gives those of every saved run, listed or not. */
export async function printRuns(runs: ListedRun[], words: string[], allIds: () => string[]): Promise<void> {
  if (!stdout.isTerminal) return stdout.text(`${plainLines(runs, words.length > 0).join('\n')}\n`);
  const lines = await terminalLines(runs, words, allIds());
  await paged(() => stdout.write(stdout.forLog(`${lines.join('\n')}\n`)));
}
