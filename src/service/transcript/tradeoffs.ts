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
  name: 'current' | 'latest' | 'cascade';
  preview: Pick<
    Preview,
    'firstChange' | 'tokensBefore' | 'tokensAfter' | 'prefixTokens' | 'cachedTokens' | 'cost' | 'marker' | 'valid'
  >;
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
    const { firstChange, tokensBefore, tokensAfter, prefixTokens, cachedTokens, cost, marker, valid } = workbench.preview(
      plan,
      scene,
      run,
    );
    const preview = { firstChange, tokensBefore, tokensAfter, prefixTokens, cachedTokens, cost, marker, valid };
    return { name, preview, ...removalsOf(workbench, run) };
  };
  return {
    budget,
    frontier: thin(planner.frontier().reverse(), MOST_POINTS),
    contenders: [
      contender('current', stage.preview.plan),
      contender('latest', planner.plan(budget).plan),
      contender('cascade', cascadeAt(workbench, budget)),
    ],
  };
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
