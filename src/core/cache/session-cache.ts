// The provider's cache, for session logs, which show neither the preamble nor the markers.
import { sum } from '../common/numbers';
import { hasExpired, secondsBetween } from '../providers/lifetime';
import type { CacheRule } from '../providers/profile';
import { type Request, type Turn, turnsTo } from '../transcript/transcript';
import { messagesOf } from './change';
import { positionsIn } from './lookback';
import type { Prediction } from './prediction';
import { leftCached } from './session-facts';

/** Each model has a cache of its own. */
interface ModelCache {
  latest: Request;
  /** The latest request whose prompt ended at each turn. */
  entries: Map<Turn, Request>;
}

export interface Circumstances {
  rule: CacheRule;
  lifetime: number | undefined;
  systemTokens: number;
  /** The last turn in front of anything that the client has edited. */
  intactTo: Turn | undefined;
  /** The tool list changed, which leaves only the system entry. */
  loadedTools: boolean;
}

export class SessionCache {
  private readonly models = new Map<string | undefined, ModelCache>();
  /** The entries of all models together: what a request could have read, had the model never changed. */
  private readonly entries = new Map<Turn, Request>();

  predict(request: Request, { rule, lifetime, systemTokens, intactTo, loadedTools }: Circumstances): Prediction {
    const sizeOf = (entry: Request | undefined): number => Math.min(entry ? leftCached(entry) : 0, request.usage.prompt);
    const longest = longestEntry(this.entries, intactTo);
    const outOfReach = longest !== undefined && !reaches(rule, request, longest);
    const reading = (predicted: number): Prediction => ({ predicted, available: sizeOf(longest), outOfReach });

    const own = this.models.get(request.model);
    if (!own) return reading(0);
    const expired = hasExpired(secondsBetween(own.latest.time, request.time), lifetime);
    if (expired && !keepsOpening(rule)) return reading(0);
    const entry = expired || loadedTools ? undefined : longestEntry(own.entries, intactTo);
    const system = leftCached(own.latest) > 0 ? Math.min(systemTokens, request.usage.prompt) : 0;
    return reading(entry && (entry === longest ? !outOfReach : reaches(rule, request, entry)) ? sizeOf(entry) : system);
  }

  record(request: Request): void {
    const own = this.models.get(request.model)?.entries ?? new Map<Turn, Request>();
    this.models.set(request.model, { latest: request, entries: own });
    if (request.tip) for (const entries of [this.entries, own]) entries.set(request.tip, request);
  }
}

/** OpenAI serves the opening of a prompt that all of a client's sessions share, long after the rest has gone. */
export function keepsOpening({ kind }: CacheRule): boolean {
  return kind !== 'blocks';
}

function longestEntry(entries: Map<Turn, Request>, intactTo: Turn | undefined): Request | undefined {
  let turn = intactTo;
  while (turn && !entries.has(turn)) turn = turn.parent;
  return turn && entries.get(turn);
}

/** Whether a marker on the request's newest message finds the entry. */
function reaches(rule: CacheRule, request: Request, entry: Request): boolean {
  if (rule.kind === 'automatic') return true;
  const between = messagesOf(turnsTo(request.tip, entry.tip));
  return sum(between.map((message, index) => positionsIn(rule, message, between[index + 1]))) < rule.lookback;
}
