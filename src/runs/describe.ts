import { formatAge } from '../core/format';
import { oneLine } from '../core/text';
import type { RunSummary } from './run';

/** Enough for a user to see whether this is the run that they meant. */
export const describeRun = ({
  kind,
  id,
  startedAt,
  title,
}: Pick<RunSummary, 'kind' | 'id' | 'startedAt' | 'title'>): string =>
  `the ${kind} ${id} (${formatAge(startedAt)})${title ? `: ${oneLine(title, 32)}` : '.'}`;
