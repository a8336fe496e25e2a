// What a planner is given, and what it answers.
import type { SizedHistory } from '../compaction/sized-history';
import type { Plan } from '../compaction/step';

export const DEFAULT_KEEP_RECENT = 4;
export const DEFAULT_SNIP_LIMIT = 500;

export interface PlanLimits {
  keepRecent?: number;
  snipLimit?: number;
  /** Messages to leave alone. */
  pinned?: Iterable<number>;
}

/** What the provider would bill for the next request. Prices are per token, and only their ratio matters. */
export interface PromptCosts {
  read: number;
  write: number;
  /** The tokens that would be read from the cache if this were the first message to change. Null stands for no change. */
  cachedTokens(firstChange: number | null): number;
}

/** All that a planner may see: the history up to now, and never what followed it. */
export interface PlanningContext {
  sized: SizedHistory;
  costs: PromptCosts;
  keepRecent: number;
  snipLimit: number;
  pinned: ReadonlySet<number>;
  /** The ids of the calls whose results the file asks to keep. */
  preserved: ReadonlySet<string>;
}

export interface Planned {
  plan: Plan;
  meetsBudget: boolean;
}

/** For a planner that is given a context window, and works out its own budget. */
export interface WindowRule {
  budgetFor(window: number): number;
  windowFor(budget: number): number;
  plan(context: PlanningContext, window: number): Planned;
}

/** How a planner acts when it is asked before every request. */
export interface StandingRule {
  /** It puts a cache marker just before each break. */
  marksBreak?: boolean;
  /** An empty plan if this is not the moment. `context` is a function, as building one takes a pass over the history. */
  plan(tokens: number, window: number, context: () => PlanningContext): Plan;
}

export interface Planner<Id extends string = string> {
  id: Id;
  label: string;
  /** One sentence, for a picker or a help text. */
  summary: string;
  plan(context: PlanningContext, budget: number): Planned;
  byWindow?: WindowRule;
  /** Its rows in a backtest. */
  standing: readonly (StandingRule & { name: string; label: string })[];
}

export function planningContext(
  sized: SizedHistory,
  costs: PromptCosts,
  { keepRecent = DEFAULT_KEEP_RECENT, snipLimit = DEFAULT_SNIP_LIMIT, pinned = [] }: PlanLimits = {},
  preserved: Iterable<string> = [],
): PlanningContext {
  return { sized, costs, keepRecent, snipLimit, pinned: new Set(pinned), preserved: new Set(preserved) };
}

/** The pinned messages, and those that hold a result which the file asks to keep. */
export function protectedIn({ sized, pinned, preserved }: PlanningContext): ReadonlySet<number> {
  if (preserved.size === 0) return pinned;
  const holders = sized.items.flatMap(({ message }, index) =>
    message.parts.some(({ kind, id }) => kind === 'result' && preserved.has(id ?? '')) ? [index] : [],
  );
  return new Set([...pinned, ...holders]);
}
