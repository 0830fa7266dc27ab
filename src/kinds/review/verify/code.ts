import { cutToBytes, withinBytes } from '../../../core/bounded';
import type { Quotation } from '../../../core/fence';
import { quotedPath } from '../../../core/text';
import { linesBetween } from '../change/snapshots';
import type { Finding } from '../findings/finding';
import type { Sources } from '../findings/sources';
import type { Part, Snapshot } from '../saved';

const CONTEXT_LINES = 20;
const MAX_CODE_LINES = 100;
const MAX_LINE_LENGTH = 300;
/** Each batch pays for the change again, so a larger one is shown only around the findings. */
const WHOLE_CHANGE_BYTES = 16_000;
const MAX_EXCERPTS_BYTES = 64_000;

/** A line of text, and the line of the new version at which it stands. */
type Placed = [number: number, text: string];
type Window = { first: number; last: number };

const windowOf = ({ line, endLine }: Finding): Window =>
  line === null
    ? { first: 1, last: 0 }
    : { first: line - CONTEXT_LINES, last: Math.min((endLine ?? line) + CONTEXT_LINES, line + MAX_CODE_LINES) };

/** The lines in any of the windows, with "@@" at each jump. */
function excerpt(lines: Placed[], windows: Window[]): string {
  const kept = lines.filter(([number]) => windows.some(({ first, last }) => first <= number && number <= last));
  return kept
    .map(([number, text], index) => {
      const jumps = number > (kept[index - 1]?.[0] ?? number) + 1;
      return `${jumps ? '@@\n' : ''}${text.slice(0, MAX_LINE_LENGTH).toWellFormed()}`;
    })
    .join('\n');
}

/** A file's lines as the reviewers saw them. Each starts with a number or a space, so none can pose as a header. */
function changeOf(file: string, parts: Part[]): Placed[] {
  const header = `File: ${quotedPath(file)}`;
  const hunks = parts
    .filter(({ files }) => files.includes(file))
    .flatMap(({ text }) => text.split(/\n(?=File: )/))
    .filter((section) => section.startsWith(`${header}\n`) || section.startsWith(`${header} (`))
    .flatMap((section) => section.split('\n@@').slice(1));
  return hunks.flatMap((hunk) => {
    const lines = hunk.split('\n').filter(Boolean);
    const numbers = lines.map((line) => Number(/^ *\d+/.exec(line)?.[0] ?? 0));
    let last = numbers.find(Boolean) ?? 1;
    return lines.map((line, index): Placed => {
      last = numbers[index] || last;
      return [last, line];
    });
  });
}

const oldSideOf = ({ before = [] }: Snapshot): Placed[] =>
  before.flatMap(({ text, lines }) => text.split('\n').map((line, index): Placed => [lines[index] ?? 1, line]));

async function excerptsOf(
  snapshot: Snapshot,
  findings: Finding[],
  parts: Part[],
  isShownWhole: boolean,
  sources: Sources,
): Promise<Quotation[]> {
  const name = JSON.stringify(snapshot.path);
  const windows = findings.map(windowOf);
  const stretches = (await sources.read(snapshot.path)) ?? [];
  const lines = new Map(windows.flatMap(({ first, last }) => [...linesBetween(stretches, first, last)]));
  const numbered = [...lines].sort(([a], [b]) => a - b).map(([number, text]): Placed => [number, `${number} ${text}`]);
  const now = { label: `lines of ${name}`, text: excerpt(numbered, windows) };

  const change = changeOf(snapshot.path, parts);
  if (isShownWhole && change.length > 0) {
    const shown = new Set(change.map(([number]) => number));
    return [...lines.keys()].every((number) => shown.has(number)) ? [] : [now];
  }
  // A second look has no part for a file that is as it was, and only the snapshot says what the change removed.
  const [label, changed] =
    change.length > 0 ? [`the change to ${name}`, change] : [`lines of ${name} before the change`, oldSideOf(snapshot)];
  // Where nothing changed near the findings, what caused them is elsewhere in the file.
  const start = changed[0]?.[0] ?? 1;
  const text = excerpt(changed, windows) || excerpt(changed, [{ first: start, last: start + MAX_CODE_LINES }]);
  return [{ label, text }, now];
}

/** Only from files of the change, which the reviewers saw too: a file is not sent because a model named it. */
export async function codeFor(findings: Finding[], parts: Part[], sources: Sources): Promise<Quotation[]> {
  const isShownWhole = parts.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0) <= WHOLE_CHANGE_BYTES;
  const excerpts: Quotation[] = [];
  for (const file of new Set(findings.map((finding) => finding.file))) {
    const snapshot = sources.snapshots.get(file ?? '');
    const inFile = findings.filter((finding) => finding.file === file);
    if (snapshot) excerpts.push(...(await excerptsOf(snapshot, inFile, parts, isShownWhole, sources)));
  }
  const whole = parts.map(({ text }) => text).join('');
  // A fault outside the change, such as a broken caller, has no excerpt that would show its cause.
  const hasOutsider = findings.some(({ file }) => !sources.snapshots.has(file ?? ''));
  const change = isShownWhole || hasOutsider ? cutToBytes(whole, WHOLE_CHANGE_BYTES) : '';
  const named = excerpts.map(({ label, text }) => ({ path: label, text }));
  return [
    { label: 'the change', text: change },
    // The verifier is told of a cut in place, and the user can do nothing about it.
    ...withinBytes(named, MAX_EXCERPTS_BYTES, () => {}).map(({ path, text }) => ({ label: path, text })),
  ];
}
