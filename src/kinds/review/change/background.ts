import { posix } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { cutToBytes, withinBytes } from '../../../core/bounded';
import type { Redactor } from '../../../core/redactor';
import type { Git } from '../../../git/git';
import { commitMessages } from '../../../git/history';
import { blobsAt } from '../../../git/objects';
import type { Rule } from '../saved';
import type { Range } from './change';
import { readContents } from './contents';

// What a reviewer should know beside the change: the team's rules, and what the author says of it.

/** Of these, a folder's first counts. */
const RULE_FILES = ['REVIEW.md', 'AGENTS.md', 'CLAUDE.md'];
const MAX_RULE_FILES = 40;
const MAX_RULES_BYTES = 32 * 1024;
const MAX_MESSAGES = 30;
const MAX_MESSAGE_BYTES = 1000;
const MAX_MESSAGES_BYTES = 8 * 1024;
export const MAX_INTENT_BYTES = 8 * 1024;

/** From the top down, each with its final slash. */
const foldersAbove = (path: string): string[] => [
  '',
  ...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1)),
];

export const rulesFor = (rules: Rule[], paths: string[]): Rule[] =>
  rules.filter((rule) => paths.some((path) => path.startsWith(rule.path.slice(0, rule.path.lastIndexOf('/') + 1))));

/** `untrusted` are rule files that the commit may already have in the change's own version. */
export async function readRules(
  git: Git,
  redactor: Redactor,
  commit: string,
  paths: string[],
  { untrusted = [], warn }: { untrusted?: string[]; warn(message: string): void },
): Promise<Rule[]> {
  const folders = [...new Set(paths.flatMap(foldersAbove))].filter((folder) => !/[\r\n]/.test(folder));
  const names = folders
    .sort()
    .flatMap((folder) => RULE_FILES.map((name) => folder + name))
    .filter((name) => !untrusted.includes(name));
  if (names.length === 0) return [];
  const ids = await blobsAt(git, commit, names);
  const firsts = new Map<string, { path: string; id: string }>();
  for (const [index, path] of names.entries()) {
    const id = ids[index];
    if (id && !firsts.has(posix.dirname(path))) firsts.set(posix.dirname(path), { path, id });
  }
  const found = [...firsts.values()].sort((a, b) => a.path.split('/').length - b.path.split('/').length);
  if (found.length > MAX_RULE_FILES)
    warn(`The change has ${found.length} files of rules, and the reviewers get the top ${MAX_RULE_FILES}.`);
  const kept = found.slice(0, MAX_RULE_FILES);
  const texts = new Map<string, string>();
  for await (const [id, { bytes }] of readContents(git, [...new Set(kept.map((rule) => rule.id))]))
    texts.set(id, legacyHookDecode(bytes));
  const rules = kept.map(({ path, id }) => ({
    path,
    text: redactor.content(texts.get(id) ?? '').replaceAll('\0', ''),
  }));
  return withinBytes(
    rules.filter(({ text }) => text.trim() !== ''),
    MAX_RULES_BYTES,
    warn,
  );
}

/** The newest that fit, oldest first. */
export async function readMessages(
  git: Git,
  redactor: Redactor,
  { from, to, whole, upstream = [] }: Range,
  head: string | null,
): Promise<string[]> {
  const tip = to.kind === 'commit' ? to.id : head;
  if (whole || !tip || tip === from) return [];
  let room = MAX_MESSAGES_BYTES;
  return (
    await commitMessages(
      git,
      tip,
      from,
      MAX_MESSAGES,
      upstream.map(({ theirs }) => theirs),
    )
  )
    .map((entry) => cutToBytes(redactor.content(entry), MAX_MESSAGE_BYTES))
    .filter((message) => {
      room -= Buffer.byteLength(message);
      return message !== '' && room >= 0;
    })
    .reverse();
}
