// The provider's cache, replayed block by block, for logs that hold whole requests with their markers.
import { hasExpired, isLongTtl, secondsBetween } from '../providers/lifetime';
import type { CacheRule, Profile } from '../providers/profile';
import { hashText } from '../text/hash';
import { estimateItem } from '../tokens/estimate';
import { historyOf } from '../transcript/history';
import type { Request } from '../transcript/transcript';
import { endsInput, marksEnd, sharesPosition } from './lookback';
import type { Prediction } from './prediction';
import { leftCached } from './session-facts';

/** The end of a block. `key` is a hash of everything up to it. */
interface Boundary {
  key: number;
  /** Estimated, as a share of the request's recorded size. */
  tokens: number;
  /** In the positions that a marker searches. */
  position: number;
  marked: boolean;
  /** Its marker asks for the long lifetime. */
  long: boolean;
}

interface Entry {
  tokens: number;
  /** When it was last written or read. */
  used: number | undefined;
  long: boolean;
}

export class LoggedCache {
  private readonly entries = new Map<number, Entry>();

  /** Predicts what a request reads, and only then records what it left. */
  send(request: Request, profile: Profile, lifetime: number | undefined): Prediction {
    const { cache } = profile;
    const { time } = request;
    const boundaries = boundariesOf(request, profile);
    const marks = boundaries.filter(({ marked }) => marked);
    const held = boundaries.flatMap((boundary) => {
      const entry = this.entries.get(boundary.key);
      return entry ? [{ boundary, entry }] : [];
    });
    const inReach = ({ position }: Boundary): boolean =>
      cache.kind === 'automatic' || marks.some((mark) => mark.position >= position && mark.position - position < cache.lookback);
    const isAlive = ({ used, long }: Entry): boolean =>
      !hasExpired(secondsBetween(used, time), long ? cache.longLifetime : lifetime);
    const found = held.findLast(({ boundary, entry }) => isAlive(entry) && inReach(boundary));
    const longest = held.at(-1);
    const size = (hit: typeof found): number => Math.min(hit?.entry.tokens ?? 0, request.usage.prompt);
    const result = {
      predicted: size(found),
      available: size(longest),
      outOfReach: longest !== undefined && !inReach(longest.boundary),
    };

    for (const { boundary, entry } of held) if (found && boundary.position <= found.boundary.position) entry.used = time;
    const written = cache.kind === 'automatic' ? boundaries : marks;
    for (const boundary of written) {
      // Only the last one's size is on record. An entry that is already known keeps the size that it had.
      const tokens =
        boundary === written.at(-1)
          ? leftCached(request)
          : (this.entries.get(boundary.key)?.tokens ?? rounded(cache, boundary.tokens));
      if (tokens > 0 && leftCached(request) > 0) this.entries.set(boundary.key, { tokens, used: time, long: boundary.long });
    }
    return result;
  }
}

function rounded({ step, minimum }: CacheRule, tokens: number): number {
  return tokens >= minimum ? Math.floor(tokens / step) * step : 0;
}

function boundariesOf(request: Request, { cache, counting }: Profile): Boundary[] {
  const { preamble, messages } = historyOf(request);
  const all = [...preamble, ...messages];
  const ttls = new Map(request.markers?.explicit.map(({ message, part, ttl }) => [`${message} ${part}`, ttl]));
  const implicit = marksEnd(cache, request.markers);
  const boundaries: Boundary[] = [];
  let key = hashText(request.model ?? '');
  let [tokens, position] = [0, 0];
  all.forEach((message, index) => {
    // Anthropic keeps the tools and the system prompt when a setting changes. For OpenAI everything is taken to go.
    if (index === (cache.kind === 'blocks' ? preamble.length : 0) && !cache.upperBound)
      key = hashText(JSON.stringify(request.setup.settings), key);
    const { sizes, extra } = estimateItem(message, index, counting);
    tokens += extra;
    message.parts.forEach(({ kind, hash }, part) => {
      const last = part === sizes.length - 1;
      const ttl = ttls.get(`${index} ${part}`);
      if (
        cache.kind === 'blocks'
          ? !sharesPosition(kind, message.parts[part - 1]?.kind)
          : last && endsInput(message, all[index + 1])
      )
        position++;
      const byDefault =
        implicit && last && (index === all.length - 1 || (cache.kind === 'messages' && index === preamble.length - 1));
      key = hashText(String(hash), key);
      boundaries.push({
        key,
        tokens: (tokens += sizes[part] ?? 0),
        position,
        marked: byDefault || ttl !== undefined,
        long: isLongTtl(cache, ttl),
      });
    });
  });
  for (const boundary of boundaries) boundary.tokens = Math.round((boundary.tokens * request.usage.prompt) / tokens);
  return boundaries;
}
