// The one model of a provider's cache. Request logs, sessions and edited histories differ only in how they describe a prompt.
import { formatCount } from '../../base/text/format';
import { hasExpired, secondsBetween } from '../../model/providers/lifetime';
import type { CacheRule, MarkerRule, Section } from '../../model/providers/provider';
import type { Markers } from '../../model/transcript/transcript';

/** Stands for all of a prompt up to some place. */
type PrefixKey = number | object;

/** A cache marker, in segment `end` after its first `parts` blocks. */
export interface Mark {
  end: number;
  parts?: number;
}

/** A prompt as a cache sees it: a row of segments, which are blocks or whole messages. `end` counts them from the start. */
export interface CachePrompt {
  rule: CacheRule;
  length: number;
  marks: readonly Mark[];
  /** Milliseconds since 1970. Without it, nothing has expired. */
  time?: number;
  /** Nothing where no earlier request can have sent this prefix. */
  keyAt(end: number): PrefixKey | undefined;
  /** How many of the positions that a marker searches segment `end` takes, or its first `parts` blocks do. */
  positionsAt(end: number, parts?: number): number;
}

/** The first `end` segments of a prompt. */
export interface Prefix {
  end: number;
  tokens: number;
}

/** A prefix to store. Without a lifetime, which is in seconds, it stays. */
export interface Write extends Prefix {
  lifetime?: number;
}

export const NO_PREFIX: Prefix = { end: 0, tokens: 0 };

interface Entry {
  readonly tokens: number;
  readonly lifetime: number | undefined;
  /** When it was last written or read. */
  readonly used: number | undefined;
  /** The next shorter entry inside it. */
  readonly inner: PrefixKey | undefined;
}

export class ProviderCache {
  private entries = new Map<PrefixKey, Entry>();
  /** The longest entry of the last request. Those inside it have not yet been given its time. */
  private newest: PrefixKey | undefined;

  /** Beyond `capacity` entries, those that were written longest ago are forgotten. */
  constructor(private readonly capacity = Infinity) {}

  /** A copy that goes its own way. */
  fork(): ProviderCache {
    const copy = new ProviderCache(this.capacity);
    [copy.entries, copy.newest] = [new Map(this.entries), this.newest];
    return copy;
  }

  /** What the provider would serve: the longest live entry that a marker finds. */
  read(prompt: CachePrompt): Prefix {
    const { rule, marks, length, time } = prompt;
    const isAlive = (key: PrefixKey): boolean => this.isAlive(key, time);
    if (!rule.markers) return this.search(prompt, { end: length }, Infinity, isAlive);
    let best = NO_PREFIX;
    for (const mark of marks) {
      const found = this.search(prompt, mark, rule.markers.lookback, isAlive);
      if (found.tokens > 0 && found.end >= best.end) best = found;
    }
    return best;
  }

  /** The longest entry among the first `end` segments, even if it has expired or no marker finds it. */
  longest(prompt: CachePrompt, end = prompt.length): Prefix {
    return this.search(prompt, { end }, Infinity, () => true);
  }

  /** The longest entry that a marker at `end` would read. Nothing where the provider has no markers. */
  markable(prompt: CachePrompt, end: number): Prefix {
    return prompt.rule.markers ? this.longest(prompt, end) : NO_PREFIX;
  }

  /** Whether the longest entry stands too far from every marker. */
  isOutOfReach(prompt: CachePrompt): boolean {
    const longest = this.longest(prompt);
    return longest.tokens > 0 && this.read({ ...prompt, time: undefined }).tokens < longest.tokens;
  }

  /** Stores the prefixes that a request wrote, shortest first, and renews the one that it `read`. */
  write(prompt: CachePrompt, writes: readonly Write[], read = NO_PREFIX): void {
    const { time } = prompt;
    let inner = read.tokens > 0 ? prompt.keyAt(read.end) : undefined;
    if (inner !== this.newest) this.renewInner();
    const found = inner === undefined ? undefined : this.entries.get(inner);
    if (inner !== undefined && found) this.entries.set(inner, usedAt(found, time));
    for (const { end, tokens, lifetime } of writes) {
      const key = prompt.keyAt(end);
      if (key === undefined || tokens === 0) continue;
      const isNew = !found || end > read.end;
      const entry = { tokens, lifetime, used: time, inner: isNew ? inner : this.entries.get(key)?.inner };
      // A map keeps the order in which keys were added.
      if (this.capacity < Infinity) this.entries.delete(key);
      this.entries.set(key, entry);
      if (isNew) inner = key;
    }
    this.newest = inner;
    if (this.entries.size > this.capacity) this.entries = new Map([...this.entries].slice(-this.capacity / 2));
  }

