import { sumBy } from '../common/numbers';
import { profileFor } from '../providers/profile';
import rules from '../providers/rules.json';
import { estimateItem } from '../tokens/estimate';
import { historyOf } from '../transcript/history';
import type { Request } from '../transcript/transcript';

/** A read this far below what was cached fell back to the system entry. */
const FALLBACK_SHARE = 0.6;

/** The entry that holds the tools and the system prompt, and where its size comes from. */
export type SystemEntry = { tokens: number } & ({ basis: 'default' | 'share' | 'preamble' } | { basis: 'read'; line: number });

/** What a session log does not state, but its earlier requests show. */
export interface Learned {
  system: SystemEntry;
  long: boolean;
}

export const NOTHING_LEARNED: Learned = { system: { tokens: rules.sessionLogs.systemEntry, basis: 'default' }, long: false };

/** For a request that opens a history, from its size alone: the system entry is usually this share of its preamble. */
export function beforeOpening(learned: Learned, request: Request): Learned {
  if (learned.system.basis === 'read') return learned;
  const { counting } = profileFor(request);
  const preamble =
    request.usage.prompt - sumBy(historyOf(request).messages, (message) => estimateItem(message, 0, counting).tokens);
  // A larger remainder is history from another file, not a preamble.
  if (preamble <= 0 || preamble > rules.sessionLogs.largestPreamble) return learned;
  const tokens = Math.round(preamble * rules.sessionLogs.systemShareOfPreamble);
  return { ...learned, system: { tokens, basis: 'share' } };
}

/** `shared` is the most that the request could have read of the messages that it shares with earlier ones. */
export function afterRequest(learned: Learned, { usage, line }: Request, opens: boolean, shared: number): Learned {
  const { cacheRead, cacheWrite, longWrite } = usage;
  const long = cacheWrite > 0 ? longWrite * 2 >= cacheWrite : learned.long;
  const fellBack =
    cacheRead > 0 && (opens ? cacheRead <= rules.sessionLogs.largestPreamble : cacheRead < shared * FALLBACK_SHARE);
  if (!fellBack) return { ...learned, long };
  return { system: { tokens: cacheRead, basis: 'read', line }, long };
}
