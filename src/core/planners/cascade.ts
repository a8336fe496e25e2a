// deepstrike-core's own policy, reproduced exactly, even where its plan is invalid.
import type { Item } from '../tokens/item';
import type { SizedHistory } from '../compaction/sized-history';
import { hasResult } from '../compaction/pairing';
import { textTokens } from '../compaction/rewrite';
import { buildPlan, type Plan } from '../compaction/step';

const TARGET_PERCENT = 65;
const KEPT_RECENT = 4;

/** The window at which the cascade aims at `budget`. */
export function windowFor(budget: number): number {
  return Math.ceil((budget * 100) / TARGET_PERCENT);
}

export function cascadeTarget(window: number): number {
  return Math.floor((window * TARGET_PERCENT) / 100);
}

/** `allStages` runs it as if under full pressure, to compare it with another planner at one budget. */
export function planCascade(sized: SizedHistory, window: number, preserved: readonly string[] = [], allStages = false): Plan {
  const items = sized.items.slice();
  const target = cascadeTarget(window);
  const limit = Math.max(50, Math.floor(window / 20));
  const spared = items.length >= 6 ? 2 : 0;
  const kept = new Set(preserved);
  let running = sized.tokens;

  const allowed = (percent: number): boolean => (allStages || sized.tokens * 100 > window * percent) && running > target;
  const stage = (percent: number, rewrite: (item: Item) => Item): number[] => {
    if (!allowed(percent)) return [];
    const chosen: number[] = [];
    items.forEach((item, index) => {
      // In a replay it meets its own earlier rewrites, which the crate would not pick again.
      const after = index < spared || item.texts ? item : rewrite(item);
      if (after === item) return;
      running -= Math.max(0, item.tokens - after.tokens);
      items[index] = after;
      chosen.push(index);
    });
    return chosen;
  };
  const isLarge = (item: Item): boolean =>
    sized.rewriter.hasLargeResult(item) && !item.message.parts.some((part) => part.kind === 'result' && kept.has(part.id ?? ''));

  const snip = stage(70, (item) =>
    !hasResult(item.message) && textTokens(item) > limit ? sized.rewriter.snip(item, limit) : item,
  );
  const excerpt = stage(80, (item) => (isLarge(item) ? sized.excerpt(item) : item));
  let drop = 0;
  if (allowed(90)) while (running > target && drop < items.length - KEPT_RECENT) running -= items[drop++]?.tokens ?? 0;
  return buildPlan({ snip, limit, excerpt, drop });
}
