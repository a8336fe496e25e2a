// What a replay takes from the recorded request, because no compaction policy would have changed it.
import type { Forecast } from '../cache/forecast';
import type { SizedRequest } from '../cache/sized-requests';
import { arrivalsAfterCut } from '../cache/unannounced-cut';

/** What the cache held when the thread began is not in the file, so the first request's read is taken as given. */
export function expectedRead({ request, previous, predicted }: Forecast): number {
  return previous ? predicted : request.usage.cacheRead;
}

/** The read under every policy, where time or the client has already cost the request all of its messages. */
export function givenRead({ forecast, preambleTokens }: SizedRequest): number | undefined {
  const { alive, change, predicted } = forecast;
  const compacted = change === 'compaction' || change === 'clearing' || arrivalsAfterCut(forecast) !== undefined;
  return alive !== 'all' || (!compacted && predicted <= preambleTokens) ? expectedRead(forecast) : undefined;
}
