// What the user has chosen to look at. Everything in the view follows from this and the file.
import * as v from 'valibot';
import type { Clearing } from '../../core/backtest/clearing';
import type { DraftStep } from '../../core/plan/steps/draft';
import { LIMITS } from '../../core/base/common/limits';
import type { PlannerId } from '../../core/plan/planners/list';
import type { UserPrices } from '../../core/model/providers/prices';
import type { Tokenizer } from '../../core/model/tokens/measure';

/** A thread's live history, unless a request (from 0) or a branch is named. */
export interface HistoryRef {
  thread: number;
  /** Of a request log: the one conversation that all tabs are about. */
  conversation?: number;
  at?: number;
  /** From the id of its last message. A number is a line, as version 1 stored it, and names no history. */
  branch?: string | number;
}

export interface ViewSelection {
  history: HistoryRef;
  draft: DraftStep[];
  pins: number[];
  /** The one that made the plan. */
  planner?: PlannerId;
  model?: string;
  cold: boolean;
  /** The time of an expiry that is to be ignored. */
  warmDespite?: number;
  keepThinking: boolean;
  backtest?: ReplayQuery;
}

/** A step as a page showed it: at this position, among so many. */
export interface SeenStep {
  step: DraftStep;
  at: number;
  among: number;
}

export interface StepFields {
  indices?: number[];
  limit?: number;
  upTo?: number;
  off?: boolean;
}

/** It names only what changes, since a whole plan from a page would undo a change that the page has not been sent yet. */
export type StepChange =
  | { add: DraftStep }
  | { clear: true }
  | { spare: number[] }
  | { dropUpTo: number }
  | { seen: SeenStep; remove: true }
  | { seen: SeenStep; moveBy: number }
  /** `gesture` is the same for all changes of one visit to a field. They are undone together. */
  | { seen: SeenStep; set: StepFields; gesture?: number };

export type PlanChange = StepChange | { togglePins: number[] };

export interface ReplayQuery {
  window?: number;
  clearing?: Clearing;
  compactAt?: number;
  preambleCut?: number;
}

export interface Settings {
  tokenizer: Tokenizer;
  prices: UserPrices;
  keepRecent?: number;
  snipLimit?: number;
}

export const LIVE: HistoryRef = { thread: 0 };

export function keyOf({ thread, conversation, at, branch }: HistoryRef): string {
  const [kind, place] = Object.entries({ at, branch, conversation }).find(([, value]) => value !== undefined) ?? [];
  return kind ? `${thread} ${kind} ${place}` : String(thread);
}

/** What a file's name gains for a history other than the live one, such as `.request-38`. */
export function suffixFor({ thread, conversation, at, branch }: HistoryRef): string {
  const places = {
    thread: thread || undefined,
    conversation,
    request: at,
    branch:
      String(branch ?? '')
        .replace(/\W/g, '')
        .slice(-8) || undefined,
  };
  return Object.entries(places)
    .map(([kind, place]) => (place === undefined ? '' : `.${kind}-${place}`))
    .join('');
}

/** The last message that the steps name, or -1. */
export function lastTouchedBy(draft: readonly DraftStep[]): number {
  const named = draft.flatMap((step) => (step.kind === 'DropOldest' ? [step.upTo - 1] : step.indices));
  return named.reduce((last, index) => Math.max(last, index), -1);
}

export const TEXT = v.pipe(v.string(), v.maxLength(10_000));
export const WHOLE = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
export const INDICES = v.pipe(v.array(WHOLE), v.maxLength(LIMITS.planIndices));
export const HISTORY = v.object({
  thread: WHOLE,
  conversation: v.optional(WHOLE),
  at: v.optional(WHOLE),
  branch: v.optional(v.union([TEXT, WHOLE])),
});
export const CLEARING = v.object({
  trigger: WHOLE,
  keep: WHOLE,
  clearAtLeast: WHOLE,
  excludeTools: v.array(TEXT),
  clearToolInputs: v.boolean(),
});
const SIZE = v.optional(v.pipe(WHOLE, v.minValue(1)));
export const REPLAY_QUERY = v.object({
  window: SIZE,
  clearing: v.optional(CLEARING),
  compactAt: SIZE,
  preambleCut: v.optional(WHOLE),
});

const off = v.optional(v.boolean());
const STEP = v.variant('kind', [
  v.object({ kind: v.literal('Excerpt'), indices: INDICES, limit: v.optional(WHOLE), off }),
  v.object({ kind: v.literal('Snip'), indices: INDICES, limit: WHOLE, off }),
  v.object({ kind: v.literal('DropOldest'), upTo: WHOLE, keep: v.optional(INDICES), off }),
]);
export const DRAFT = v.pipe(v.array(STEP), v.maxLength(LIMITS.planSteps));

const seen = v.object({ step: STEP, at: WHOLE, among: WHOLE });
export const PLAN_CHANGE = v.union([
  v.object({ add: STEP }),
  v.object({ clear: v.literal(true) }),
  v.object({ spare: INDICES }),
  v.object({ dropUpTo: WHOLE }),
  v.object({ seen, remove: v.literal(true) }),
  v.object({ seen, moveBy: v.picklist([-1, 1]) }),
  v.object({ seen, set: v.partial(v.object({ indices: INDICES, limit: WHOLE, upTo: WHOLE, off })), gesture: v.optional(WHOLE) }),
  v.object({ togglePins: INDICES }),
]);
