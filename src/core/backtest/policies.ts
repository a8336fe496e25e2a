import { cascadeTarget, planCascade } from '../planners/cascade';
import type { SizedHistory } from '../compaction/sized-history';
import { execute, resultOf } from '../compaction/execute';
import { LatestPlanner } from '../planners/latest';
import type { Plan } from '../compaction/step';
import { earliest } from '../common/numbers';
import type { Item } from '../tokens/item';
import { type Clearing, DEFAULT_CLEARING, ResultClearer } from './clearing';

const MASKING: Clearing = { ...DEFAULT_CLEARING, trigger: 0, keep: 10 };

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
  const whenFull =
    (planner: (sized: SizedHistory) => Plan): Policy['compact'] =>
    ({ tokens, sized }) =>
      tokens * 100 > window * 70 ? run(sized(), planner) : undefined;
  const latest = whenFull((sized) => new LatestPlanner(sized).plan(cascadeTarget(window)).plan);
  return [
    { name: 'none', label: 'No compaction', compact: () => undefined },
    { name: 'cascade', label: 'cascade', compact: whenFull((sized) => planCascade(sized, window)) },
    { name: 'latest', label: 'latest', compact: latest },
    { name: 'latest-with-marker', label: 'latest, with a marker', marksBreak: true, compact: latest },
    { name: 'clear-tool-uses', label: 'Tool-result clearing', compact: clear(clearing) },
    { name: 'observation-masking', label: 'Observation masking', compact: clear(MASKING) },
  ];
}

function run(sized: SizedHistory, planner: (sized: SizedHistory) => Plan): Compacted | undefined {
  const plan = planner(sized);
  if (plan.length === 0) return undefined;
  const execution = execute(sized, plan);
  const { firstChange } = execution;
  return firstChange === null ? undefined : { firstChange, rest: resultOf(execution).slice(firstChange) };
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
