// The sum that least-harm minimises, and the search for the rewrites and the drop that make it least.
import { earliest, partitionPoint, sumBy } from '../../../base/common/numbers';
import type { SizedHistory } from '../../steps/sized-history';
import { canExcerpt } from '../../steps/rewrite';
import type { Plan } from '../../steps/step';
import { estimateRisks } from '../../risk/risk';
import { HORIZON, type PlanningContext } from '../common/planner';
import { type Rewrite, Rewrites, savingOf, spare } from '../common/rewrites';

/** What a re-read brings back into the prompt, typically. */
const REREAD_TOKENS = 2000;
/** So many breaks, or drops, are priced, evenly spread. Each is a pass over all rewrites, so a very long history gets fewer. */
const TRIED = { most: 24, least: 8, rewritesInAll: 40_000 };

/** Results get a limit of their own only above this risk, and if it keeps clearly more than the usual excerpt. */
const [BATCH_RISK, LEAST_LIMIT] = [0.5, 500];

interface Candidate extends Rewrite {
  risk: number;
}

export interface Choice {
  rewrites: Candidate[];
  drop: number;
  tokens: number;
  /** The stranded calls to expect. */
  risk: number;
  /** Of the next requests with their likely re-reads, in the unit of the prices. */
  cost: number;
}

const rankings = new WeakMap<SizedHistory, { snipLimit: number; ranked: Candidate[] }>();

/** Every rewrite, with the least risk for each token first. It is worked out once for all budgets and pins. */
function ranking(context: PlanningContext): Candidate[] {
  const { sized, snipLimit } = context;
  const known = rankings.get(sized);
  if (known?.snipLimit === snipLimit) return known.ranked;
  const risks = estimateRisks(sized);
  const all = new Rewrites({ ...context, keepRecent: 0, pinned: new Set(), preserved: new Set() }, true).all();
  const ranked = all.map(({ index, kind, saving }): Candidate => ({ index, kind, saving, risk: risks[index]?.shortened ?? 0 }));
  ranked.sort((a, b) => a.risk / a.saving - b.risk / b.saving || a.index - b.index);
  rankings.set(sized, { snipLimit, ranked });
  return ranked;
}

export class Chooser {
  /** In the order of `ranking`. */
  private readonly candidates: Candidate[];
  private readonly open: Rewrites;
  private readonly tokenCost: number;
  private readonly strandCost: number;

  /** A stranded call is priced as `weight` re-reads. */
  constructor(
    private readonly context: PlanningContext,
    weight: number,
  ) {
    const { sized, costs } = context;
    const { end, pinned } = (this.open = new Rewrites(context, true));
    this.candidates = ranking(context).filter(({ index }) => index < end && !pinned.has(index));
    this.tokenCost = costs.write + (HORIZON - 1) * costs.read;
    this.strandCost = weight * (sized.tokens * costs.read + REREAD_TOKENS * costs.write);
  }

  /** `risk` is the number of stranded calls to expect. */
  costOf(firstChange: number | null, tokens: number, risk: number): number {
    const { read, write } = this.context.costs;
    return tokens * this.tokenCost - this.context.costs.cachedTokens(firstChange, true) * (write - read) + risk * this.strandCost;
  }

  /** The best rewrites that meet the budget, if any do. */
  rewritesFor(budget: number): Choice | undefined {
    const [{ sized }, candidates] = [this.context, this.candidates];
    const savings = savingsFrom(candidates, sized.items.length);
    const breaks: number[] = [];
    for (let index = sized.items.length - 1; index >= 0; index--)
      if (savings[index] !== savings[index + 1] && sized.tokens - (savings[index] ?? 0) <= budget) breaks.push(index);
    return cheapest(spread(breaks, candidates.length).map((from) => this.choose(from, 0, budget)));
  }

  /** The best drop that meets the budget, with the rewrites that go with it. */
  dropFor(budget: number): Choice | undefined {
    const { open, candidates } = this;
    const savings = savingsFrom(candidates, open.sized.items.length);
    const valid = open.safeDrops([]);
    const least = valid.findIndex(({ count, tokens }) => {
      const left = tokens - (savings[count] ?? 0);
      return left <= budget && left + open.drops.tokensWritten(count) <= budget;
    });
    const choices = spread(least < 0 ? [] : valid.slice(least), candidates.length).map(({ count }) =>
      this.choose(count, count, budget),
    );
    return cheapest(choices.filter(({ tokens }) => tokens <= budget));
  }

  toPlan({ rewrites, drop }: Choice): Plan {
    return this.open.build(rewrites, drop);
  }

