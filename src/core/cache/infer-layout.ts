// Works out what the provider holds for a history, from its markers and recorded usage, and says what that assumes.
import type { SizedHistory } from '../compaction/sized-history';
import { sum, sumBy } from '../common/numbers';
import { endsLong, lifetimeOf } from '../providers/lifetime';
import type { CacheRule } from '../providers/profile';
import { formatCount, formatDuration } from '../text/format';
import type { Item } from '../tokens/item';
import type { Measured } from '../tokens/measure';
import type { Anchor, History } from '../transcript/history';
import type { Markers } from '../transcript/transcript';
import { type CacheLayout, endMark, type Entry, type Mark } from './layout';
import { endsInput, marksEnd } from './lookback';
import { type Learned, leftCached, NOISE_SHARE } from './session-facts';

export interface InferredLayout extends CacheLayout {
  assumptions: string[];
}

type Placement = Omit<InferredLayout, 'rule' | 'long'>;

interface Evidence {
  measured: Measured;
  sized: SizedHistory;
  rule: CacheRule;
  learned: Learned | undefined;
  /** The entries that recorded requests left. Absent in a file without usage. */
  recorded: Entry[] | undefined;
}

export function inferLayout(
  measured: Measured,
  sized: SizedHistory,
  rule: CacheRule,
  learned: Learned | undefined,
): InferredLayout {
  const { history } = measured;
  const hasUsage = history.anchors.length > 0 || learned !== undefined;
  const recorded = hasUsage ? liveAnchors(history).map(({ count }) => entryAt(sized, count)) : undefined;
  const placed = place({ measured, sized, rule, learned, recorded });
  const long = endsLong(rule, history.prompt.markers, learned?.long === true);
  const assumptions = [describeRule(rule, long), ...placed.assumptions];
  if (rule.kind === 'blocks' && placed.entries.length > 1)
    assumptions.push('Reading a long entry is taken to keep the shorter ones inside it alive.');
  return { ...placed, rule, long, assumptions };
}

function place(evidence: Evidence): Placement {
  const { measured, rule } = evidence;
  const { markers, setup } = measured.history.prompt;
  if (rule.kind === 'automatic') return withoutMarkers(evidence);
  if (markers && (rule.kind === 'messages' || setup.dialect === 'anthropic' || markers.explicit.length > 0))
    return atOwnMarkers(evidence, markers);
  const newest = measured.history.anchors.at(-1)?.request;
  if (rule.kind === 'blocks' && newest && newest.usage.prompt >= rule.minimum && leftCached(newest) === 0) {
    const assumptions = ['The latest request neither read nor wrote the cache, so the client is taken not to use it.'];
    return { systemTokens: 0, entries: [], marks: [], assumptions };
  }
  return atUsualMarkers(evidence);
}

/** A cache that needs no markers holds the whole of the last prompt that was sent. */
function withoutMarkers({ sized, recorded }: Evidence): Placement {
  const sent = recorded ? (recorded.at(-1) ?? entryAt(sized, 0)) : entryAt(sized, sized.items.length);
  return { systemTokens: 0, entries: [sent], marks: [endMark(sized.items)], assumptions: [] };
}

