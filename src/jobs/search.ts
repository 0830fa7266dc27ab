import { readFileSync } from 'node:fs';
import { sep } from 'node:path';
import { asArray, asObject, isObject, type JsonObject, parseJson } from '../core/json';
import type { Redactor } from '../core/redactor';
import { oneLine, withoutControls } from '../core/text';
import { withoutFraming } from '../kinds/shared/material';
import { FILES, runsFolder } from '../runs/folder';
import { listHeaders } from '../runs/header';
import type { RunHeader } from '../runs/run';
import { redactorFor } from '../secrets/redactor';
import { findKind } from './kinds';

export interface RunFilter {
  /** Words that must all be there, in any order and letter case. */
  search?: string;
  since?: Date;
  kind?: string;
  cwd?: string;
}

export interface FoundRun {
  header: RunHeader;
  /** The line with most of the words that were searched for. */
  match?: string;
}

const MAX_MATCH_CHARACTERS = 160;
/** How far into a line its first word may stand, so that a narrow terminal still shows it. */
const MAX_LEAD = 36;
const MAX_JSON_DEPTH = 8;

export const searchWords = (search = ''): string[] => [...new Set(search.toLowerCase().split(/\s+/).filter(Boolean))];

/** A file that cannot be read has nothing in it. `runs show` says what is wrong with it. */
function readRaw(id: string, name: string, runs: string): string {
  try {
    return readFileSync(runs + sep + id + sep + name, 'utf8');
  } catch {
    return '';
  }
}

const isText = (value: unknown): value is string => typeof value === 'string';

function stringsIn(data: unknown, depth = 0): string[] {
  if (isText(data)) return [data];
  const parts = depth > MAX_JSON_DEPTH ? [] : isObject(data) ? Object.values(data) : asArray(data);
  return parts.flatMap((part) => stringsIn(part, depth + 1));
}

/** A finding's title reads better than the JSON around it, so the values of an answer in JSON come first. */
const readable = (answer: string): string[] => [
  ...(/^\s*[{[]/.test(answer) ? stringsIn(parseJson(answer)) : []),
  answer,
];

function textsOf(job: JsonObject, state: JsonObject, kind: string): string[] {
  const question = findKind(kind)?.wordsAt.reduce<unknown>((part, field) => asObject(part)[field], job);
  const { words, material } = withoutFraming(isText(question) ? question : '');
  const answers = [state.answer, ...asArray(state.calls).map((call) => asObject(call).text)].filter(isText);
  const attached = material.flatMap(({ label, text }) => [text, label]);
  return [words, ...answers.flatMap(readable), ...attached, job.title].filter(isText);
}

function excerpt(line: string, words: string[]): string {
  const plain = withoutControls(line).replace(/\s+/g, ' ').trim();
  const lower = plain.toLowerCase();
  const first = Math.min(...words.map((word) => lower.indexOf(word)).filter((at) => at >= 0), plain.length);
  if (first <= MAX_LEAD) return oneLine(plain, MAX_MATCH_CHARACTERS);
  const lead = first - MAX_LEAD / 2;
  const space = plain.indexOf(' ', lead);
  return oneLine(
    `…${plain.slice(space >= 0 && space < first ? space + 1 : lead).toWellFormed()}`,
    MAX_MATCH_CHARACTERS,
  );
}

/** Undefined unless each word is in some text. */
function bestLine(texts: string[], words: string[]): string | undefined {
  const missing = new Set(words);
  let best = { line: '', score: 0 };
  for (const line of texts.flatMap((text) => text.split(/[\r\n]+/))) {
    const lower = line.toLowerCase();
    const found = words.filter((word) => lower.includes(word));
    for (const word of found) missing.delete(word);
    if (found.length > best.score) best = { line, score: found.length };
    if (best.score === words.length) break;
  }
  return missing.size === 0 ? excerpt(best.line, words) : undefined;
}

function searcher(words: string[]): (run: RunHeader) => string | undefined {
  const runs = runsFolder();
  const inJson = words.map((word) => JSON.stringify(word).slice(1, -1));
  const redactors = new Map<string, Redactor>();
  /** A question is saved as it was asked, with any key in it. */
  const redactorOf = (cwd: string, { withheld, seats, hide, addDirs }: JsonObject): Redactor => {
    const names = stringsIn([withheld, asArray(seats).map((seat) => asObject(asObject(seat).agent).keyEnv)]);
    const holder = { cwd, withheld: names, hide: stringsIn(hide), addDirs: stringsIn(addDirs) };
    const redactor = redactors.get(JSON.stringify(holder)) ?? redactorFor(holder);
    redactors.set(JSON.stringify(holder), redactor);
    return redactor;
  };
  return ({ id, kind, cwd }) => {
    const raw = [FILES.job, FILES.state].map((name) => readRaw(id, name, runs));
    // Most runs can be ruled out without parsing them.
    const lower = raw.map((text) => text.toLowerCase());
    if (!inJson.every((word) => lower.some((text) => text.includes(word)))) return undefined;
    const [job = {}, state = {}] = raw.map((text) => asObject(parseJson(text)));
    return bestLine(textsOf(job, state, kind).map(redactorOf(cwd, job).text), words);
  };
}

/** Newest first. It stops looking at the limit. */
export function findRuns(
  { search, since, kind, cwd }: RunFilter,
  warn: (message: string) => void,
  limit = Infinity,
): FoundRun[] {
  const words = searchWords(search);
  const matchIn = words.length > 0 ? searcher(words) : undefined;
  const found: FoundRun[] = [];
  for (const header of listHeaders((message) => warn(message))) {
    if (found.length >= limit) break;
    if (since && Date.parse(header.startedAt) < since.getTime()) continue;
    if ((kind ?? header.kind) !== header.kind || (cwd ?? header.cwd) !== header.cwd) continue;
    const match = matchIn?.(header);
    if (!matchIn || match !== undefined) found.push({ header, match });
  }
  return found;
}