  /**
   * Parallel calls can bring dozens of files in one message, and shortening them all may free far more than the budget asks.
   * Such results then keep what there is room for, after all that is less at risk has gone.
   */
  toPlanUsingRoom(choice: Choice, budget: number): Plan {
    const { sized } = this.context;
    const isBatch = ({ kind, index, risk }: Candidate): boolean =>
      kind === 'excerpt' && risk >= BATCH_RISK && (sized.items[index]?.message.parts.filter(canExcerpt).length ?? 0) > 1;
    const [batch] = choice.rewrites.filter(isBatch).sort((a, b) => b.risk - a.risk);
    const item = batch && sized.items[batch.index];
    if (!item || sized.shape.ownCounting) return this.toPlan(choice);
    const from = choice.drop > 0 ? choice.drop : (earliest(choice.rewrites.map(({ index }) => index)) ?? 0);
    const safer = this.candidates.slice(0, this.candidates.indexOf(batch)).filter(({ index }) => index >= from);
    const rewrites = [...new Set([...choice.rewrites, ...safer])].filter((rewrite) => rewrite !== batch);
    const room = budget - choice.tokens + savingOf(rewrites) - savingOf(choice.rewrites) + item.tokens;
    const limit = partitionPoint(item.tokens, (tokens) => sized.excerpt(item, tokens).tokens <= room) - 1;
    if (limit < LEAST_LIMIT || room >= item.tokens) return this.toPlan(choice);
    return [{ Excerpt: { msg_idx: [batch.index], per_msg_limit: limit } }, ...this.toPlan({ ...choice, rewrites })];
  }

  /** From message `from` on, it takes what pays for its own risk, and then the least risky until the budget is met. */
  private choose(from: number, drop: number, budget: number): Choice {
    const { sized } = this.context;
    const start =
      drop === 0 ? sized.tokens : sized.tokens - this.open.drops.tokensFreed(drop) + this.open.drops.tokensWritten(drop);
    const open = this.candidates.filter(({ index }) => index >= from);
    const pays = ({ saving, risk }: Candidate): boolean => saving * this.tokenCost > risk * this.strandCost;
    const paying = open.splice(
      0,
      partitionPoint(open.length, (at) => pays(open[at] as Candidate)),
    );
    const rewrites = paying.concat(leastRisky(open, start - savingOf(paying) - budget));
    const tokens = start - savingOf(rewrites);
    let [risk, first] = [sumBy(rewrites, (rewrite) => rewrite.risk), drop > 0 ? 0 : Infinity];
    for (const { index } of rewrites) first = Math.min(first, index);
    const risks = estimateRisks(sized);
    for (let index = 0, item; index < drop && (item = sized.items[index]); index++)
      if (this.open.drops.leftOf(item, index, drop) !== item) risk += risks[index]?.dropped ?? 0;
    return { rewrites, drop, tokens, risk, cost: this.costOf(first === Infinity ? null : first, tokens, risk) };
  }
}

/**
 * Frees `need` tokens from ranked candidates. Taking them in order could end on a large one that frees far too much, so each that
 * would close the gap is tried as the last. All of them, if they are not enough.
 */
function leastRisky(ranked: readonly Candidate[], need: number): Candidate[] {
  if (need <= 0) return [];
  const taken: Candidate[] = [];
  const [saved, risked] = [[0], [0]];
  let best: { last?: Candidate; count: number; risk: number } = { count: 0, risk: Infinity };
  for (const candidate of ranked) {
    const { saving, risk } = candidate;
    if ((saved[taken.length] ?? 0) + saving < need) {
      saved.push((saved[taken.length] ?? 0) + saving);
      risked.push((risked[taken.length] ?? 0) + risk);
      taken.push(candidate);
    } else if (risk < best.risk) {
      const count = partitionPoint(saved.length, (at) => (saved[at] ?? 0) + saving < need);
      const total = risk + (risked[count] ?? 0);
      if (total < best.risk) best = { last: candidate, count, risk: total };
    }
  }
  if (!best.last) return taken;
  const chosen = [best.last, ...taken.slice(0, best.count).reverse()];
  return spare(chosen, savingOf(chosen) - need);
}

/** For each message, what the candidates from there on free together. */
function savingsFrom(candidates: readonly Candidate[], messages: number): Float64Array {
  const savings = new Float64Array(messages + 1);
  for (const { index, saving } of candidates) savings[index] = (savings[index] ?? 0) + saving;
  for (let index = messages - 1; index >= 0; index--) savings[index] = (savings[index] ?? 0) + (savings[index + 1] ?? 0);
  return savings;
}

function cheapest(choices: readonly Choice[]): Choice | undefined {
  return choices.reduce<Choice | undefined>((best, choice) => (best && best.cost <= choice.cost ? best : choice), undefined);
}

/** The first and the last are always among them. */
function spread<T>(values: readonly T[], rewrites: number): T[] {
  const tried = Math.max(TRIED.least, Math.min(TRIED.most, Math.floor(TRIED.rewritesInAll / rewrites)));
  if (values.length <= tried) return [...values];
  return Array.from({ length: tried }, (_none, at) => values[Math.round((at * (values.length - 1)) / (tried - 1))] as T);
}