function atOwnMarkers({ measured, sized, rule, recorded }: Evidence, markers: Markers): Placement {
  const { items, history } = measured;
  const own = explicitMarkers(measured, sized, markers);
  const implicit = marksEnd(rule, markers);
  const systemTokens = rule.kind === 'messages' && implicit ? measured.preambleTokens : own.systemTokens;
  const marks = implicit ? [...own.marks, endMark(items)] : own.marks;
  const last = marks.at(-1)?.end ?? 0;

  // A marker in the newest input is one that the client moves forward. One that stands further back stays put.
  const lastReply = items.slice(0, -1).findLastIndex(({ message }) => message.role === 'assistant');
  const moves = last > 0 && last > lastReply;
  const earlier = moves ? (recorded?.filter(({ end }) => end < last) ?? inputEnds(sized, last - 1)) : [];
  // A log may end in a request that got no answer, and so wrote nothing.
  const unanswered = recorded !== undefined && history.anchors.at(-1)?.count !== items.length;
  const entries = unanswered ? recorded : [...earlier, ...own.entries, ...(implicit ? [entryAt(sized, items.length)] : [])];
  entries.sort((a, b) => a.end - b.end || a.tokens - b.tokens);

  const assumptions: string[] = [];
  const likewise = !recorded && earlier.length > 0 ? ', and each earlier turn as sent with a marker at its end' : '';
  if (last === 0 && systemTokens === 0) assumptions.push('The request has no cache marker, so nothing is cached.');
  else if (!unanswered) assumptions.push(`This request is taken as sent${likewise}.`);
  return { systemTokens, entries, marks, assumptions };
}

function atUsualMarkers({ measured, sized, rule, learned, recorded }: Evidence): Placement {
  const { items, history, preambleTokens } = measured;
  const inferred = rule.kind === 'blocks' && !history.prompt.setup.complete ? learned?.system : undefined;
  const systemTokens = Math.min(inferred?.tokens ?? Infinity, preambleTokens);
  const entries = recorded ?? [...inputEnds(sized, items.length - 1), entryAt(sized, items.length)];
  const assumptions = ['The file does not record markers. The client is taken to mark the system prompt and the newest message.'];
  const basis = systemTokens === inferred?.tokens ? inferred.basis : 'which is all that is counted of the preamble';
  if (inferred) assumptions.push(`The system entry is ${formatCount(systemTokens)} tokens, ${basis}.`);
  return { systemTokens, entries, marks: [endMark(items)], assumptions };
}

function entryAt(sized: SizedHistory, end: number): Entry {
  return { end, tokens: sized.tokensBefore(end) };
}

/** An entry wherever a request would have ended, among the first `count` messages. */
function inputEnds(sized: SizedHistory, count: number): Entry[] {
  const { items } = sized;
  return items
    .slice(0, count)
    .flatMap(({ message }, index) => (endsInput(message, items[index + 1]?.message) ? [entryAt(sized, index + 1)] : []));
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

function describeRule(rule: CacheRule, long: boolean): string {
  const { provider, minimum, unverified, upperBound, kind, lookback, step } = rule;
  if (upperBound)
    return `${provider === 'unknown' ? 'This provider' : provider}'s cache is not modelled: the unchanged prefix is an upper bound.`;
  const reach = {
    automatic: `it is read in steps of ${formatCount(step)} tokens`,
    blocks: `a marker looks back ${lookback} blocks`,
    messages: `a marker looks back ${lookback - 1} message ends`,
  }[kind];
  const least = `${formatCount(minimum)} tokens${unverified ? ' (assumed for this model)' : ''}`;
  return `${provider}: an entry needs ${least} and lives ${formatDuration(lifetimeOf(rule, long) ?? 0)}; ${reach}.`;
}

function explicitMarkers(
  { preamble, items, unlogged }: Measured,
  sized: SizedHistory,
  { explicit }: Markers,
): Pick<CacheLayout, 'systemTokens' | 'entries' | 'marks'> {
  const own = { systemTokens: 0, entries: [] as Entry[], marks: [] as Mark[] };
  const upTo = (item: Item | undefined, part: number): number => (item ? item.tokens - sum(item.sizes.slice(part + 1)) : 0);
  for (const { message, part } of explicit) {
    const index = message - preamble.length;
    if (index < 0)
      own.systemTokens = unlogged + sumBy(preamble.slice(0, message), (item) => item.tokens) + upTo(preamble[message], part);
    else {
      own.entries.push({ end: index + 1, tokens: sized.tokensBefore(index) + upTo(items[index], part) });
      own.marks.push({ end: index + 1, parts: part + 1 });
    }
  }
  return own;
}
