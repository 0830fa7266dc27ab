import type { Failure } from '../core/errors';
import type { BaseResult } from '../core/result';
import type { FixResult } from '../kinds/fix/saved';
import { type Run, toResult } from '../runs/run';
import type { KindInTable, KnownKind } from './kinds';

type OwnFields = Extract<KindInTable, { emptyResult: object }>['emptyResult'];
type Intersection<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

/** A fix's findings are a review's with more fields, so its type serves for both. */
type AllFields = Omit<Intersection<OwnFields>, 'findings'> & Pick<FixResult, 'findings'>;

/** A kind's own fields are there only in a result of that kind. */
export type RunResult = BaseResult & { kind: KnownKind['name'] } & Partial<AllFields>;

export const runResult = (kind: KnownKind, run: Run): RunResult => ({
  ...toResult(run, kind.emptyResult ?? {}),
  kind: kind.name,
});

/** The result of a request that never became a run. */
export const refusedResult = (kind: KnownKind, cwd: string, error: Failure, warnings: string[] = []): RunResult => ({
  version: 1,
  id: null,
  kind: kind.name,
  cwd,
  startedAt: new Date().toISOString(),
  status: error.code === 'cancelled' ? 'cancelled' : 'failed',
  answer: null,
  error,
  warnings,
  calls: [],
  ...structuredClone(kind.emptyResult),
});
