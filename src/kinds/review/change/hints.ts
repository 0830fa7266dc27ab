import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { count, quotedPath } from '../../../core/text';
import { listTracked, listUntracked } from '../../../git/diff';
import type { Git } from '../../../git/git';
import { commitNamed, countCommits, isAncestor, shortName } from '../../../git/history';
import { listModified } from '../../../git/listing';
import type { Part } from '../saved';
import type { Change, Range } from './change';
import { hasInlineData } from './inline-data';
import type { SkipRule } from './skip';

const LIKE_A_REF = /^\w[\w./@~^-]{0,200}$/;

/** What to tell a user who named no change, and may have meant another than the one that was picked. */
export async function hintsOnUnnamed(
  git: Git,
  { base }: Range,
  change: Change,
  focus: string,
  skipRule: SkipRule,
): Promise<string[]> {
  const hints: string[] = [];
  if (LIKE_A_REF.test(focus) && (await commitNamed(git, focus))) {
    hints.push(`"${focus}" is taken as the focus. To name the change, use --base ${focus} or --commit ${focus}.`);
  }
  const isEmpty = change.files.length + change.skipped.length + change.unreviewable.length === 0;
  const untracked = base ? (await listUntracked(git)).map(({ path }) => path).filter((path) => !skipRule(path)) : [];
  if (untracked.length > 0) {
    const remedy = isEmpty ? '--uncommitted' : `--base ${base} --uncommitted`;
    hints.push(
      `This leaves out ${count(untracked.length, 'untracked file')}, which ${remedy} takes in: ${someOf(untracked)}.`,
    );
  } else if (isEmpty) hints.push('For the last commit use --commit HEAD, and for a piped diff --diff -.');
  return hints;
}

/** The commits that the base lacks would be reviewed as if they were the author's. */
export async function hintOnStaleBase(git: Git, base: string): Promise<string | null> {
  const upstream = await shortName(git, `${base}@{upstream}`);
  const behind = upstream ? await countCommits(git, upstream, base) : 0;
  if (!behind) return null;
  return `${base} is ${count(behind, 'commit')} behind ${upstream}, so others' work may be in this review. Use --base ${upstream}.`;
}

export function hintOnPathAsFocus(focus: string, cwd: string): string | null {
  const isPath = /^[^\0\n]{1,300}$/.test(focus) && existsSync(resolve(cwd, focus));
  if (!isPath) return null;
  const asPlan = /\.(md|markdown|mdx|txt|rst|adoc|org)$/i.test(focus)
    ? ` To review it as a plan, use --plan ${focus}.`
    : '';
  return `"${focus}" is taken as the focus.${asPlan} To review only that, use --path ${focus}, with --whole if it has not changed.`;
}

const MAX_NAMED = 10;

function someOf(paths: string[]): string {
  const rest = paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : '';
  return `${paths.slice(0, MAX_NAMED).map(quotedPath).join(', ')}${rest}`;
}

async function uncommittedPaths(git: Git, { to }: Range): Promise<string[]> {
  if (to.kind === 'index') return listModified(git);
  // Edits on another branch are no part of this change.
  if (to.kind !== 'commit' || !(await isAncestor(git, to.id, 'HEAD'))) return [];
  const entries = await listTracked(git, { from: 'HEAD', to: { kind: 'working-tree' } });
  return entries.map(({ oldPath }) => oldPath);
}

/** A fix that is only on disk would seem to have been reviewed, and found wanting. */
export async function hintOnUncommitted(
  git: Git,
  range: Range,
  { files }: Change,
  remedy: string,
): Promise<string | null> {
  const edited = new Set(await uncommittedPaths(git, range));
  const paths = [...new Set(files.map(({ path }) => path))].filter((path) => edited.has(path));
  return paths.length > 0 ? `This leaves out your uncommitted edits to ${someOf(paths)}. ${remedy}` : null;
}

export function hintOnInlineData({ files }: Change, parts: Part[]): string | null {
  const sent = new Set(parts.flatMap((part) => part.files));
  const paths = files
    .filter(({ path, hunks }) => sent.has(path) && hunks.some(({ lines }) => hasInlineData(lines, 1)))
    .map(({ path }) => path);
  return paths.length > 0 ? `Inline data, such as base64, is left out of ${someOf([...new Set(paths)])}.` : null;
}

export function hintOnEncoding({ garbled }: Change): string | null {
  if (garbled.length === 0) return null;
  return `Not in UTF-8, so the reviewers cannot read all of it: ${someOf(garbled)}.`;
}
