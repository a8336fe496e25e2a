import { tokenRates } from '../analysis/prompt-costs';
import type { SizedHistory } from '../compaction/sized-history';
import { execute, resultOf } from '../compaction/execute';
import { PLANNERS } from '../planners';
import { planningContext, type StandingRule } from '../planners/planner';
import { earliest } from '../common/numbers';
import type { Item } from '../tokens/item';
import { type Clearing, DEFAULT_CLEARING, ResultClearer } from './clearing';

const MASKING: Clearing = { ...DEFAULT_CLEARING, trigger: 0, keep: 10 };
/** Callers of 0.1.0 may find a policy by its place, so newer ones follow these. */
const RELEASED_ORDER = ['none', 'cascade', 'latest', 'latest-with-marker', 'clear-tool-uses', 'observation-masking'];

export interface Compacted {
  firstChange: number;
  /** Every message from `firstChange` on. */
  rest: Item[];
}

/** A replayed history, just before a request. */
export interface Pending {
  items: readonly Item[];
  /** How many leading items the request before sent as they are. */
  unchanged: number;
  tokens: number;
  /** A function, as building one takes a pass over the history. */
  sized: () => SizedHistory;
}

export interface Policy {
  name: string;
  label: string;
  /** It puts a cache marker just before each break. */
  marksBreak?: boolean;
  compact: (pending: Pending) => Compacted | undefined;
}

/** For one replay, as a policy may remember what it has done. */
export function policiesFor(window: number, clearing: Clearing): Policy[] {
  const policies: Policy[] = [
    { name: 'none', label: 'No compaction', compact: () => undefined },
    ...PLANNERS.flatMap(({ standing }) => standing).map((rule) => ({ ...rule, compact: planned(rule, window) })),
    { name: 'clear-tool-uses', label: 'Tool-result clearing', compact: clear(clearing) },
    { name: 'observation-masking', label: 'Observation masking', compact: clear(MASKING) },
  ];
  const place = ({ name }: Policy): number =>
    RELEASED_ORDER.includes(name) ? RELEASED_ORDER.indexOf(name) : RELEASED_ORDER.length;
  return policies.sort((a, b) => place(a) - place(b));
}

function planned(rule: StandingRule, window: number): Policy['compact'] {
  return ({ tokens, sized }) => {
    const costs = { ...tokenRates(undefined, false), cachedTokens: () => 0 };
    const plan = rule.isDue({ tokens, window, cold: false, replies: 1 })
      ? rule.plan(planningContext(sized(), costs), window)
      : [];
    if (plan.length === 0) return undefined;
    const execution = execute(sized(), plan);
    const { firstChange } = execution;
    return firstChange === null ? undefined : { firstChange, rest: resultOf(execution).slice(firstChange) };
  };
}

function clear(clearing: Clearing): Policy['compact'] {
  const clearer = new ResultClearer(clearing);
  return ({ items, unchanged, tokens }) => {
    const changed = clearer.clear(items, unchanged, tokens);
    const firstChange = earliest(changed.keys());
    return firstChange === null
      ? undefined
      : { firstChange, rest: items.slice(firstChange).map((item, at) => changed.get(firstChange + at) ?? item) };
  };
}
