// npm run bench [-- SECTION…]
import { availableParallelism, cpus } from 'node:os';
import { createPlainWorld, type World } from '../tests/support/plain-world';
import { attempt } from './attempt';
import { copy } from './copy';
import { events } from './events';
import { findings } from './findings';
import { fix } from './fix';
import { hook } from './hook';
import { withInstalledCommand } from './installed';
import { mining } from './mining';
import { page } from './page';
import { panel } from './panel';
import { runs } from './runs';
import { sandbox } from './sandbox';
import { secrets } from './secrets';
import { start } from './start';
import { claude, claudeSdk, codex, gemini } from './vendors';

interface Section {
  measure(world: World): Promise<void>;
  /** It runs the real executables. */
  real?: boolean;
}

const SECTIONS: Record<string, Section> = {
  start: { measure: start },
  claude: { measure: claude, real: true },
  'claude-sdk': { measure: claudeSdk, real: true },
  codex: { measure: codex, real: true },
  gemini: { measure: gemini, real: true },
  sandbox: { measure: sandbox, real: true },
  secrets: { measure: secrets, real: true },
  copy: { measure: copy },
  panel: { measure: panel },
  attempt: { measure: attempt },
  fix: { measure: fix },
  hook: { measure: hook },
  events: { measure: events },
  runs: { measure: runs },
  findings: { measure: findings },
  mining: { measure: mining },
  page: { measure: page },
};

console.log(`Node ${process.version}, ${process.platform}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);
console.log('| Measure | Result | Target | Medians |\n|---|--:|---|---|');
const chosen = process.argv.slice(2);
for (const [name, { measure, real = false }] of Object.entries(SECTIONS)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  const world = await createPlainWorld(undefined, { vendors: real });
  await measure(withInstalledCommand(world)).finally(() => world.close());
}
