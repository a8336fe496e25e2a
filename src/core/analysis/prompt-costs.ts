// The cache and the prices, as a planner sees them.
import { type CacheLayout, readable } from '../cache/layout';
import type { SizedHistory } from '../compaction/sized-history';
import type { PromptCosts } from '../planners/planner';
import type { Rates } from '../providers/prices';

/** Most providers' ratio, for a model without a price. */
const USUAL_RATES = { read: 0.1, write: 1.25 };

export function tokenRates(rates: Rates | undefined, long: boolean): Pick<PromptCosts, 'read' | 'write'> {
  return rates?.input ? { read: rates.cacheRead, write: long ? rates.cacheWriteLong : rates.cacheWrite } : USUAL_RATES;
}

export function promptCosts(sized: SizedHistory, layout: CacheLayout, rates: Rates | undefined, cold: boolean): PromptCosts {
  const { items, tokens } = sized;
  return {
    ...tokenRates(rates, layout.long),
    cachedTokens: (firstChange) => (cold ? 0 : readable(layout, { items, dropped: 0, firstChange, tokens }).tokens),
  };
}
