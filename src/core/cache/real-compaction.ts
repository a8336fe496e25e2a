import { buildPlan, type Plan } from '../compaction/step';
import { sumBy } from '../numbers';
import type { Rates } from '../providers/prices';
import { profileOf } from '../providers/profile';
import { estimateItem } from '../tokens/estimate';
import { historyOf, sameMessage } from '../transcript/history';
import { turnsTo } from '../transcript/transcript';
import { type Cost, priceEdit } from './break-even';
import { type Forecast, messagesOf } from './forecast';
import { leftCached } from './session-facts';

/** A compaction that the client really made, just before a request. */
export interface RealCompaction {
  kind: 'clearing' | 'summary';
  /** The nearest plan, on the history of the request before. */
  steps: Plan;
  /** An estimate, as the messages that came in between were never sent uncompacted. */
  tokensFreed: number;
  cost: Cost | null;
  /** How many requests the thread made from here on, this one included. */
  requestsLeft: number;
}

export function realCompaction(
  { request, previous, change, after }: Forecast,
  rates: Rates | undefined,
  requestsLeft: number,
): RealCompaction | undefined {
  if (!previous) return undefined;
  const before = historyOf(previous).messages;
  const now = historyOf(request).messages;
  const replaced = turnsTo(request.tip).find((turn) => turn.replaces)?.replaces;
  const clearing = change === 'clearing';
  const steps = clearing
    ? buildPlan({ excerpt: before.flatMap((message, index) => (now[index] && !sameMessage(message, now[index]) ? [index] : [])) })
    : buildPlan({ drop: before.length });

  const { counting } = profileOf(request.model, request.setup.dialect);
  const added = clearing ? now.slice(before.length) : messagesOf(turnsTo(replaced).slice(previous.tip?.depth));
  const without = previous.usage.prompt + sumBy(added, (message) => estimateItem(message, 0, counting).tokens);
  const { cacheRead, prompt } = request.usage;
  const read = leftCached(previous);
  const cost =
    rates &&
    priceEdit(
      { split: { read, write: without - read, uncached: 0 }, rates },
      { split: { read: cacheRead, write: prompt - cacheRead, uncached: 0 }, rates },
      after.long,
    );
  return { kind: clearing ? 'clearing' : 'summary', steps, tokensFreed: without - prompt, cost: cost ?? null, requestsLeft };
}
