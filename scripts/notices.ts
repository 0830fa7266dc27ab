import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'esbuild';

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[sc]e|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** The licences of the packages that these source files of a bundle come from. */
function noticesFor(inputs: string[]): string {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const notices = new Set([...folders].map(noticeOf).sort());
  return `${['cli-agents includes these libraries.', ...notices].join(`\n\n${'-'.repeat(72)}\n\n`)}\n`;
}

export const licenceNotices = (folder: string): Plugin => ({
  name: 'licence-notices',
  setup(build) {
    build.onEnd(({ metafile }) => {
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, 'THIRD-PARTY-NOTICES.txt'), noticesFor(Object.keys(metafile?.inputs ?? {})));
    });
  },
});
