import type { Release } from '../../transports/process/version';

export const RELEASE: Release = {
  packageName: '@anthropic-ai/claude-code',
  pattern: /(\d+\.\d+\.\d+\S*) \(Claude Code\)/,
  stub: /native binary not installed/,
  tested: '2.1.358',
  oldest: { 'read-only': '2.1.191', 'workspace-write': '2.1.282', inherit: '2.1.191' },
};
