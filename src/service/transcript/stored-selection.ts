// What is kept of a document between windows. Version 1 named messages by their lines, and version 2 names them by their ids.
import * as v from 'valibot';
import { PLANNER_IDS } from '../../core/plan/planners/list';
import { DRAFT, HISTORY, INDICES, REPLAY_QUERY, WHOLE } from './selection';

const ORIGIN = v.variant('kind', [
  v.object({ kind: v.picklist(PLANNER_IDS), tokens: WHOLE, meetsBudget: v.boolean() }),
  v.object({ kind: v.picklist(['beside', 'loaded', 'recorded']), name: v.string() }),
  // Taken from the comparison: a planner's plan at that budget, or every rewrite from a message on.
  v.object({ kind: v.literal('adopted'), budget: WHOLE, planner: v.optional(v.picklist(PLANNER_IDS)), from: v.optional(WHOLE) }),
  v.object({ kind: v.literal('edited') }),
]);
const PLAN = v.object({
  draft: DRAFT,
  pins: INDICES,
  origin: ORIGIN,
  /** The id of the last message that the plan touched when it was made. Another message there means another history. */
  basis: v.optional(v.union([v.string(), WHOLE])),
  /** The same for its last pin. */
  pinBasis: v.optional(v.string()),
});
export const STORED = v.object({
  version: v.picklist([1, 2]),
  history: HISTORY,
  model: v.optional(v.string()),
  cold: v.boolean(),
  /** The time of an expiry that the user has chosen to ignore. */
  warmDespite: v.optional(v.number()),
  keepThinking: v.boolean(),
  backtest: v.optional(REPLAY_QUERY),
  plans: v.record(v.string(), PLAN),
  /** A hash of the plan file when it was last taken in, so that opening the document again does not undo edits. */
  planFile: v.optional(v.string()),
});

export type PlanOrigin = v.InferOutput<typeof ORIGIN>;
export type PlanState = v.InferOutput<typeof PLAN>;
export type StoredState = v.InferOutput<typeof STORED>;
