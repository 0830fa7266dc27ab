import { readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { testGroups } from './tests/support/groups.ts';
import { skippedReporter } from './tests/support/skipped-reporter.ts';

export default defineConfig({
  plugins: [
    {
      name: 'text-files',
      enforce: 'pre',
      load: (id) =>
        /\.(txt|md)$/.test(id) ? `export default ${JSON.stringify(readFileSync(id, 'utf8'))};` : undefined,
    },
  ],
  test: {
    projects: testGroups().map((test) => ({ extends: true, test })),
    setupFiles: ['tests/support/setup.ts'],
    reporters: ['default', skippedReporter],
    testTimeout: 90_000,
    hookTimeout: 180_000,
    maxWorkers: 3,
    maxConcurrency: 3,
  },
});
