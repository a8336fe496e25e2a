// The planner that meets a budget with the latest possible break.
import type { SizedHistory } from '../compaction/sized-history';
import { buildPlan, type Plan } from '../compaction/step';

export const DEFAULT_KEEP_RECENT = 4;
export const DEFAULT_SNIP_LIMIT = 500;

export interface PlanLimits {
  keepRecent?: number;
  snipLimit?: number;
  /** Messages to leave alone. */
  pinned?: Iterable<number>;
}

export interface Planned {
  plan: Plan;
  meetsBudget: boolean;
}

/** A rewrite that is allowed and frees something. */
interface Candidate {
  index: number;
  kind: 'snip' | 'excerpt';
  saving: number;
}

interface Drop {
  count: number;
  /** The size that it leaves. */
  tokens: number;
}

export interface FrontierPoint {
  breaksAt: number;
  /** The most that rewrites from there on can free. */
  tokensFreed: number;
  prefixTokens: number;
}

export class LatestPlanner {
  private readonly limit: number;
  private readonly pinned: Set<number>;
  /** Messages from here on are recent. */
  private readonly end: number;
  /** Newest first, and only as far back as has been needed: sizing a rewrite reads the message. */
  private readonly candidates: Candidate[] = [];
  private examined: number;

  constructor(
    private readonly sized: SizedHistory,
    { keepRecent = DEFAULT_KEEP_RECENT, snipLimit = DEFAULT_SNIP_LIMIT, pinned = [] }: PlanLimits = {},
  ) {
    this.limit = snipLimit;
    this.pinned = new Set(pinned);
    this.examined = this.end = Math.max(0, sized.items.length - keepRecent);
  }

  plan(budget: number): Planned {
    const need = this.sized.tokens - budget;
    if (need <= 0) return { plan: [], meetsBudget: true };
    const taken: Candidate[] = [];
    let saved = 0;
    // A message's two rewrites break at the same place, so both are open once one is.
    for (let next; (next = this.candidate(taken.length)) && (saved < need || next.index === taken.at(-1)?.index);) {
      taken.push(next);
      saved += next.saving;
    }
    // All of it is sent again anyway, so what can be spared is best spared among the newest.
    return saved >= need
      ? { plan: this.build(spare(taken, saved - need)), meetsBudget: true }
      : this.planWithDrop(budget, taken, saved);
  }

  /** Every allowed rewrite from `index` on: the plan for a point of the frontier. */
  planFrom(index: number): Plan {
    return this.build(this.all().filter((candidate) => candidate.index >= index));
  }

  /** For each place where a break can be, newest first. */
  frontier(): FrontierPoint[] {
    const points: FrontierPoint[] = [];
    let tokensFreed = 0;
    for (const { index, saving } of this.all()) {
      if (points.at(-1)?.breaksAt === index) points.pop();
      points.push({ breaksAt: index, tokensFreed: (tokensFreed += saving), prefixTokens: this.sized.tokensBefore(index) });
    }
    return points;
  }

  /** `all` holds every allowed rewrite, which together are not enough. */
  private planWithDrop(budget: number, all: Candidate[], savedByAll: number): Planned {
    const { sized } = this;
    const surviving = (count: number): Candidate[] => all.filter(({ index }) => index >= count);
    const drops = this.safeDrops(all, savedByAll);
    for (const { count, tokens } of drops) {
      // Sizing a summary reads a message, so it waits until the rest fits.
      const slack = tokens <= budget ? budget - tokens - sized.summary(count).tokens : -1;
      if (slack < 0) continue;
      const smallestFirst = surviving(count).sort((a, b) => a.saving - b.saving || b.index - a.index);
      return { plan: this.build(spare(smallestFirst, slack), count), meetsBudget: true };
    }

    let smallest: Drop = { count: 0, tokens: sized.tokens - savedByAll };
    for (const { count, tokens } of drops.reverse()) {
      if (tokens > smallest.tokens) break;
      const total = tokens + sized.summary(count).tokens;
      if (total < smallest.tokens || (total === smallest.tokens && count < smallest.count)) smallest = { count, tokens: total };
    }
    return { plan: this.build(surviving(smallest.count), smallest.count), meetsBudget: false };
  }

  /** Ascending, each with the size after all rewrites but without its summary. */
  private safeDrops(all: Candidate[], savedByAll: number): Drop[] {
    const { sized } = this;
    // Nothing stands in for the dropped messages in a DeepStrike history, so one has to stay.
    let most = Math.min(this.end, sized.dialect === 'deepstrike' ? sized.items.length - 1 : Infinity);
    for (const index of this.pinned) most = Math.min(most, index);

    const drops: Drop[] = [];
    let [saved, left] = [savedByAll, all.length];
    for (let count = 1; count <= most; count++) {
      for (let oldest; (oldest = all[left - 1]) && oldest.index < count; left--) saved -= oldest.saving;
      const dropped = sized.tokensBefore(count) - sized.preambleTokens;
      if (sized.pairing.isSafeDrop(count)) drops.push({ count, tokens: sized.tokens - dropped - saved });
    }
    return drops;
  }

  private all(): Candidate[] {
    this.candidate(Infinity);
    return this.candidates;
  }

  private candidate(position: number): Candidate | undefined {
    const { sized, candidates } = this;
    while (candidates.length <= position && this.examined > 0) {
      const index = --this.examined;
      const item = sized.items[index];
      // A replay meets what an earlier plan has rewritten, where another rewrite would only shave off its own note.
      if (!item || item.texts || item.tokens === 0 || this.pinned.has(index)) continue;
      const snipped = sized.rewriter.snip(item, this.limit);
      const excerptSaving = sized.rewriter.hasLargeResult(item) ? item.tokens - sized.excerpt(item).tokens : 0;
      if (excerptSaving > 0) candidates.push({ index, kind: 'excerpt', saving: excerptSaving });
      if (snipped.tokens < item.tokens) candidates.push({ index, kind: 'snip', saving: item.tokens - snipped.tokens });
    }
    return candidates[position];
  }

  private build(chosen: Candidate[], drop = 0): Plan {
    const indices = (kind: Candidate['kind']): number[] =>
      chosen
        .filter((candidate) => candidate.kind === kind)
        .map(({ index }) => index)
        .sort((a, b) => a - b);
    return buildPlan({ snip: indices('snip'), limit: this.limit, excerpt: indices('excerpt'), drop });
  }
}

/** Leaves out, in the given order, each rewrite that fits into the slack. What remains is minimal. */
function spare(candidates: Candidate[], slack: number): Candidate[] {
  let left = slack;
  return candidates.filter(({ saving }) => {
    if (saving > left) return true;
    left -= saving;
    return false;
  });
}
