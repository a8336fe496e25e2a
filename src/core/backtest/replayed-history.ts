import { profileFor } from '../model/providers/profile';
import type { Split } from '../model/providers/prices';
import { type SizedMessage, tokensOf } from '../model/tokens/sized-message';
import type { Forecast } from '../run/cache/forecast';
import { HistoryCache, type NextRequest } from '../run/cache/history-cache';
import { entriesLeft } from '../run/cache/provider-cache';
import { leftBy } from '../run/cache/recorded';
import { tokensIn } from './ledger';

/** A history and the provider's cache of it, carried from request to request. An item's `index` is its place in the order of arrival. */
export class ReplayedHistory {
  items: SizedMessage[] = [];
  itemTokens = 0;
  preambleTokens = 0;
  /** How many leading items stand as the last request sent them. */
  unchanged = 0;
  /** What the prompts gained or lost that no message accounts for. */
  private unaccounted = 0;
  private cache = new HistoryCache();

  get messageTokens(): number {
    return Math.max(0, this.itemTokens + this.unaccounted);
  }

  get tokens(): number {
    return this.preambleTokens + this.messageTokens;
  }

  fork(): ReplayedHistory {
    return Object.assign(new ReplayedHistory(), this, { items: this.items.slice(), cache: this.cache.fork() });
  }

  append(item: SizedMessage): void {
    this.items.push(item);
    this.itemTokens += item.tokens;
  }

  /** Takes off the messages that came in as `number` or later. */
  rewindTo(number: number): void {
    this.replaceFrom(this.items.findLastIndex(({ index }) => index < number) + 1, []);
  }

  /** Nothing happens if the history no longer holds `before`. */
  replace(before: SizedMessage, after: SizedMessage): void {
    const position = this.items.lastIndexOf(before);
    if (position >= 0) this.replaceFrom(position, [after, ...this.items.slice(position + 1)]);
  }

  /** What no message accounts for shrinks with the messages. Returns those that stood there. */
  cut(position: number, rest: readonly SizedMessage[]): SizedMessage[] {
    const before = this.itemTokens;
    const replaced = this.replaceFrom(position, rest);
    if (this.itemTokens < before) this.unaccounted = Math.round((this.unaccounted * this.itemTokens) / before);
    return replaced;
  }

  /** Changes the size of the messages as a whole. */
  resize(messageTokens: number): void {
    this.unaccounted = Math.round(messageTokens) - this.itemTokens;
  }

  /** What the cache would serve if the first `unchanged` items stayed. `marked`: with a marker just behind them. */
  cachedTokens(forecast: Forecast, unchanged: number, marked: boolean): number {
    const next = this.nextRequest(forecast, Math.min(unchanged, this.unchanged));
    return Math.max(this.cache.read(next).tokens, marked ? this.cache.markable(next).tokens : 0);
  }

  /** Stores what a request that was billed like this leaves cached. */
  send(forecast: Forecast, split: Split): void {
    if (split.read <= this.preambleTokens) this.cache = new HistoryCache();
    const next = this.nextRequest(forecast, this.unchanged, tokensIn(split));
    this.cache.send(next, leftBy(forecast.request, split), this.cache.read(next));
    this.unchanged = this.items.length;
  }

  private nextRequest({ request, before }: Forecast, unchanged: number, tokens = this.tokens): NextRequest {
    const { items } = this;
    const next = { rule: profileFor(request).cache, items, unchanged, tokens, marks: [{ end: items.length }] };
    entriesLeft(next.rule, {
      atMarkers: () => this.cache.holdSystem(next, Math.min(before.system.tokens, this.preambleTokens)),
      everywhere: () => undefined,
    });
    return next;
  }

  private replaceFrom(position: number, rest: readonly SizedMessage[]): SizedMessage[] {
    const replaced = this.items.splice(position);
    for (const item of rest) this.items.push(item);
    this.itemTokens += tokensOf(rest) - tokensOf(replaced);
    this.unchanged = Math.min(this.unchanged, position);
    return replaced;
  }
}
