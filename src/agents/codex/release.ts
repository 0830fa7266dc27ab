import type { Release } from '../../transports/process/version';

export const RELEASE: Release = {
  packageName: '@openai/codex',
  pattern: /codex-cli (\d+\.\d+\.\d+\S*)/,
  tested: '0.177.3',
  oldest: { 'read-only': '0.162.1', 'workspace-write': '0.162.1', inherit: '0.139.0' },
};
