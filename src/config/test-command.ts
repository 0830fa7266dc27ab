import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { asObject, asString, parseJson } from '../core/json';

const MAX_BYTES = 2 ** 20;
const LOCKFILES = { pnpm: ['pnpm-lock.yaml'], yarn: ['yarn.lock'], bun: ['bun.lock', 'bun.lockb'] };

/** The file that tells, what it must hold, and the command. A Makefile's target usually wraps the others. */
const SIGNS: [file: string, holds: RegExp, command: string][] = [
  ['Makefile', /^test\s*:(?!=)/m, 'make test'],
  ['Cargo.toml', /\S/, 'cargo test'],
  ['go.mod', /\S/, 'go test ./...'],
  ['pyproject.toml', /\bpytest\b/, 'python3 -m pytest'],
  ['pytest.ini', /\S/, 'python3 -m pytest'],
  ['setup.cfg', /^\[tool:pytest\]/m, 'python3 -m pytest'],
  ['tox.ini', /^\[pytest\]/m, 'python3 -m pytest'],
  ['gradlew', /\S/, './gradlew test'],
  ['mvnw', /\S/, './mvnw test'],
  ['pom.xml', /\S/, 'mvn test'],
  ['mix.exs', /\S/, 'mix test'],
  ['.rspec', /\S/, 'bundle exec rspec'],
  ['Makefile', /^check\s*:(?!=)/m, 'make check'],
];

function textOf(root: string, name: string): string {
  try {
    const stats = statSync(join(root, name));
    return stats.isFile() && stats.size <= MAX_BYTES ? legacyHookDecode(readFileSync(join(root, name))) : '';
  } catch {
    return '';
  }
}

function packageTest(root: string): string | undefined {
  const { scripts, packageManager } = asObject(parseJson(textOf(root, 'package.json')));
  const script = asString(asObject(scripts).test);
  // `npm init` writes a script that only fails.
  if (!script?.trim() || script.includes('no test specified')) return undefined;
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(asString(packageManager) ?? '')?.[1];
  const locked = Object.entries(LOCKFILES).find(([, files]) => files.some((file) => existsSync(join(root, file))));
  const manager = declared ?? locked?.[0] ?? 'npm';
  // `bun test` is Bun's own runner, and not the script.
  return manager === 'bun' ? 'bun run test' : `${manager} test`;
}

/** Judged by the project's files. Nothing is run. */
export const findTestCommand = (root: string): string | undefined =>
  packageTest(root) ?? SIGNS.find(([file, holds]) => holds.test(textOf(root, file)))?.[2];
