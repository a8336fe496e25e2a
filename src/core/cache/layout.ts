// What the provider holds for a history, and what it would serve of an edited one.
import type { Context } from '../compaction/context';
import { partitionPoint, sum, sumBy } from '../numbers';
import type { Split } from '../providers/prices';
import type { CacheRule } from '../providers/profile';
import { formatCount, formatDuration } from '../text/format';
import type { Item } from '../tokens/item';
import type { Measured } from '../tokens/measure';
import type { Anchor, History } from '../transcript/history';
import type { Markers } from '../transcript/transcript';
import { endsInput, positionsIn } from './lookback';
import { type Learned, leftCached, NOISE_SHARE } from './session-facts';

/** A cached prefix. It needs the first `end` messages unchanged. */
export interface Entry {
  end: number;
  tokens: number;
}

/** A marker of the next request, in message `end - 1` after its first `parts` parts. */
interface Mark {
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

export function layoutOf(
  measured: Measured,
  context: Context,
  rule: CacheRule,
  learned: Learned | undefined,
): CacheLayout & { assumptions: string[] } {
  const { items, history } = measured;
  const { markers, setup } = history.prompt;
  const entryAt = (end: number): Entry => ({ end, tokens: context.tokensBefore(end) });
  const asked = [markers?.ttl, markers?.automatic, ...(markers?.explicit.slice(-1).map(({ ttl }) => ttl) ?? [])];
  const long = rule.longTtl !== undefined && (asked.includes(rule.longTtl) || (!markers && learned?.long === true));
  const layout = {
    rule,
    long,
    systemTokens: 0,
    entries: [] as Entry[],
    marks: [endMark(items)],
    assumptions: describeRule(rule, long),
  };
  const { assumptions } = layout;
  const hasUsage = history.anchors.length > 0 || learned !== undefined;
  const recorded = liveAnchors(history).map(({ count }) => entryAt(count));
  const newest = history.anchors.at(-1)?.request;
  const inputEnds = (upTo: number): Entry[] =>
    items
      .slice(0, upTo)
      .flatMap(({ message }, index) => (endsInput(message, items[index + 1]?.message) ? [entryAt(index + 1)] : []));

  if (rule.kind === 'automatic') {
    layout.entries = [recorded.at(-1) ?? entryAt(hasUsage ? 0 : items.length)];
  } else if (markers && (rule.kind === 'messages' || setup.dialect === 'anthropic' || markers.explicit.length > 0)) {
    const own = ownMarkers(measured, context, markers);
    const implicit = rule.kind === 'blocks' ? markers.automatic !== undefined : !markers.onlyExplicit;
    layout.systemTokens = rule.kind === 'messages' && implicit ? measured.preambleTokens : own.systemTokens;
    layout.marks = implicit ? [...own.marks, endMark(items)] : own.marks;
    const last = layout.marks.at(-1)?.end ?? 0;
    // A marker in the newest input is one that the client moves forward. One that stands further back stays put.
    const moves =
      last > 0 && last > items.findLastIndex(({ message }) => message.role === 'assistant' && items.at(-1)?.message !== message);
    const earlier = !moves ? [] : hasUsage ? recorded.filter(({ end }) => end < last) : inputEnds(last - 1);
    // A log may end in a request that got no answer, and so wrote nothing.
    const sent = !hasUsage || history.anchors.at(-1)?.count === items.length;
    const written = sent ? [...earlier, ...own.entries, ...(implicit ? [entryAt(items.length)] : [])] : recorded;
    layout.entries = written.sort((a, b) => a.end - b.end || a.tokens - b.tokens);
    if (last === 0 && layout.systemTokens === 0) assumptions.push('The request has no cache marker, so nothing is cached.');
    else if (sent)
      assumptions.push(
        `This request is taken as sent${earlier.length > 0 && !hasUsage ? ', and each earlier turn as sent with a marker at its end' : ''}.`,
      );
  } else if (newest && newest.usage.prompt >= rule.minimum && leftCached(newest) === 0 && rule.kind === 'blocks') {
    layout.marks = [];
    assumptions.push('The latest request neither read nor wrote the cache, so the client is taken not to use it.');
  } else {
    const inferred = rule.kind === 'blocks' && !setup.complete ? learned?.system : undefined;
    layout.systemTokens = Math.min(inferred?.tokens ?? Infinity, measured.preambleTokens);
    layout.entries = hasUsage ? recorded : [...inputEnds(items.length - 1), entryAt(items.length)];
    assumptions.push('The file does not record markers. The client is taken to mark the system prompt and the newest message.');
    if (inferred) assumptions.push(`The system entry is ${formatCount(layout.systemTokens)} tokens, ${inferred.basis}.`);
  }
  if (rule.kind === 'blocks' && layout.entries.length > 1)
    assumptions.push('Reading a long entry is taken to keep the shorter ones inside it alive.');
  return layout;
}

/** The requests whose entries are still there: every later one read them, and so kept them alive. */
function liveAnchors({ anchors, epoch }: History): Anchor[] {
  const live: Anchor[] = [];
  let leastRead = Infinity;
  for (const anchor of anchors.toReversed()) {
    const left = leftCached(anchor.request);
    if (anchor.epoch === epoch && left > 0 && leastRead >= left * (1 - NOISE_SHARE)) live.push(anchor);
    leastRead = Math.min(leastRead, anchor.request.usage.cacheRead);
  }
  return live.reverse();
}

function describeRule(
  { provider, minimum, unverified, upperBound, lifetime, longLifetime, kind, lookback, step }: CacheRule,
  long: boolean,
): string[] {
  if (upperBound)
    return [
      `${provider === 'unknown' ? 'This provider' : provider}'s cache is not modelled: the unchanged prefix is an upper bound.`,
    ];
  const reach =
    kind === 'automatic'
      ? `it is read in steps of ${formatCount(step)} tokens`
      : `a marker looks back ${kind === 'blocks' ? `${lookback} blocks` : `${lookback - 1} message ends`}`;
  const life = formatDuration((long ? longLifetime : lifetime) ?? 0);
  return [
    `${provider}: an entry needs ${formatCount(minimum)} tokens${unverified ? ' (assumed for this model)' : ''} and lives ${life}; ${reach}.`,
  ];
}

function ownMarkers(
  { preamble, items, unlogged }: Measured,
  context: Context,
  { explicit }: Markers,
): Pick<CacheLayout, 'systemTokens' | 'entries' | 'marks'> {
  const own = { systemTokens: 0, entries: [] as Entry[], marks: [] as Mark[] };
  const upTo = (item: Item | undefined, part: number): number => (item ? item.tokens - sum(item.sizes.slice(part + 1)) : 0);
  for (const { message, part } of explicit) {
    const index = message - preamble.length;
    if (index < 0)
      own.systemTokens = unlogged + sumBy(preamble.slice(0, message), (item) => item.tokens) + upTo(preamble[message], part);
    else {
      own.entries.push({ end: index + 1, tokens: context.tokensBefore(index) + upTo(items[index], part) });
      own.marks.push({ end: index + 1, parts: part + 1 });
    }
  }
  return own;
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
