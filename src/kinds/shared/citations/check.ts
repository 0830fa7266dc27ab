// Checks an answer's citations against the code. What cannot be told either way is left out.
import { basename, posix } from 'node:path';
import { unescape as withoutPercents } from 'node:querystring';
import type { Job } from '../../../core/job';
import { parseJson } from '../../../core/json';
import { oncePer } from '../../../core/once';
import { count } from '../../../core/text';
import { commitNamed } from '../../../git/history';
import { redactorFor } from '../../../secrets/redactor';
import { claimsFile, isDisowned, isInsertion, namesFromElsewhere } from './excuses';
import { Project, type Source } from './project';
import { isQuotedRightly, quoteBeside } from './quotes';
import type { Cited, Place } from './saved';
import { type Mention, mentionsIn, writtenAs } from './scan';

const MAX_MENTIONS = 2000;
const MAX_NAMESAKES = 50;
/** A range often ends a little past its file, as the command that read it did. */
const OVERSHOOT = 5;
const MAX_EXCERPTS = 60;
const EXCERPT = { context: 2, lines: 12, width: 240 };

type Verdict = Omit<Place, 'written' | 'line' | 'endLine'>;

/** The strings of an answer in JSON, where a line break would read as part of a Windows path. */
function wordsOf(answer: string): string {
  if (!/^\s*[[{]/.test(answer) || !parseJson(answer)) return answer;
  const strings: string[] = [];
  JSON.parse(answer, (_name, value: unknown) => typeof value === 'string' && strings.push(value));
  return strings.join('\n\n');
}

const tidy = (path: string): string => posix.normalize(path.replaceAll('\\', '/'));

/** The path with one more of the words before it each time, for names that have spaces. */
function widerPaths({ path, before }: Mention): string[] {
  const lead = /[^`"'<([*:]{0,120}$/.exec(before.slice(-120))?.[0] ?? '';
  return [...lead.matchAll(/(?<=^|\s)\S/g)].slice(-5).map(({ index }) => tidy(lead.slice(index) + path));
}

function sourcesOf(mention: Mention, project: Project): Source[] {
  const path = tidy(mention.path);
  const unescaped = tidy(withoutPercents(mention.path.replaceAll('\\_', '_')));
  // A diff's side, an import's alias, emphasis, an elision, or the project's own name.
  const bare = unescaped.replace(/^(?:[ab@~]\/|\/|[_+-]+|(?:.*\/)?\.{3}\/?)/, '');
  const inner = unescaped.startsWith(`${basename(project.top)}/`) ? unescaped.replace(/^[^/]*\//, '') : path;
  for (const spelling of new Set([...widerPaths(mention), path, unescaped, bare, inner])) {
    const found = project.at(spelling);
    if (found.length > 0) return found;
  }
  // Only a name with an ending is worth a search.
  if (!/\.[a-z]\w*$|file$/i.test(path) || path.startsWith('/')) return [];
  const namesakes = [unescaped, bare].map((each) => project.endingIn(each)).find(({ length }) => length > 0) ?? [];
  return namesakes.length > MAX_NAMESAKES ? [{ path, lines: null }] : namesakes.map((read) => read());
}

function excerptOf(lines: string[], { line, endLine }: Mention): Place['excerpt'] {
  const from = Math.max(1, line - EXCERPT.context);
  const shown = lines.slice(from - 1, Math.min(endLine, line + EXCERPT.lines) + EXCERPT.context);
  const cut = (text: string): string =>
    text.length > EXCERPT.width ? `${text.slice(0, EXCERPT.width).toWellFormed()}…` : text;
  return { from, lines: shown.map(cut) };
}

function verdictOn({ path, lines }: Source, mention: Mention, quote: string[]): Verdict | undefined {
  if (!lines || (mention.line === lines.length + 1 && isInsertion(mention))) return undefined;
  if (mention.line > lines.length || mention.endLine > lines.length + OVERSHOOT)
    return { path, status: 'missing', why: `the file has ${count(lines.length, 'line')}` };
  const excerpt = excerptOf(lines, mention);
  return isQuotedRightly(quote, lines, mention)
    ? { path, status: 'found', excerpt }
    : { path, status: 'misquoted', why: 'the quoted code is not there', excerpt };
}

/** A name that fits several files fails only if it fails in each, and is found only if we can tell which is meant. */
function verdictAmong(sources: Source[], mention: Mention, quote: string[], named: Set<string>): Verdict | undefined {
  const verdicts = sources.map((source) => verdictOn(source, mention, quote));
  const found = verdicts.filter((verdict) => verdict?.status === 'found');
  if (new Set(found.map((verdict) => verdict?.path)).size === 1) return found[0];
  if (found.length > 0) return found.find((verdict) => verdict && named.has(verdict.path));
  if (verdicts.includes(undefined)) return undefined;
  if (new Set(sources.map(({ path }) => path)).size === 1) return verdicts[0];
  return verdicts.some((verdict) => verdict?.status === 'misquoted')
    ? { path: tidy(mention.path), status: 'misquoted', why: 'no file of that name has the quoted code there' }
    : { path: tidy(mention.path), status: 'missing', why: 'no file of that name is so long' };
}

export async function checkCitations(
  answer: string,
  job: Pick<Job, 'cwd' | 'addDirs' | 'hide'>,
  asked: string[],
): Promise<Cited | undefined> {
  const text = wordsOf(answer);
  const rows = text.split(/\r?\n/);
  const redactor = redactorFor(job);
  const project = new Project(job, asked, redactor);
  const fromElsewhere = oncePer((words: string) => namesFromElsewhere(words, asked));
  const named = new Set<string>();

  function verdictFor(mention: Mention): Verdict | undefined {
    const sources = sourcesOf(mention, project);
    if (sources.length > 0) return verdictAmong(sources, mention, redactor.lines(quoteBeside(mention, rows)), named);
    const path = tidy(withoutPercents(mention.path));
    if (/^[a-z]:\//i.test(path) && process.platform !== 'win32') return undefined;
    const isMissing =
      claimsFile(mention, project.nameOf(path), project.startsHere(path)) &&
      project.surelyLacks(path) &&
      !fromElsewhere(text).has(posix.basename(path));
    return isMissing ? { path: project.nameOf(path), status: 'missing', why: 'there is no such file' } : undefined;
  }

  const places = new Map<string, Place>();
  let mentions = 0;
  for (const mention of mentionsIn(rows)) {
    if (++mentions > MAX_MENTIONS) break;
    const verdict = verdictFor(mention);
    if (!verdict || (verdict.status !== 'found' && isDisowned(mention))) continue;
    named.add(verdict.path);
    const written = redactor.content(writtenAs(mention));
    if ((places.get(written)?.status ?? 'found') !== 'found') continue;
    const { line, endLine } = mention;
    places.set(written, { ...verdict, path: redactor.content(verdict.path), written, line, endLine });
  }
  if (places.size === 0 && mentions <= MAX_MENTIONS) return undefined;
  return {
    commit: await commitNamed({ directory: project.top }, 'HEAD').catch(() => null),
    places: [...places.values()].map((place, index) =>
      index < MAX_EXCERPTS ? place : { ...place, excerpt: undefined },
    ),
    ...(mentions > MAX_MENTIONS && { stoppedAfter: MAX_MENTIONS }),
  };
}
