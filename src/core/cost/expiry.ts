import { lifetimeOf } from '../providers/lifetime';
import { costOf, type PriceList } from '../providers/prices';
import { profileFor } from '../providers/profile';
import type { Measured } from '../tokens/measure';
import type { Thread } from '../transcript/transcript';
import { forecastsOf } from '../cache/forecast';
import { leftCached } from '../cache/recorded';

/** The size of a model-written summary is not known beforehand. */
const ASSUMED_SUMMARY_TOKENS = 4000;

export interface Outcomes {
  /** The client's own compaction: the call that writes the summary, and the first request after it. */
  compact: number;
  /** The next request with the history as it is. */
  carryOn: number;
}

/** When a session's cache goes cold, and what compacting costs on either side of that. */
export interface Expiry {
  /** Milliseconds since 1970. */
  at: number;
  lifetime: number;
  /** The provider promises only a least lifetime, or a usual one. */
  approximate: boolean;
  /** Estimates in US dollars. Null without a price. */
  prices: { warm: Outcomes; cold: Outcomes; savingPerRequest: number; summaryTokens: number } | null;
}

export function expiryOf(
  thread: Thread,
  { tokens, preambleTokens }: Measured,
  prices: PriceList,
  model?: string,
): Expiry | undefined {
  const last = forecastsOf(thread).at(-1);
  if (last?.request.time === undefined || last.request.setup.complete) return undefined;
  const { request, after } = last;
  const { cache } = profileFor(request);
  const lifetime = lifetimeOf(cache, after.long);
  if (lifetime === undefined) return undefined;
  const expiry = { at: last.request.time + lifetime * 1000, lifetime, approximate: !cache.exactLifetime };

  const summaryTokens = Math.min(ASSUMED_SUMMARY_TOKENS, tokens - preambleTokens);
  const compacted = preambleTokens + summaryTokens;
  const [rates, ratesAfter] = [tokens, compacted].map((size) =>
    prices(model ?? request.model, size, undefined, request.usage.terms),
  );
  if (!rates || !ratesAfter) return { ...expiry, prices: null };
  const system = Math.min(after.system.tokens, preambleTokens);
  const outcomes = (read: number): Outcomes => {
    const carryOn = costOf({ read, write: tokens - read, uncached: 0 }, rates, after.long);
    // The summary call sends the same history, and leaves the system entry warm.
    const first = costOf({ read: system, write: compacted - system, uncached: 0 }, ratesAfter, after.long);
    return { carryOn, compact: carryOn + (summaryTokens * rates.output) / 1e6 + first };
  };
  const savingPerRequest = (tokens * rates.cacheRead - compacted * ratesAfter.cacheRead) / 1e6;
  return {
    ...expiry,
    prices: { warm: outcomes(Math.min(tokens, leftCached(request))), cold: outcomes(0), savingPerRequest, summaryTokens },
  };
}
