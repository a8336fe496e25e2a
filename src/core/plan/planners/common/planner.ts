// What a planner is given, and what it answers.
import type { PartInfo } from '../../../model/transcript/message';
import type { SizedHistory } from '../../steps/sized-history';
import { type Plan, DEFAULT_SNIP_LIMIT } from '../../steps/step';

export const DEFAULT_KEEP_RECENT = 4;
/** How many requests a saving is counted for. */
export const HORIZON = 20;

export interface PlanLimits {
  keepRecent?: number;
  snipLimit?: number;
  /** Messages to leave alone. */
  pinned?: Iterable<number>;
  /** The names of tools whose results are left alone. */
  keepTools?: readonly string[];
}

/** What the provider would bill for the next request. Prices are per token, and only their ratio matters. */
export interface PromptCosts {
  read: number;
  write: number;
  /**
   * The tokens that would be read from the cache if this were the first message to change. Null stands for no change.
   * `withMarker` adds a marker at the break, if the client can place one.
   */
  cachedTokens(firstChange: number | null, withMarker?: boolean): number;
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

/** What is known before a request without a look at its text. */
export interface Moment {
  tokens: number;
  window: number;
  /** The cache has lost the history anyway. */
  cold: boolean;
  /** How many replies the history holds. */
  replies: () => number;
}

/** How a planner acts when it is asked before every request. */
export interface StandingRule {
  /** It puts a cache marker just before each break. */
  marksBreak?: boolean;
  /** Whether to ask `plan` at all. */
  isDue(moment: Moment): boolean;
  /** An empty plan if this is not the moment after all. */
  plan: (context: PlanningContext, window: number) => Plan;
}

export interface Planner<Id extends string = string> {
  id: Id;
  label: string;
  /** One sentence, for a picker or a help text. */
  summary: string;
  /** It reads the whole history's text to judge what the agent will need, and has a reason for each message that it picks. */
  weighsHarm?: boolean;
  plan(context: PlanningContext, budget: number): Planned;
  byWindow?: WindowRule;
  /** Its rows in a backtest. */
  standing: readonly (StandingRule & { name: string; label: string; description: string })[];
}

export function planningContext(
  sized: SizedHistory,
  costs: PromptCosts,
  { keepRecent = DEFAULT_KEEP_RECENT, snipLimit = DEFAULT_SNIP_LIMIT, pinned = [], keepTools = [] }: PlanLimits = {},
  preserved: Iterable<string> = [],
): PlanningContext {
  const isKept = (part: PartInfo): boolean => part.kind === 'result' && keepTools.includes(sized.pairing.toolOf(part) ?? '');
  const kept =
    keepTools.length === 0 ? [] : sized.items.flatMap(({ message }, index) => (message.parts.some(isKept) ? [index] : []));
  return { sized, costs, keepRecent, snipLimit, pinned: new Set([...pinned, ...kept]), preserved: new Set(preserved) };
}

/** The pinned messages, and those that hold a result which the file asks to keep. */
export function protectedIn({ sized, pinned, preserved }: PlanningContext): ReadonlySet<number> {
  if (preserved.size === 0) return pinned;
  const holders = sized.items.flatMap(({ message }, index) =>
    message.parts.some(({ kind, id }) => kind === 'result' && preserved.has(id ?? '')) ? [index] : [],
  );
  return new Set([...pinned, ...holders]);
}
