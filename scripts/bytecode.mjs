// Compiles ahead of time the chunks that a plain `ask` loads.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import chunks from '../bin/chunks.js';

const dist = dirname(chunks.bytecodeFolder);
const names = new Set(
  readdirSync(dist).filter((name) => /^(cli\.cjs|(parse|claude|codex|gemini)-[A-Z0-9]+\.cjs)$/.test(name)),
);
for (const name of readdirSync(dist)) if (name.startsWith('bytecode-')) rmSync(join(dist, name), { recursive: true });
mkdirSync(chunks.bytecodeFolder);

for (const name of names) {
  for (const [, shared] of readFileSync(join(dist, name), 'utf8').matchAll(/require\("\.\/(chunk-\w+\.cjs)"\)/g))
    names.add(shared);
  // V8 would compile a function only when it is first called. It accepts bytecode only under the flags it was saved with.
  setFlagsFromString('--no-lazy');
  const script = chunks.compile(name);
  setFlagsFromString('--lazy');
  writeFileSync(join(chunks.bytecodeFolder, `${name}.bin`), script.createCachedData());
}
