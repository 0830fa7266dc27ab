import type { KindShapes } from '../../runs/shapes';
import { fieldsSchema, reviewJobSchema, stateSchema } from './saved';
import { upgradeReview } from './upgrade';

export const REVIEW_SHAPES: KindShapes = {
  job: reviewJobSchema,
  result: fieldsSchema,
  state: stateSchema,
  upgrade: upgradeReview,
};
