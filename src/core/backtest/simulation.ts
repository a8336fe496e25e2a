import { HistoryCache, type NextRequest } from '../cache/history-cache';
import { NO_PREFIX, type Prefix } from '../cache/provider-cache';
import { leftBy, splitLike } from '../cache/recorded';
import type { SizedRequest } from '../cache/sized-requests';
import { SizedHistory } from '../compaction/sized-history';
import type { Rewriter } from '../compaction/rewrite';
import type { Split } from '../providers/prices';
import type { CacheRule } from '../providers/provider';
import { type Item, tokensOf } from '../tokens/item';
import type { Policy } from './policies';
import { givenRead } from './recorded';

/** One policy's history and the provider's cache of it, carried from request to request. */
export class Simulation {
  compactions = 0;
  private readonly items: Item[] = [];
  private itemTokens = 0;
  /** This history's share of what the recorded prompts gained or lost unseen. */
  private unaccounted = 0;
  private cache = new HistoryCache();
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
    this.compact(size(), () => new SizedHistory(items, size() - this.itemTokens, request.setup.shape, rewriter));
    const tokens = size();

    const given = givenRead(recorded);
    if (given !== undefined) this.cache = new HistoryCache();
    const next: NextRequest = { rule, items, unchanged: this.unchanged, tokens, marks: [{ end: items.length }] };
    if (rule.markers) this.cache.holdSystem(next, Math.min(before.system.tokens, preambleTokens));
    const read = given === undefined ? this.read(next) : NO_PREFIX;
    const split = splitLike(request, tokens, given ?? read.tokens);
    this.cache.send(next, leftBy(request, split), read);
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

  private read(next: NextRequest): Prefix {
    const found = this.cache.read(next);
    const marked = this.policy.marksBreak ? this.cache.markable(next) : NO_PREFIX;
    return marked.tokens > found.tokens ? marked : found;
  }

  private replaceFrom(index: number, rest: readonly Item[]): void {
    this.itemTokens -= tokensOf(this.items.splice(index));
    for (const item of rest) this.append(item);
    this.unchanged = Math.min(this.unchanged, index);
  }
}
