import type { VendorName } from '../../core/agent';
import type { VendorChecks } from '../scenario';
import { claudeChecks } from './claude';
import { codexChecks } from './codex';
import { geminiChecks } from './gemini';

export const VENDOR_CHECKS: Record<VendorName, VendorChecks> = {
  claude: claudeChecks,
  codex: codexChecks,
  gemini: geminiChecks,
};
