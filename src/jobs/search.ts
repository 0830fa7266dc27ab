import { readFileSync } from 'node:fs';
import { sep } from 'node:path';
import { asArray, asObject, parseJson } from '../core/json';
import { FILES, runsFolder } from '../runs/folder';
import { listHeaders } from '../runs/header';
import type { RunHeader } from '../runs/run';
import { findKind } from './kinds';

export interface RunFilter {
  /** A phrase, in any letter case. */
  search?: string;
  since?: Date;
  kind?: string;
  cwd?: string;
}

/** A file that cannot be read has nothing in it. `runs show` says what is wrong with it. */
function readRaw(id: string, name: string, runs: string): string {
  try {
    return readFileSync(runs + sep + id + sep + name, 'utf8');
  } catch {
    return '';
  }
}

function wordsIn(raw: string, kind: string): string[] {
  const data = asObject(parseJson(raw));
  return [
    data.title,
    data.answer,
    findKind(kind)?.wordsAt.reduce<unknown>((part, field) => asObject(part)[field], data),
    ...asArray(data.calls).map((call) => asObject(call).text),
  ].filter((value) => typeof value === 'string');
}

function searcher(phrase: string): (run: RunHeader) => boolean {
  const runs = runsFolder();
  const needle = phrase.toLowerCase();
  // Most files can be ruled out without parsing them.
  const inJson = JSON.stringify(needle).slice(1, -1);
  const has = (raw: string, kind: string): boolean =>
    raw.toLowerCase().includes(inJson) && wordsIn(raw, kind).some((text) => text.toLowerCase().includes(needle));
  return ({ id, kind }) => [FILES.state, FILES.job].some((name) => has(readRaw(id, name, runs), kind));
}

/** Newest first. It stops looking at the limit. */
export function findRuns(
  { search, since, kind, cwd }: RunFilter,
  warn: (message: string) => void,
  limit = Infinity,
): RunHeader[] {
  const mentions = search ? searcher(search) : () => true;
  const found: RunHeader[] = [];
  for (const run of listHeaders((message) => warn(message))) {
    if (found.length >= limit || (since && Date.parse(run.startedAt) < since.getTime())) break;
    if ((kind ?? run.kind) === run.kind && (cwd ?? run.cwd) === run.cwd && mentions(run)) found.push(run);
  }
  return found;
}
