// One document's selection, with a plan for each of its histories, undo, and the form in which it is stored.
import * as v from 'valibot';
import { PLANNER_IDS } from '../../core/planners';
import { DRAFT, HISTORY, type HistoryRef, INDICES, keyOf, LIVE, type ViewSelection, WHOLE } from './selection';

const UNDO_DEPTH = 100;

const ORIGIN = v.variant('kind', [
  v.object({ kind: v.picklist(PLANNER_IDS), tokens: WHOLE, meetsBudget: v.boolean() }),
  v.object({ kind: v.picklist(['beside', 'loaded', 'recorded']), name: v.string() }),
  v.object({ kind: v.literal('adopted'), budget: WHOLE }),
  v.object({ kind: v.literal('edited') }),
]);
const PLAN = v.object({
  draft: DRAFT,
  pins: INDICES,
  origin: ORIGIN,
  /** The line of the last message that the plan touched when it was made. Another line there means another history. */
  basis: v.optional(WHOLE),
});
/** Released. A change needs a new version, and a migration from this one. */
const STORED = v.object({
  version: v.literal(1),
  history: HISTORY,
  model: v.optional(v.string()),
  cold: v.boolean(),
  keepThinking: v.boolean(),
  plans: v.record(v.string(), PLAN),
  /** A hash of the plan file when it was last taken in, so that opening the document again does not undo edits. */
  planFile: v.optional(v.string()),
});

export type Origin = v.InferOutput<typeof ORIGIN>;
export type PlanState = v.InferOutput<typeof PLAN>;
export type Stored = v.InferOutput<typeof STORED>;
type Choices = Pick<Stored, 'history' | 'model' | 'cold' | 'keepThinking' | 'planFile'>;

export const NO_PLAN: PlanState = { draft: [], pins: [], origin: { kind: 'edited' } };

export class SelectionStore {
  stored: Stored;
  private readonly stacks = new Map<string, Record<'undo' | 'redo', PlanState[]>>();

  constructor(saved: unknown) {
    const parsed = v.safeParse(STORED, saved);
    this.stored = parsed.success ? parsed.output : { version: 1, history: LIVE, cold: false, keepThinking: false, plans: {} };
  }

  get selection(): ViewSelection {
    const { history, model, cold, keepThinking } = this.stored;
    const { draft, pins } = this.planOf();
    return { history, draft, pins, model, cold, keepThinking };
  }

  /** Nothing has been chosen, so nothing needs storing. */
  get isPristine(): boolean {
    const { history, model, cold, keepThinking, plans, planFile } = this.stored;
    return keyOf(history) === keyOf(LIVE) && !model && !cold && !keepThinking && !planFile && Object.keys(plans).length === 0;
  }

  planOf(history = this.stored.history): PlanState {
    return this.stored.plans[keyOf(history)] ?? NO_PLAN;
  }

  choose(choices: Partial<Choices>): void {
    this.stored = { ...this.stored, ...choices };
  }

  /** A run of proposals from one planner, as a slider makes them, is undone as one. */
  setPlan(plan: PlanState, history = this.stored.history): void {
    const before = this.planOf(history);
    const stack = this.stackOf(history);
    const continues = 'tokens' in plan.origin && plan.origin.kind === before.origin.kind && plan.pins === before.pins;
    if (!continues || stack.undo.length === 0) stack.undo = [...stack.undo.slice(1 - UNDO_DEPTH), before];
    stack.redo = [];
    this.put(plan, history);
  }

  can(move: 'undo' | 'redo'): boolean {
    return this.stackOf(this.stored.history)[move].length > 0;
  }

  move(move: 'undo' | 'redo'): void {
    const { history } = this.stored;
    const stack = this.stackOf(history);
    const plan = stack[move].pop();
    if (!plan) return;
    stack[move === 'undo' ? 'redo' : 'undo'].push(this.planOf());
    this.put(plan, history);
  }

  private put(plan: PlanState, history: HistoryRef): void {
    const plans = { ...this.stored.plans, [keyOf(history)]: plan };
    if (plan.draft.length + plan.pins.length === 0 && !('tokens' in plan.origin)) delete plans[keyOf(history)];
    this.stored = { ...this.stored, plans };
  }

  private stackOf(history: HistoryRef): Record<'undo' | 'redo', PlanState[]> {
    let stack = this.stacks.get(keyOf(history));
    if (!stack) this.stacks.set(keyOf(history), (stack = { undo: [], redo: [] }));
    return stack;
  }
}
