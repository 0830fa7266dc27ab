// Compiles the chunks of a plain `ask` ahead of time, for bin/chunks.js.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import chunks from '../bin/chunks.js';

const dist = dirname(chunks.bytecodeFolder);
mkdirSync(chunks.bytecodeFolder, { recursive: true });

const names = new Set(readdirSync(dist).filter((name) => /^(cli|parse-[A-Z0-9]+)\.cjs$/.test(name)));
for (const name of names) {
  const source = chunks.sourceOf(name);
  for (const [, shared] of source.matchAll(/require\("\.\/(chunk-\w+\.cjs)"\)/g)) names.add(shared);
  // V8 would compile a function only when it is first called. It accepts bytecode only under the flags it was saved with.
  setFlagsFromString('--no-lazy');
  const script = new Script(source, { filename: name });
  setFlagsFromString('--lazy');
  writeFileSync(
    join(chunks.bytecodeFolder, `${name}.bin`),
    Buffer.concat([Buffer.from(source), script.createCachedData()]),
  );
}
