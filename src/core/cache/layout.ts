// What the provider holds for a history, and what it would serve of an edited one.
import { partitionPoint, sum } from '../common/numbers';
import type { Split } from '../providers/prices';
import type { CacheRule } from '../providers/profile';
import type { Item } from '../tokens/item';
import { positionsIn } from './lookback';

/** A cached prefix. It needs the first `end` messages unchanged. */
export interface Entry {
  end: number;
  tokens: number;
}

/** A marker of the next request, in message `end - 1` after its first `parts` parts. */
export interface Mark {
  end: number;
  parts: number;
}

export interface CacheLayout {
  rule: CacheRule;
  /** Entries have the provider's long lifetime, and cost more to write. */
  long: boolean;
  /** The entry at the client's marker in the preamble. 0 without one. */
  systemTokens: number;
  /** Ascending. */
  entries: Entry[];
  marks: Mark[];
}

/** A history after an edit, in the original numbering. */
export interface Edited {
  items: readonly Item[];
  dropped: number;
  firstChange: number | null;
  tokens: number;
}

export function endMark(items: readonly Item[]): Mark {
  return { end: items.length, parts: Infinity };
}

/** The longest entry that an edit leaves whole, whether or not any marker reaches it. */
export function lastIntactEntry({ entries, rule }: CacheLayout, firstChange: number): Entry | undefined {
  const entry = entries[partitionPoint(entries.length, (index) => (entries[index]?.end ?? 0) <= firstChange) - 1];
  return entry && entry.tokens >= rule.minimum ? entry : undefined;
}

/** What the provider would serve. `prefixTokens` are those in front of the first change. */
export function readable(layout: CacheLayout, { items, firstChange }: Edited, prefixTokens: number): Entry {
  const { rule, systemTokens, entries, marks } = layout;
  const intact = firstChange ?? items.length;
  if (rule.kind === 'automatic') {
    const sent = entries.at(-1) ?? { end: 0, tokens: 0 };
    const tokens = Math.floor(Math.min(prefixTokens, sent.tokens) / rule.step) * rule.step;
    return tokens >= rule.minimum ? { end: Math.min(intact, sent.end), tokens } : { end: 0, tokens: 0 };
  }
  let best: Entry = { end: 0, tokens: systemTokens >= rule.minimum ? systemTokens : 0 };
  for (const mark of marks) {
    const entry = lastIntactEntry(layout, Math.min(intact, mark.end));
    if (entry && entry.tokens > best.tokens && reaches(rule, items, entry, mark)) best = entry;
  }
  return best;
}

function reaches(rule: CacheRule, items: readonly Item[], entry: Entry, mark: Mark): boolean {
  let distance = 0;
  for (let index = entry.end; index < mark.end && distance < rule.lookback; index++) {
    const item = items[index];
    if (item)
      distance += Math.min(
        positionsIn(rule, item.message, items[index + 1]?.message, item.texts),
        index === mark.end - 1 ? mark.parts : Infinity,
      );
  }
  return distance < rule.lookback;
}

/** How a request is billed, given what it reads. Everything up to its last marker is written. */
export function splitOf({ rule, marks, systemTokens }: CacheLayout, { items, dropped, tokens }: Edited, read: number): Split {
  const mark = marks.at(-1);
  let cacheable = systemTokens;
  if (mark && (mark.end > dropped || mark.parts === Infinity)) {
    cacheable = tokens - sum(items[mark.end - 1]?.sizes.slice(mark.parts) ?? []);
    for (let index = mark.end; index < items.length; index++) cacheable -= items[index]?.tokens ?? 0;
  }
  const write = cacheable >= rule.minimum ? Math.max(0, cacheable - read) : 0;
  return { read, write, uncached: tokens - read - write };
}
