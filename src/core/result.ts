import type { Failure } from './errors';

/** From least to most. */
export const ACCESS_MODES = ['read-only', 'workspace-write', 'inherit'] as const;
export const RUN_KINDS = ['ask', 'panel', 'debate', 'review'] as const;
export const RUN_STATUSES = ['ok', 'partial', 'failed', 'timeout', 'cancelled', 'running'] as const;
export const CALL_STATUSES = ['ok', 'failed', 'timeout', 'cancelled'] as const;
export const STEPS = ['answer', 'turn', 'synthesis', 'review', 'repair'] as const;
/** From worst to mildest. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low'] as const;

export type Access = (typeof ACCESS_MODES)[number];
export type RunKind = (typeof RUN_KINDS)[number];
export type RunStatus = (typeof RUN_STATUSES)[number];
export type CallStatus = (typeof CALL_STATUSES)[number];
export type Step = (typeof STEPS)[number];
export type Severity = (typeof SEVERITIES)[number];

/** What one call used. Unknown is null, never 0. */
export interface Usage {
  inputTokens: number | null;
  outputTokens: number | null;
  costUsd: number | null;
}

/** Names one call within a run. In a review, `round` numbers the parts of the change. */
export interface CallLabel {
  seat: string;
  step: Step;
  round: number;
}

export interface Call extends CallLabel {
  profile: string;
  provider: string;
  model: string | null;
  access: Access;
  status: CallStatus;
  /** The answer. Unless `status` is `ok`, whatever arrived before the call ended. */
  text: string;
  error: Failure | null;
  sessionId: string | null;
  durationMs: number;
  usage: Usage;
}

export interface Finding {
  severity: Severity;
  title: string;
  explanation: string;
  suggestion: string | null;
  file: string | null;
  line: number | null;
  endLine: number | null;
  quote: string | null;
  /** The file, the line and the quote were all found in the reviewed version. */
  located: boolean;
  seats: string[];
}

export interface SkippedFile {
  file: string;
  reason: string;
}

export interface RunResult {
  version: 1;
  /** Null when the request was refused before a run began. */
  id: string | null;
  kind: RunKind;
  cwd: string;
  startedAt: string;
  status: RunStatus;
  answer: string | null;
  error: Failure | null;
  warnings: string[];
  calls: Call[];
  /** Review only. */
  findings?: Finding[];
  /** Review only. */
  skipped?: SkippedFile[];
}
