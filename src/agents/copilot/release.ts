import type { Release } from '../../transports/process/version';

export const RELEASE: Release = {
  packageName: '@github/copilot',
  pattern: /Copilot CLI (\d+\.\d+\.\d+(?:-\w+)?)/,
  tested: '1.0.102',
  oldest: { 'read-only': '1.0.102', 'workspace-write': '1.0.102', inherit: '1.0.102' },
};
