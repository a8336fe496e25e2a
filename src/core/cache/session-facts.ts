import { sumBy } from '../common/numbers';
import { profileOf } from '../providers/profile';
import rules from '../providers/rules.json';
import { estimateItem } from '../tokens/estimate';
import { historyOf } from '../transcript/history';
import type { Request } from '../transcript/transcript';

/** A read that falls short of what was cached by no more than this share has missed nothing. */
export const NOISE_SHARE = 0.05;
/** A read this far below what was cached fell back to the system entry. */
const FALLBACK_SHARE = 0.6;

/** What a session log does not state, but its earlier requests show. */
export interface Learned {
  /** The entry that holds the tools and the system prompt. `basis` ends a sentence about its size. */
  system: { tokens: number; basis: string; observed: boolean };
  long: boolean;
}

export const NOTHING_LEARNED: Learned = {
  system: { tokens: rules.sessionLogs.systemEntry, basis: 'assumed', observed: false },
  long: false,
};

/** What a request leaves cached. A cache without markers keeps the whole prompt, and reports no write. */
export function leftCached({ usage, model, setup }: Request): number {
  const { kind, step, minimum } = profileOf(model, setup.dialect).cache;
  if (usage.cacheWrite > 0 || kind === 'blocks') return Math.min(usage.prompt, usage.cacheRead + usage.cacheWrite);
  return usage.prompt >= minimum ? Math.floor(usage.prompt / step) * step : 0;
}

/** For a request that opens a history, from its size alone: the system entry is usually this share of its preamble. */
export function beforeOpening(learned: Learned, request: Request): Learned {
  if (learned.system.observed) return learned;
  const { counting } = profileOf(request.model, request.setup.dialect);
  const preamble =
    request.usage.prompt - sumBy(historyOf(request).messages, (message) => estimateItem(message, 0, counting).tokens);
  // A larger remainder is history from another file, not a preamble.
  if (preamble <= 0 || preamble > rules.sessionLogs.largestPreamble) return learned;
  const tokens = Math.round(preamble * rules.sessionLogs.systemShareOfPreamble);
  return { ...learned, system: { tokens, basis: 'assumed to be two thirds of the preamble', observed: false } };
}

/** `shared` is the most that the request could have read of the messages that it shares with earlier ones. */
export function afterRequest(learned: Learned, { usage, line }: Request, opens: boolean, shared: number): Learned {
  const { cacheRead, cacheWrite, longWrite } = usage;
  const long = cacheWrite > 0 ? longWrite * 2 >= cacheWrite : learned.long;
  const fellBack =
    cacheRead > 0 && (opens ? cacheRead <= rules.sessionLogs.largestPreamble : cacheRead < shared * FALLBACK_SHARE);
  if (!fellBack) return long === learned.long ? learned : { ...learned, long };
  return { system: { tokens: cacheRead, basis: `as read by the request on line ${line}`, observed: true }, long };
}
