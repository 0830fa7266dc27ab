import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findExecutable } from '../../src/process/which';
import type { World } from './plain-world';

/** A PATH whose bubblewrap refuses overlays, as those before 0.11 do. */
export function withoutOverlays({ root, env }: Pick<World, 'root' | 'env'>): string {
  const folder = join(root, 'old-bubblewrap');
  mkdirSync(folder, { recursive: true });
  const refusal = "echo 'bwrap: Unknown option --overlay-src' >&2; exit 1";
  const script = `case " $* " in *" --overlay-src "*) ${refusal} ;; esac\nexec ${findExecutable('bwrap')} "$@"`;
  writeFileSync(join(folder, 'bwrap'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return `${folder}:${env.PATH}`;
}
