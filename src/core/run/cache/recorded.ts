// What a request's recorded usage shows of the cache.
import type { Split } from '../../model/providers/prices';
import { profileFor } from '../../model/providers/profile';
import type { Prompt, Request } from '../../model/transcript/transcript';
import { needsAsking, storable } from './provider-cache';

/** A read that falls short of what was cached by no more than this share has missed nothing. */
export const NOISE_SHARE = 0.05;

/** A smaller loss is noise too. */
export const LEAST_TOKENS = 2000;

export function isNotable(tokens: number, of: number): boolean {
  return tokens >= LEAST_TOKENS && tokens > of * NOISE_SHARE;
}

/** By the provider's rule, or because the request has switched the provider's own markers off. */
export function cachesOnlyIfAsked(request: Request): boolean {
  return needsAsking(profileFor(request).cache, request.markers);
}

/** What a request leaves cached. A cache that need not be asked keeps the whole prompt, and may report no write. */
export function leftCached(request: Request): number {
  const { cache } = profileFor(request);
  const { prompt, cacheRead, cacheWrite } = request.usage;
  if (request.hidesWrites) return prompt;
  return cacheWrite > 0 || cachesOnlyIfAsked(request) ? Math.min(prompt, cacheRead + cacheWrite) : storable(cache, prompt);
}

/** Bills another prompt as the recorded one was billed: what stood behind the client's last marker is never written. */
export function splitLike(request: Request, tokens: number, wanted: number): Split {
  const { input, cacheRead, cacheWrite } = request.usage;
  const read = Math.min(wanted, tokens);
  const writes = cacheWrite > 0 || (profileFor(request).cache.optIn && cacheRead > 0);
  const uncached = writes ? Math.min(input, tokens - read) : tokens - read;
  return { read, write: tokens - read - uncached, uncached };
}

/** What a prompt that was billed like this leaves cached. */
export function leftBy(request: Request, { read, write, uncached }: Split): number {
  return read + write + (profileFor(request).cache.optIn ? 0 : uncached);
}

/** When a request's entry was last used before the prompt `next`. */
export function lastUse({ time }: Request, { warmedAt }: Prompt): number | undefined {
  return time === undefined ? undefined : Math.max(time, warmedAt ?? time);
}
