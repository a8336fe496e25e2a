import { buildPlan, type Plan } from '../compaction/step';
import { sumBy } from '../common/numbers';
import type { Cost } from '../analysis/preview';
import type { Rates } from '../providers/prices';
import { profileFor } from '../providers/profile';
import { estimateItem } from '../tokens/estimate';
import { priceEdit } from '../cost/break-even';
import { arrivalsOf, type Forecast } from '../cache/forecast';
import { leftCached } from '../cache/recorded';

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

export function realCompaction(forecast: Forecast, rates: Rates | undefined, requestsLeft: number): RealCompaction | undefined {
  const { request, previous, change, cleared, previousMessages, after } = forecast;
  if (!previous) return undefined;
  const clearing = change === 'clearing';
  const steps = buildPlan(clearing ? { excerpt: cleared } : { drop: previousMessages });

  const { counting } = profileFor(request);
  const without = previous.usage.prompt + sumBy(arrivalsOf(forecast), (message) => estimateItem(message, 0, counting).tokens);
  const { prompt } = request.usage;
  // A call of several passes reads more than its last prompt holds.
  const cacheRead = Math.min(prompt, request.usage.cacheRead);
  // After a pause or a switch of model, the uncompacted prompt would not have been read either.
  const read = Math.min(without, forecast.alive === 'all' ? leftCached(previous) : cacheRead);
  const cost =
    rates &&
    priceEdit(
      { split: { read, write: without - read, uncached: 0 }, rates },
      { split: { read: cacheRead, write: prompt - cacheRead, uncached: 0 }, rates },
      after.long,
    );
  return { kind: clearing ? 'clearing' : 'summary', steps, tokensFreed: without - prompt, cost: cost ?? null, requestsLeft };
}
