import { count } from '../core/text';
import { highlightLines, languageOf } from './code';
import { type Content, type Html, html } from './html';

export interface DiffLine {
  sign: '+' | '-' | ' ';
  /** In the new version. Null for a removed line, and where it is not known. */
  number: number | null;
  text: string;
}

/** Something said about some lines of the new version. It stands under the last of them. */
export interface Note {
  line: number;
  endLine: number;
  content: Html;
}

export interface FileDiff {
  path: string;
  /** Such as "new file". */
  remarks: string[];
  hunks: DiffLine[][];
}

interface Row extends DiffLine {
  code: Content;
  isMarked: boolean;
  notes: Html[];
}

const CONTEXT = 3;
const SHORTEST_FOLD = 6;
const LONGEST_FOLD = 2000;
/** With more changed lines than this, only those near a note are unfolded. */
const MAX_OPEN_CHANGES = 300;
const MAX_LINE_LENGTH = 2000;
const ROW_CLASSES = { '+': 'row added', '-': 'row removed', ' ': 'row' };

const shortened = (text: string): string =>
  text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH).toWellFormed()} […]` : text;

/** Each version is highlighted as a whole, so that a string or a comment can span lines. */
function rowsOf(hunk: DiffLine[], language: string): Row[] {
  const version = (without: DiffLine['sign']): Content[] => {
    const lines = hunk.filter(({ sign }) => sign !== without).map(({ text }) => text.replace(/\r$/, ''));
    const startsInComment = /^\s+\*(\s|\/|$)/.test(lines[0] ?? '');
    const code = [startsInComment ? '/*' : '', ...lines].map(shortened).join('\n');
    return highlightLines(code, language).slice(1).reverse();
  };
  const [before, after] = [hunk.some(({ sign }) => sign === '-') ? version('+') : [], version('-')];
  return hunk.map((line) => {
    const old = line.sign !== '+' && before.pop();
    return { ...line, code: line.sign === '-' ? old : after.pop(), isMarked: false, notes: [] };
  });
}

/** Returns the notes whose lines are not there. */
function placeNotes(rows: Row[], notes: Note[]): Note[] {
  const byNumber = new Map(rows.map((row) => [row.number, row]));
  return notes.filter(({ line, endLine, content }) => {
    let last: Row | undefined;
    for (let number = line; number <= endLine && byNumber.has(number); number++) {
      last = byNumber.get(number);
      if (last) last.isMarked = true;
    }
    last?.notes.push(content);
    return !last;
  });
}

/** A line that wraps goes on at the tab stop after its indentation, so that the code keeps its shape. */
function hangingClass(text: string): string {
  const indentation = /^[ \t]*/.exec(text)?.[0].replaceAll('\t', '    ') ?? '';
  return `hang-${Math.min(Math.floor(indentation.length / 4) + 1, 4)}`;
}

const renderRow = ({ sign, number, text, code, isMarked, notes }: Row): Html =>
  html`<div class="${ROW_CLASSES[sign]}${isMarked && ' marked'}"><i>${number}</i><b>${sign.trim()}</b><code class="${hangingClass(text)}">${code}</code></div>${notes}\n`;

function renderFold(rows: Row[]): Content {
  if (rows.length < SHORTEST_FOLD) return rows.map(renderRow);
  const lines = count(rows.length, rows.every(({ sign }) => sign === ' ') ? 'unchanged line' : 'more line');
  if (rows.length > LONGEST_FOLD) return html`<p class="gap">${lines}, too many to show</p>`;
  return html`<details class="fold"><summary>${lines}</summary>${rows.map(renderRow)}</details>`;
}

function renderHunk(rows: Row[], matters: (row: Row) => boolean): Html {
  const stretches: { isOpen: boolean; rows: Row[] }[] = [];
  for (const [index, row] of rows.entries()) {
    const isOpen = rows.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1).some(matters);
    const last = stretches.at(-1);
    if (last?.isOpen === isOpen) last.rows.push(row);
    else stretches.push({ isOpen, rows: [row] });
  }
  return html`<div class="hunk">${stretches.map((each) => (each.isOpen ? each.rows.map(renderRow) : renderFold(each.rows)))}</div>`;
}

export const lineCounts = (additions: number, deletions: number): Html =>
  html`<span class="counts"><span class="plus">+${additions}</span> <span class="minus">−${deletions}</span></span>`;

interface DiffOptions {
  notes?: Note[];
  isOpen?: boolean;
  classes?: string;
}

/** One file's change, highlighted, with the notes between its lines. What is far from both is folded. */
export function fileDiff(
  { path, remarks, hunks }: FileDiff,
  { notes = [], isOpen = true, classes }: DiffOptions,
): Html {
  const rows = hunks.map((hunk) => rowsOf(hunk, languageOf(path)));
  const all = rows.flat();
  const homeless = placeNotes(all, notes);
  const [added = 0, removed = 0] = ['+', '-'].map((wanted) => all.filter(({ sign }) => sign === wanted).length);
  const showsChanges = notes.length === 0 || added + removed <= MAX_OPEN_CHANGES;
  const matters = ({ isMarked, sign }: Row): boolean => isMarked || (showsChanges && sign !== ' ');
  const heading = [
    html`<code>${path}</code>`,
    remarks.length > 0 && html` <span class="quiet">${remarks.join(', ')}</span>`,
    added + removed > 0 && [' ', lineCounts(added, removed)],
  ];
  if (all.length + notes.length === 0) return html`<div class="file ${classes}"><p class="name">${heading}</p></div>\n`;
  return html`<details class="file ${classes}"${isOpen && html` open`}><summary class="name">${heading}</summary>${homeless.map(({ content }) => content)}${rows.map((hunk) => renderHunk(hunk, matters))}</details>\n`;
}
