import { hasExpired } from '../providers/lifetime';
import type { Forecast } from './forecast';
import { leftCached, NOISE_SHARE } from './recorded';

/** The pause before it outlasted the cache, and its usage shows that the entry was gone. */
export function foundExpired({ request, previous, gap, lifetime }: Forecast): boolean {
  if (!previous || !hasExpired(gap, lifetime)) return false;
  return request.usage.cacheRead < Math.min(leftCached(previous), request.usage.prompt) * (1 - NOISE_SHARE);
}
