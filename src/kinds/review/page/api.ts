// The door to review's part of a page. It stands apart because it loads heavy libraries.
export { EMPTY_REVIEW } from '../empty-result';
export { buildReport } from '../report/report';
export { findingCard, labelled, worstLine } from './finding';
export { changedFiles } from './index';
