// What an edit does to the cache and to the price of the next request.
import type { SizedHistory } from '../compaction/sized-history';
import type { Cost, Preview } from '../analysis/preview';
import type { Rates } from '../providers/prices';
import { priceEdit } from './break-even';
import { type CacheLayout, type Edited, type Entry, lastIntactEntry, readable, splitOf } from '../cache/layout';

type Outlook = Pick<
  Preview,
  'prefixTokens' | 'cachedTokens' | 'cachedMessages' | 'cachedTokensWithoutPlan' | 'upperBound' | 'marker' | 'cost'
>;

const NOTHING: Entry = { end: 0, tokens: 0 };

export function cacheOutlook(
  sized: SizedHistory,
  layout: CacheLayout,
  edited: Edited,
  ratesAt: (promptTokens: number) => Rates | undefined,
  cold = false,
): Outlook {
  const { firstChange } = edited;
  const untouched: Edited = { items: sized.items, dropped: 0, firstChange: null, tokens: sized.tokens };
  const prefixTokens = sized.tokensBefore(firstChange ?? sized.items.length);
  const without = cold ? NOTHING : readable(layout, untouched, sized.tokens);
  const cached = cold ? NOTHING : readable(layout, edited, prefixTokens);

  const [rates, ratesAfter] = [ratesAt(sized.tokens), ratesAt(edited.tokens)];
  const costWith = (read: Entry): Cost | null => {
    if (!rates || !ratesAfter) return null;
    const before = { split: splitOf(layout, untouched, without.tokens), rates };
    return priceEdit(before, { split: splitOf(layout, edited, read.tokens), rates: ratesAfter }, layout.long);
  };

  const canMark = firstChange !== null && !cold && layout.rule.kind !== 'automatic';
  const marked = (canMark ? lastIntactEntry(layout, firstChange) : undefined) ?? NOTHING;
  const savesMore = marked.end > 0 && marked.tokens > cached.tokens;
  return {
    prefixTokens,
    cachedTokens: cached.tokens,
    cachedMessages: cached.end,
    cachedTokensWithoutPlan: without.tokens,
    upperBound: layout.rule.upperBound ?? false,
    marker: savesMore ? { index: marked.end - 1, cachedTokens: marked.tokens, cost: costWith(marked) } : null,
    cost: costWith(cached),
  };
}
