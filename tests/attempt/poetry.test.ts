import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { poetryEnvironments } from '../../src/kinds/attempt/poetry';

it.each([
  ['linux', '.cache'],
  ['darwin', 'Library/Caches'],
])("finds a project's Poetry environment on %s, and no other project's", (platform, caches) => {
  const [home, real] = [mkdtempSync(join(tmpdir(), 'poetry-')), process.platform];
  onTestFinished(() => {
    Object.defineProperty(process, 'platform', { value: real });
    rmSync(home, { recursive: true });
  });
  const hash = createHash('sha256').update('/projects/app').digest('base64url').slice(0, 8);
  const environment = join(home, caches, 'pypoetry/virtualenvs', `app-${hash}-py3.12`);
  mkdirSync(environment, { recursive: true });
  Object.defineProperty(process, 'platform', { value: platform });
  expect(poetryEnvironments(['/projects/app'], { HOME: home })).toEqual([environment]);
  expect(poetryEnvironments(['/projects/other'], { HOME: home })).toEqual([]);
});
