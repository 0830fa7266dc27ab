// Files that hold tests or a runner's settings beside other things. Each function gives `after`, with that part as in `before`.
import { isDeepStrictEqual } from 'node:util';
import { asObject, parseJson } from '../../../core/json';

type Restore = (before: string, after: string) => string;

const RUNNER_KEYS = 'scripts tasks config jest mocha ava vitest tap c8 nyc jasmine wireit test eslintConfig'.split(' ');

const manifest: Restore = (before, after) => {
  const read = (text: string): Record<string, unknown> => asObject(parseJson(text.replace(/^\xef\xbb\xbf/, '')));
  const [old, now] = [read(before), read(after)];
  if (Object.keys(now).length === 0) return before || after;
  if (RUNNER_KEYS.every((key) => isDeepStrictEqual(old[key], now[key]))) return after;
  return `${JSON.stringify({ ...now, ...Object.fromEntries(RUNNER_KEYS.map((key) => [key, old[key]])) }, null, 2)}\n`;
};

const RUNNER_TABLE =
  /^\[+ *(tool[.:])?(pytest|tox|testenv|coverage|nosetests|mypy|ruff|flake8|poe|pdm\.scripts|hatch\.envs\.[\w-]+\.scripts|aliases|test|profile\.test)\b/;
const RUNNER_LINE = /^ *(autotests|test|doctest|harness|default-members|pytest\.[\w.]+) *=.*\n?/gm;

const tables: Restore = (before, after) => {
  const tablesOf = (text: string): string[] => text.split(/^(?=\[)/m);
  const runners = (text: string): string[] =>
    tablesOf(text).flatMap((table) => (RUNNER_TABLE.test(table) ? `\n${table.trim()}\n` : []));
  const withoutNewLines = (text: string): string =>
    // A list named `test` holds dependencies.
    text.replace(RUNNER_LINE, (line) =>
      before.includes(line.trim()) || /^ *test *= *(\[|$)|\[\s*$/m.test(line) ? line : '',
    );
  if (isDeepStrictEqual(runners(before), runners(after))) return withoutNewLines(after);
  const others = tablesOf(after).filter((table) => !RUNNER_TABLE.test(table));
  return withoutNewLines(others.join('')) + runners(before).join('');
};

/** With its attributes. It ends at the first brace that is indented as it is. */
const RUST_MODULE =
  /^(?:[ \t]*#\[.*\r?\n){0,9}([ \t]*)(?:#\[.*\] *)?(?:pub\S* )?mod (\w+) *(?:;|\{.*\}[ \t\r]*$|\{[\s\S]*?^\1\})/gm;
const isForTests = (module: string): boolean => /#\[cfg\((all\()?test\b/.test(module.slice(0, module.indexOf('mod ')));

const rustModules: Restore = (before, after) => {
  const old = new Map([...before.matchAll(RUST_MODULE)].map(([text, , name]) => [name, text]));
  for (const [name, text] of old) if (!/#\[(\w+::)?test\]/.test(text) && !isForTests(text)) old.delete(name);
  const restored = after.replace(RUST_MODULE, (text, _indent, name: string) => {
    const was = old.get(name);
    old.delete(name);
    return was ?? text;
  });
  return [restored, ...old.values()].join('\n');
};

const MIXED: [RegExp, Restore][] = [
  [/(^|\/)(package|composer|deno)\.json$/, manifest],
  [/(^|\/)(pyproject\.toml|setup\.cfg|Cargo\.toml|bunfig\.toml)$/, tables],
  [/\.rs$/, rustModules],
];

export const restorerFor = (path: string): Restore | undefined => MIXED.find(([name]) => name.test(path))?.[1];
