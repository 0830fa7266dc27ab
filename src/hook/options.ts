import type { OptionTable } from '../core/options';
import { SEVERITIES } from '../core/vocabulary';
import { REVIEW_OPTIONS, type ReviewOptions } from '../kinds/review/options';

/** The hook itself decides what is reviewed, and where the result goes. */
const PASSED_ON =
  `model agents quorum concurrency verify noVerify verifyWith minSeats path exclude noRules noConventions baseline
  systemprompt effort idleTimeout sandbox hide reveal maxCalls maxTotalTokens config noRepoConfig`.split(/\s+/);

export const HOOK_OPTIONS: OptionTable = {
  ...Object.fromEntries(Object.entries(REVIEW_OPTIONS).filter(([name]) => PASSED_ON.includes(name))),
  failOn: {
    ...REVIEW_OPTIONS.failOn,
    suggest: SEVERITIES,
    help: 'send back findings this bad or worse (default: as configured, or high)',
  },
  timeout: { type: 'duration', value: 'time', help: 'limit for the whole review (default 10m)' },
  plans: { type: 'flag', help: 'also review a plan before you are asked to approve it' },
  withRequest: { type: 'flag', help: 'send the reviewer your request, so that it can notice what was not done' },
};

export type HookOptions = ReviewOptions & { plans?: boolean; withRequest?: boolean };
