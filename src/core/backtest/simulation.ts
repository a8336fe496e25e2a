import { type CacheLayout, endMark, type Entry, lastIntactEntry, readable, splitOf } from '../cache/layout';
import type { Forecast } from '../cache/forecast';
import { Context } from '../compaction/context';
import type { Rewriter } from '../compaction/rewrite';
import { sumBy } from '../numbers';
import type { Split } from '../providers/prices';
import type { CacheRule } from '../providers/profile';
import type { Item } from '../tokens/item';
import type { Policy } from './policies';

/** One policy's history and the provider's cache of it, carried from request to request. */
export class Simulation {
  compactions = 0;
  private readonly items: Item[] = [];
  private itemTokens = 0;
  private entries: Entry[] = [];
  /** The first message that has changed since the last request. */
  private firstChange = Infinity;

  constructor(readonly policy: Policy) {}

  append(item: Item): void {
    this.items.push(item);
    this.itemTokens += item.tokens;
  }

  /** Takes off the messages that came in at `sequence` or later. `Item.index` holds that number in a replay. */
  rewindTo(sequence: number): void {
    let length = this.items.length;
    while (length > 0 && (sequence === 0 || (this.items[length - 1]?.index ?? -1) >= sequence)) length--;
    if (length < this.items.length) this.replaceFrom(length, []);
  }

  send({ request, alive, before, previous }: Forecast, rule: CacheRule, preambleTokens: number, rewriter: Rewriter): Split {
    const { items, policy } = this;
    const compacted = policy.compact(
      items,
      preambleTokens + this.itemTokens,
      () => new Context(items, preambleTokens, request.setup.dialect, rewriter),
    );
    if (compacted) {
      this.replaceFrom(compacted.firstChange, compacted.rest);
      this.compactions++;
    }
    const tokens = preambleTokens + this.itemTokens;
    const systemTokens = Math.min(before.system.tokens, preambleTokens);
    if (alive !== 'all') this.entries = [];
    const layout: CacheLayout = { rule, long: before.long, systemTokens, entries: this.entries, marks: [endMark(items)] };
    const firstChange = Math.min(this.firstChange, items.length);
    const edited = { items, dropped: 0, firstChange, tokens };
    const prefixTokens = tokens - sumBy(items.slice(firstChange), (item) => item.tokens);

    let read = alive === 'all' ? readable(layout, edited, prefixTokens).tokens : alive === 'system' ? systemTokens : 0;
    if (policy.marksBreak && rule.kind !== 'automatic') read = Math.max(read, lastIntactEntry(layout, firstChange)?.tokens ?? 0);
    // What the cache held when the session began is a given, and the same for every policy.
    if (!previous) read = request.usage.cacheRead;
    const split = splitOf(layout, edited, Math.min(read, tokens));

    while ((this.entries.at(-1)?.end ?? 0) > firstChange) this.entries.pop();
    this.entries.push({ end: items.length, tokens });
    this.firstChange = Infinity;
    return split;
  }

  private replaceFrom(index: number, rest: readonly Item[]): void {
    this.itemTokens -= sumBy(this.items.splice(index), (item) => item.tokens);
    for (const item of rest) this.append(item);
    this.firstChange = Math.min(this.firstChange, index);
  }
}
