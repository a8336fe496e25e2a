// Meets a budget, giving up the user's words only as far as that takes.
import { sumBy } from '../../common/numbers';
import type { Plan } from '../../compaction/step';
import { KEPT_CHARS, wordsIn } from '../../compaction/user-words';
import type { PlanningContext } from '../planner';
import { Rewrites } from '../rewrites';
import { type Candidate, type Choice, type Chooser } from './choice';

/** Nothing if the budget is out of reach. */
export function meetBudget(context: PlanningContext, chooser: Chooser, budget: number): Choice | undefined {
  const spared = chooser.candidates.filter(({ cutsWords }) => !cutsWords);
  const rewritten = chooser.rewritesFor(spared, budget);
  if (rewritten) return rewritten;

  const { sized } = context;
  const drops = (candidates: readonly Candidate[]): number[] => {
    const rewrites = new Rewrites(context);
    const newestFirst = candidates.toSorted((a, b) => b.index - a.index);
    const least = rewrites.dropFor(newestFirst, budget);
    return least.tokens > budget ? [] : rewrites.safeDrops([]).flatMap(({ count }) => (count >= least.count ? [count] : []));
  };
  const counts = drops(spared);
  const keeping = wordsKeptUpTo(context);
  const summarised = chooser.dropFor(
    spared,
    counts.filter((count) => count <= keeping),
    budget,
  );
  if (summarised) return summarised;

  // Some words have to go. A snip leaves both ends of a text, and all else that the user wrote.
  const all = [...spared, ...chooser.candidates.filter(({ cutsWords }) => cutsWords).sort((a, b) => b.saving - a.saving)];
  const snipped = chooser.rewritesFor(all, budget);
  const dropped = chooser.dropFor(spared, counts.slice(0, 1), budget) ?? chooser.dropFor(all, drops(all).slice(0, 1), budget);
  const wordsLost = ({ rewrites, drop }: Choice): number =>
    sumBy(rewrites, ({ cutsWords, saving }) => (cutsWords ? saving : 0)) +
    sumBy(sized.items.slice(keeping, drop), (item) => (wordsIn(item, sized.rewriter).length > 0 ? item.tokens : 0));
  return snipped && (!dropped || wordsLost(snipped) <= wordsLost(dropped)) ? snipped : dropped;
}

/** The largest drop whose summary holds all of the user's words. */
function wordsKeptUpTo({ sized }: PlanningContext): number {
  let room = sized.shape.summaryOutside ? 0 : KEPT_CHARS;
  const full = sized.items.findIndex((item) => (room -= sumBy(wordsIn(item, sized.rewriter), ({ text }) => text.length)) < 0);
  return full < 0 ? sized.items.length : full;
}

export function planOf(context: PlanningContext, { rewrites, drop }: Choice): Plan {
  return new Rewrites(context).build(rewrites, drop);
}