  /** For a call that only read the last request's entry again. */
  renewNewest(time: number): void {
    const entry = this.newest === undefined ? undefined : this.entries.get(this.newest);
    if (this.newest !== undefined && entry?.used !== undefined && entry.used < time)
      this.entries.set(this.newest, usedAt(entry, time));
  }

  /** Takes an entry to be there and to stay, as another client keeps it alive. */
  hold(prompt: CachePrompt, { end, tokens }: Prefix): void {
    const key = prompt.keyAt(end);
    if (key !== undefined && tokens > 0)
      this.entries.set(key, { tokens, lifetime: undefined, used: undefined, inner: undefined });
  }

  /** The size under which a prefix is stored, if it is. */
  sizeOf(key: PrefixKey | undefined): number | undefined {
    return key === undefined ? undefined : this.entries.get(key)?.tokens;
  }

  private search(prompt: CachePrompt, mark: Mark, lookback: number, accepts: (key: PrefixKey) => boolean): Prefix {
    // A client that never caches would have every request searched to its start.
    if (this.entries.size === 0) return NO_PREFIX;
    for (let end = mark.end, distance = 0; end >= 0 && distance < lookback; end--) {
      const key = prompt.keyAt(end);
      const tokens = this.sizeOf(key);
      if (key !== undefined && tokens !== undefined && accepts(key)) return { end, tokens };
      if (lookback < Infinity) distance += prompt.positionsAt(end, end === mark.end ? mark.parts : undefined);
    }
    return NO_PREFIX;
  }

  private isAlive(key: PrefixKey, time: number | undefined): boolean {
    const hasLapsed = (): boolean => {
      const entry = this.entries.get(key);
      return hasExpired(secondsBetween(entry?.used, time), entry?.lifetime);
    };
    if (!hasLapsed()) return true;
    this.renewInner();
    return !hasLapsed();
  }

  /** Reading an entry keeps those inside it alive. They are told only when it matters, so an appending request costs no walk. */
  private renewInner(): void {
    const newest = this.newest === undefined ? undefined : this.entries.get(this.newest);
    this.newest = undefined;
    if (newest?.used === undefined) return;
    // A damaged log can send the same prefixes in another order, so that two entries each count as inside the other.
    const renewed = new Set<PrefixKey>();
    for (
      let key = newest.inner, entry;
      key !== undefined && !renewed.has(key) && (entry = this.entries.get(key));
      key = entry.inner
    ) {
      renewed.add(key);
      this.entries.set(key, usedAt(entry, newest.used));
    }
  }
}

function usedAt({ tokens, lifetime, inner }: Entry, used: number | undefined): Entry {
  return { tokens, lifetime, used, inner };
}

/** What is stored of a prefix of this size. */
export function storable({ step, minimum }: CacheRule, tokens: number): number {
  return tokens >= minimum ? Math.floor(tokens / step) * step : 0;
}

/** Where a request leaves entries: at its markers, or after every segment if the provider has none. */
export function entriesLeft<T>({ markers }: CacheRule, where: { atMarkers(): T; everywhere(): T }): T {
  return markers ? where.atMarkers() : where.everywhere();
}

/** The sections at whose end the provider puts a marker that the request does not show. */
export function implicitMarks(rule: CacheRule, shown: Markers): readonly Section[] {
  return rule.markers?.implicit(shown) ?? [];
}

/** Whether a request that shows these markers leaves an entry only where it asks for one. */
export function needsAsking({ optIn, markers }: CacheRule, shown: Markers | undefined): boolean {
  return optIn === true || markers?.implicit(shown).length === 0;
}

/** How far back an entry is found, as a clause. */
export function describeReach({ markers, step }: CacheRule): string {
  return markers ? `a cache marker looks back ${markers.reach}` : `it is read in steps of ${formatCount(step)} tokens`;
}

/** Whether a block counts towards the distance that a marker searches back. */
export function takesPosition({ markers }: CacheRule, ...block: Parameters<MarkerRule['takesPosition']>): boolean {
  return markers?.takesPosition(...block) ?? false;
}

/** The field of one more marker, if the provider has them and the request has room for it. */
export function freeMarkerField({ markers, maxMarkers }: CacheRule, used: number): MarkerRule['field'] | undefined {
  return used < maxMarkers ? markers?.field : undefined;
}
