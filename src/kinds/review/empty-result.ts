import type { ReviewFields } from './saved';

export const EMPTY_REVIEW: ReviewFields = {
  findings: [],
  skipped: [],
  gone: [],
  outside: undefined,
  dismissedNow: undefined,
};
