// The provider's cache of one history that is edited: by a plan in a preview, or again and again in a replay.
import { sum } from '../../base/common/numbers';
import type { Split } from '../../model/providers/prices';
import type { CacheRule } from '../../model/providers/provider';
import type { SizedMessage } from '../../model/tokens/sized-message';
import { positionsIn } from './positions';
import { type CachePrompt, type Mark, type Prefix, ProviderCache, storable, type Write, entriesLeft } from './provider-cache';

/** The next request. Its segments are its messages, and the prefix that ends at 0 is the entry of the preamble. */
export interface NextRequest {
  rule: CacheRule;
  items: readonly SizedMessage[];
  /** How many leading items stand as they were last written. */
  unchanged: number;
  /** With the preamble. */
  tokens: number;
  marks: readonly Mark[];
  /** Milliseconds since 1970. Without it, nothing has expired. */
  time?: number;
}

export class HistoryCache {
  private cache = new ProviderCache();
  /** One for the preamble and each message that was last written. An edit gives new ones from there on. */
  private keys: object[] = [{}];

  fork(): HistoryCache {
    const copy = new HistoryCache();
    [copy.cache, copy.keys] = [this.cache.fork(), [...this.keys]];
    return copy;
  }

  read(request: NextRequest): Prefix {
    return this.cache.read(this.promptOf(request));
  }

  /** The longest entry that a marker just before the first change would read. Nothing where the provider has no markers. */
  markable(request: NextRequest): Prefix {
    return this.cache.markable(this.promptOf(request), request.unchanged);
  }

  /** Stores prefixes of a request, shortest first, as far as the provider would. */
  write(request: NextRequest, writes: readonly Write[], read?: Prefix): void {
    const { rule, items, unchanged } = request;
    this.keys.splice(unchanged + 1);
    while (this.keys.length <= items.length) this.keys.push({});
    const stored = writes.map(({ end, tokens, lifetime }) => ({ end, tokens: storable(rule, tokens), lifetime }));
    this.cache.write(this.promptOf(request, items.length), stored, read);
  }

  /** Takes the entry of the tools and the system prompt to be there, with this size. */
  holdSystem(request: NextRequest, tokens: number): void {
    this.cache.hold(this.promptOf(request), { end: 0, tokens: storable(request.rule, tokens) });
  }

  /** Stores what a request that is marked at its end leaves: `cached` tokens, and without markers each shorter prefix too. */
  send(request: NextRequest, cached: number, read: Prefix, lifetime?: number): void {
    const { rule, items } = request;
    const writes: Write[] = [{ end: items.length, tokens: cached, lifetime }];
    const shortest = entriesLeft(rule, { atMarkers: () => items.length, everywhere: () => read.end });
    for (let end = items.length - 1, tokens = cached; end >= shortest; end--)
      writes.push({ end, tokens: (tokens -= items[end]?.tokens ?? 0), lifetime });
    this.write(request, writes.reverse(), read);
  }

  private promptOf(request: NextRequest, unchanged = request.unchanged): CachePrompt {
    const { rule, items, marks, time } = request;
    return {
      rule,
      time,
      // Without markers the search starts at the end, and nothing behind a change can match.
      length: Math.min(unchanged, items.length),
      marks: [{ end: 0 }, ...marks],
      keyAt: (end) => (end <= unchanged ? this.keys[end] : undefined),
      positionsAt: (end, parts = Infinity) => {
        const item = items[end - 1];
        if (!item) return 0;
        const sent =
          parts === Infinity && !item.texts?.includes(null)
            ? item.message.parts
            : item.message.parts.filter((_part, at) => at < parts && item.texts?.[at] !== null);
        return positionsIn(rule, item.message, items[end]?.message, sent);
      },
    };
  }
}

/** How a request is billed. Everything up to its last marker is written, or up to `systemTokens` if it has none. */
export function splitOf({ rule, items, tokens, marks }: NextRequest, read: number, systemTokens: number): Split {
  const mark = marks.at(-1);
  let cacheable = systemTokens;
  if (mark) {
    cacheable = tokens - sum(items[mark.end - 1]?.sizes.slice(mark.parts ?? Infinity) ?? []);
    for (let index = mark.end; index < items.length; index++) cacheable -= items[index]?.tokens ?? 0;
  }
  const write = cacheable >= rule.minimum ? Math.max(0, cacheable - read) : 0;
  return { read, write, uncached: tokens - read - write };
}
