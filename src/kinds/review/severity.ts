import { SEVERITIES } from '../../core/vocabulary';

export { SEVERITIES };

export type Severity = (typeof SEVERITIES)[number];

/** Negative if `a` is the worse. */
export const compareSeverity = (a: Severity, b: Severity): number => SEVERITIES.indexOf(a) - SEVERITIES.indexOf(b);
