// The door to attempt: all that another kind of job may ask of it.
export { withApplied } from './applied';
export { attemptBehaviour } from './behaviour';
export { bestPatch } from './best-patch';
export type { Candidate } from './judge';
export { patchText } from './masks';
export { attemptOutcome } from './outcome';
export { patchOf } from './patch';
export { possibleJudges, prepareAttempt } from './prepare';
export { keptOnRetry, recheck } from './reopen';
export { type AttemptRun, block, commands, notes, seatSections } from './report';
export { copyStart, secretsOfStart } from './start';
export { ending } from './summary';
export { tryCommand } from './try-command';
export { lastLines } from './work-copy';
