import { defineConfig } from 'vitest/config';

export default defineConfig({
  plugins: [
    {
      name: 'text-files',
      transform: (source, id) => (/\.(txt|md)$/.test(id) ? `export default ${JSON.stringify(source)};` : undefined),
    },
  ],
  test: {
    include: ['tests/**/*.test.ts'],
    testTimeout: 90_000,
    hookTimeout: 180_000,
    maxWorkers: 3,
    maxConcurrency: 3,
  },
});
