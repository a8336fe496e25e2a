import { type CacheLayout, endMark, type Entry, lastIntactEntry, readable } from '../cache/layout';
import type { SizedRequest } from '../cache/sized-requests';
import { SizedHistory } from '../compaction/sized-history';
import type { Rewriter } from '../compaction/rewrite';
import type { Split } from '../providers/prices';
import type { CacheRule } from '../providers/profile';
import { type Item, tokensOf } from '../tokens/item';
import type { Policy } from './policies';
import { givenRead, splitLike } from './recorded';

/** One policy's history and the provider's cache of it, carried from request to request. */
export class Simulation {
  compactions = 0;
  private readonly items: Item[] = [];
  private itemTokens = 0;
  /** This history's share of what the recorded prompts gained or lost unseen. */
  private unaccounted = 0;
  private entries: Entry[] = [];
  /** How many leading messages stand as the last request sent them. */
  private unchanged = 0;

  constructor(readonly policy: Policy) {}

  append(item: Item): void {
    this.items.push(item);
    this.itemTokens += item.tokens;
  }

  /** Takes off the messages that came in as `number` or later. `Item.index` holds that number in a replay. */
  rewindTo(number: number): void {
    let length = this.items.length;
    while (length > 0 && (number === 0 || (this.items[length - 1]?.index ?? -1) >= number)) length--;
    this.replaceFrom(length, []);
    if (length === 0) this.unaccounted = 0;
  }

  /** The recorded prompt, whose messages have `ofTokens`, changed by `tokens` somewhere. A shorter history changes by less. */
  drift(tokens: number, ofTokens: number): void {
    this.unaccounted += Math.round(tokens * (this.itemTokens < ofTokens ? this.itemTokens / ofTokens : 1));
  }

  send(recorded: SizedRequest, rule: CacheRule, preambleTokens: number, rewriter: Rewriter): Split {
    const { request, before } = recorded.forecast;
    const { items } = this;
    const size = (): number => preambleTokens + Math.max(0, this.itemTokens + this.unaccounted);
    this.compact(size(), () => new SizedHistory(items, size() - this.itemTokens, request.setup.dialect, rewriter));
    const tokens = size();

    const given = givenRead(recorded);
    if (given !== undefined) this.entries = [];
    const systemTokens = Math.min(before.system.tokens, preambleTokens);
    const layout: CacheLayout = { rule, long: before.long, systemTokens, entries: this.entries, marks: [endMark(items)] };
    const split = splitLike(request, rule, tokens, given ?? this.read(layout, tokens));

    while ((this.entries.at(-1)?.end ?? 0) > this.unchanged) this.entries.pop();
    this.entries.push({ end: items.length, tokens: rule.kind === 'blocks' ? split.read + split.write : tokens });
    this.unchanged = items.length;
    return split;
  }

  private compact(tokens: number, sized: () => SizedHistory): void {
    const compacted = this.policy.compact({ items: this.items, unchanged: this.unchanged, tokens, sized });
    if (!compacted) return;
    const before = this.itemTokens;
    this.replaceFrom(compacted.firstChange, compacted.rest);
    if (this.itemTokens < before) this.unaccounted = Math.round((this.unaccounted * this.itemTokens) / before);
    this.compactions++;
  }

  private read(layout: CacheLayout, tokens: number): number {
    const { items, unchanged } = this;
    const prefixTokens = tokens - tokensOf(items.slice(unchanged));
    const found = readable(layout, { items, dropped: 0, firstChange: unchanged, tokens }, prefixTokens).tokens;
    const marked = this.policy.marksBreak && layout.rule.kind !== 'automatic' ? lastIntactEntry(layout, unchanged) : undefined;
    return Math.max(found, marked?.tokens ?? 0);
  }

  private replaceFrom(index: number, rest: readonly Item[]): void {
    this.itemTokens -= tokensOf(this.items.splice(index));
    for (const item of rest) this.append(item);
    this.unchanged = Math.min(this.unchanged, index);
  }
}
