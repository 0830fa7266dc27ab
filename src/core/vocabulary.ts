/** From least to most. */
export const ACCESS_MODES = ['read-only', 'workspace-write', 'inherit'] as const;
export const RUN_STATUSES = ['ok', 'partial', 'failed', 'timeout', 'cancelled', 'running'] as const;
export const CALL_STATUSES = ['ok', 'failed', 'timeout', 'cancelled'] as const;
export const ERROR_CODES = [
  'usage',
  'not_installed',
  'unsupported_version',
  'auth',
  'rate_limit',
  'too_large',
  'session_not_found',
  'sandboxed',
  'idle_timeout',
  'hard_timeout',
  'empty_answer',
  'invalid_output',
  'provider_error',
  'cancelled',
  'interrupted',
  'internal',
  'budget',
  'conflict',
] as const;

/** From worst to mildest. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low'] as const;
