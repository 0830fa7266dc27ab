// A small history in which commits bring in bugs and later ones fix them, with scripted reviewers and a scripted judge.
import type { World } from './plain-world';

interface PastBug {
  name: string;
  wrong: string;
  right: string;
  fix: string;
  title: string;
  /** The seats that report it. Null for a change that is no bug. */
  seenBy: string[] | null;
}

export const PAST_BUGS: PastBug[] = [
  {
    name: 'last',
    wrong: '(items) => items[items.length]',
    right: '(items) => items[items.length - 1]',
    fix: 'Fix last() returning undefined',
    title: 'It reads past the end',
    seenBy: ['claude', 'codex', 'gemini'],
  },
  {
    name: 'sorted',
    wrong: '(numbers) => numbers.toSorted()',
    right: '(numbers) => numbers.toSorted((a, b) => a - b)',
    fix: 'Fix the order of numbers above 9',
    title: 'Numbers are sorted as text',
    seenBy: ['claude'],
  },
  {
    name: 'month',
    wrong: '(date) => date.getMonth()',
    right: '(date) => date.getMonth() + 1',
    fix: 'Fix January being month 0',
    title: 'Months are counted from 0',
    seenBy: ['codex'],
  },
  {
    name: 'cents',
    wrong: '(price) => Math.floor(price * 100)',
    right: '(price) => Math.round(price * 100)',
    fix: 'Fix a lost cent',
    title: 'It rounds down',
    seenBy: [],
  },
  {
    name: 'greeting',
    wrong: "() => 'Hello'",
    right: "() => 'Welcome'",
    fix: 'Fix the greeting to suit the new brand',
    title: '',
    seenBy: null,
  },
];

const lineOf = (name: string, body: string): string => `export const ${name} = ${body};`;

/** Returns the new commit's id. */
export function commit(world: World, message: string, files: Record<string, string> = {}): string {
  world.put(world.repo, files);
  world.git('add', '.');
  world.git('commit', '-q', '--allow-empty', '-m', message);
  return world.git('rev-parse', 'HEAD').trim();
}

export function plantHistory(world: World, bugs = PAST_BUGS): { commit: string; fix: string }[] {
  const write = (message: string, name: string, body: string): string =>
    commit(world, message, { [`src/${name}.js`]: `${lineOf(name, body)}\n` });
  const commits = bugs.map(({ name, wrong }) => write(`Add ${name}()`, name, wrong));
  return bugs.map(({ name, right, fix }, index) => ({ commit: commits[index], fix: write(fix, name, right) }));
}

export const stepOf = (prompt: string): 'screen' | 'match' | 'review' =>
  prompt.includes('Set real to true') ? 'screen' : prompt.includes('In matches, list') ? 'match' : 'review';

export const bugIn = (prompt: string): PastBug | undefined =>
  PAST_BUGS.find(({ name }) => prompt.includes(`File: src/${name}.js`));

export const findingsIn = (prompt: string): { id: string; title: string }[] =>
  (prompt.match(/^\{"id":.*/gm) ?? []).map((line) => JSON.parse(line));

/** What the seat, or the judge, says to a prompt about this history. Gemini also remarks on each commit. */
export function pastBugAnswer(prompt: string, seat: string): object {
  const { name = '', wrong = '', title = '', seenBy = null } = bugIn(prompt) ?? {};
  if (stepOf(prompt) === 'screen')
    return {
      real: seenBy !== null,
      reason: `${seenBy ? title : 'The wish changed, and nothing was wrong'}. (Scripted.)`,
    };
  if (stepOf(prompt) === 'match') {
    const matches = findingsIn(prompt).flatMap((finding) => (finding.title === title ? finding.id : []));
    return {
      matches,
      reason: `${matches.length > 0 ? 'That is what the fix mends' : 'None is about it'}. (Scripted.)`,
    };
  }
  const place = {
    explanation: 'This finding is scripted.',
    file: `src/${name}.js`,
    line: 1,
    quote: lineOf(name, wrong),
  };
  const findings = [
    ...(seenBy?.includes(seat) ? [{ severity: 'high', title, ...place }] : []),
    ...(seat === 'gemini'
      ? [{ severity: 'low', title: 'A missing argument throws', ...place, explanation: 'Scripted.' }]
      : []),
  ];
  return { summary: 'Scripted.', reviewed: true, findings };
}
