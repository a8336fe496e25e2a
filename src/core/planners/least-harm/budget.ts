// Meets a budget, giving up the user's words only as far as that takes.
import { sumBy } from '../../common/numbers';
import type { Plan } from '../../compaction/step';
import { KEPT_CHARS, wordsIn } from '../../compaction/user-words';
import type { PlanningContext } from '../planner';
import { Rewrites } from '../rewrites';
import { type Candidate, type Choice, type Chooser, savingsFrom } from './choice';

/** Nothing if the budget is out of reach. */
export function meetBudget(context: PlanningContext, chooser: Chooser, budget: number): Choice | undefined {
  return sparingWords(context, chooser, budget) ?? cuttingWords(context, chooser, budget);
}

/** By rewrites if they are enough, and else with a drop whose summary holds all of the user's words. */
export function sparingWords(context: PlanningContext, chooser: Chooser, budget: number): Choice | undefined {
  const rewritten = chooser.rewritesFor(chooser.sparing, budget);
  if (rewritten) return rewritten;
  const keeping = wordsKeptUpTo(context);
  return chooser.dropFor(
    chooser.sparing,
    drops(context, chooser.sparing, budget).filter((count) => count <= keeping),
    budget,
  );
}

/** By snips or by a drop, whichever loses fewer of them. */
function cuttingWords(context: PlanningContext, chooser: Chooser, budget: number): Choice | undefined {
  const { items, rewriter } = context.sized;
  const keeping = wordsKeptUpTo(context);
  const dropWith = (candidates: readonly Candidate[]): Choice | undefined => {
    const counts = drops(context, candidates, budget);
    // Up to the user's next message, a larger drop loses no more words.
    const next = items.findIndex((item, index) => index >= (counts[0] ?? 0) && wordsIn(item, rewriter).length > 0);
    return chooser.dropFor(
      candidates,
      counts.filter((count) => next < 0 || count <= next),
      budget,
    );
  };
  const wordsLost = ({ rewrites, drop }: Choice): number =>
    sumBy(rewrites, ({ cutsWords, saving }) => (cutsWords ? saving : 0)) +
    sumBy(items.slice(keeping, drop), (item) => (wordsIn(item, rewriter).length > 0 ? item.tokens : 0));
  const snipped = chooser.rewritesFor(chooser.candidates, budget);
  const dropped = dropWith(chooser.sparing) ?? dropWith(chooser.candidates);
  return snipped && (!dropped || wordsLost(snipped) <= wordsLost(dropped)) ? snipped : dropped;
}

/** The valid drops, ascending, from the smallest that meets the budget beside all of these rewrites. */
function drops(context: PlanningContext, candidates: readonly Candidate[], budget: number): number[] {
  const { sized } = context;
  const savings = savingsFrom(candidates, sized.items.length);
  const valid = new Rewrites(context).safeDrops([]);
  const least = valid.findIndex(({ count, tokens }) => {
    const left = tokens - (savings[count] ?? 0);
    // Sizing a summary reads messages, so it waits until the rest fits.
    return left <= budget && left + sized.summary(count).tokens <= budget;
  });
  return least < 0 ? [] : valid.slice(least).map(({ count }) => count);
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
