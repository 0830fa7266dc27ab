import { chmodSync, lstatSync, readdirSync, rmSync } from 'node:fs';

/** Names are bytes, since a program may have made one that is no text. Files keep their mode: they may be hard links. */
function openUp(path: Buffer): void {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  chmodSync(path, 0o700);
  for (const name of readdirSync(path, 'buffer')) openUp(Buffer.concat([path, Buffer.from('/'), name]));
}

/** Also removes folders that their owner may not write or list, such as those of Go's module cache. */
export function removeTree(path: string, maxRetries = 0): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch {
    openUp(Buffer.from(path));
    rmSync(path, { recursive: true, force: true, maxRetries });
  }
}
