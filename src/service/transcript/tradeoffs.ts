// The frontier of break points, and the planners side by side at one budget.
import { windowFor } from '../../core/compaction/cascade';
import type { Execution } from '../../core/compaction/execute';
import type { FrontierPoint, LatestPlanner } from '../../core/compaction/latest';
import type { Plan } from '../../core/compaction/step';
import { oneLine } from '../../core/text/format';
import { speakerOf } from '../../core/transcript/message';
import type { Preview } from '../../core/preview';
import type { Workbench } from '../../core/workbench';
import type { Job } from './jobs';
import { changesTo, type Stage, toolsOf } from './stage';
import { thin } from './thin';

export interface Removal {
  index: number;
  /** How many messages follow it. */
  age: number;
  what: string;
  changes: string;
  tokensFreed: number;
}

export interface Contender {
  /** `deeper` is every rewrite from some break on: of those within the budget, the one with the cheapest next request. */
  name: 'current' | 'latest' | 'cascade' | 'deeper';
  preview: Pick<Preview, 'firstChange' | 'tokensBefore' | 'tokensAfter' | 'prefixTokens' | 'cachedTokens' | 'cost' | 'marker'>;
  /** Why the provider would refuse it. */
  problem?: string;
  rewritten: number;
  dropped: number;
  /** The most recent rewrites, which the agent is most likely to miss. */
  newest: Removal[];
}

export interface Tradeoffs {
  budget: number;
  /** Ascending by break. */
  frontier: FrontierPoint[];
  contenders: Contender[];
}

const MOST_POINTS = 300;
const PRICED_POINTS = 40;
/** A cut that takes more from the agent has to be cheaper by more than rounding. */
const WORTH_SHOWING = 0.97;
const LISTED_REMOVALS = 4;

export async function tradeoffsOf(stage: Stage, planner: LatestPlanner, budget: number, job: Job): Promise<Tradeoffs> {
  const { workbench, scene } = stage;
  const { context } = workbench;
  // Sizing a rewrite reads the message. Doing that here, in slices, leaves little for the planners to block on.
  for (const item of context.items) {
    if (context.rewriter.hasLargeResult(item)) context.excerpt(item);
    if (job.due) await job.breathe();
  }
  const contender = (name: Contender['name'], plan: Plan): Contender => {
    const run = workbench.execute(plan, scene);
    const { firstChange, tokensBefore, tokensAfter, prefixTokens, cachedTokens, cost, marker, problems } = workbench.preview(
      plan,
      scene,
      run,
    );
    const preview = { firstChange, tokensBefore, tokensAfter, prefixTokens, cachedTokens, cost, marker };
    return { name, preview, problem: problems[0]?.message, ...removalsOf(workbench, run) };
  };
  const frontier = planner.frontier().reverse();
  const latest = contender('latest', planner.plan(budget).plan);
  const price = ({ preview }: Contender): number => preview.cost?.nextRequest ?? Infinity;
  let cheapest = latest;
  const enough = context.tokens > budget ? frontier.filter(({ tokensFreed }) => context.tokens - tokensFreed <= budget) : [];
  for (const { breaksAt } of thin(enough, PRICED_POINTS)) {
    const deeper = contender('deeper', planner.planFrom(breaksAt));
    if (price(deeper) < Math.min(price(cheapest), price(latest) * WORTH_SHOWING)) cheapest = deeper;
    if (job.due) await job.breathe();
  }
  const rivals = [latest, contender('cascade', cascadeAt(workbench, budget)), ...(cheapest === latest ? [] : [cheapest])];
  return { budget, frontier: thin(frontier, MOST_POINTS), contenders: [contender('current', stage.preview.plan), ...rivals] };
}

/** With every stage allowed, as under full pressure; otherwise it would do nothing for most budgets. */
export function cascadeAt(workbench: Workbench, budget: number): Plan {
  return workbench.cascade(windowFor(budget), true);
}

function removalsOf(workbench: Workbench, { items, dropped }: Execution): Pick<Contender, 'rewritten' | 'dropped' | 'newest'> {
  const originals = workbench.context.items;
  const rewritten = items.filter((item, index) => index >= dropped && item !== originals[index]);
  const newest = rewritten
    .slice(-LISTED_REMOVALS)
    .reverse()
    .map((item) => ({
      index: item.index,
      age: items.length - 1 - item.index,
      what: oneLine(toolsOf(workbench, item).join(', '), 14) || speakerOf(item.message),
      changes: changesTo(item),
      tokensFreed: (originals[item.index]?.tokens ?? 0) - item.tokens,
    }));
  return { rewritten: rewritten.length, dropped, newest };
}
