// What a preview takes for granted about the cache.
import type { Assumption } from './infer-layout';
import { describeReach } from './provider-cache';
import type { SystemEntry } from './session-facts';
import { lifetimeOf } from '../../model/providers/lifetime';
import type { CacheRule } from '../../model/providers/provider';
import { formatCount, formatDuration } from '../../base/text/format';

export function describeWarmth(cold: boolean, expired: boolean): string {
  if (cold && expired) return 'The cache is cold: it had expired when this request was sent.';
  return `The cache is taken to be ${cold ? 'cold' : 'warm'}.`;
}

export function describeAssumption(assumption: Assumption): string {
  switch (assumption.kind) {
    case 'rule':
      return describeRule(assumption.rule, assumption.long);
    case 'inner-entries-live':
      return 'Reading a cached prefix is taken to keep the shorter ones inside it cached too.';
    case 'cache-unused':
      return 'The latest request neither read nor wrote the cache, so the client is taken not to use it.';
    case 'never-read':
      return 'No recorded request read anything from the cache. The next one is taken to, so its cost may be far too low.';
    case 'no-marker':
      return 'The request has no cache marker, so nothing is cached.';
    case 'as-sent':
      return `This request is taken as sent${assumption.earlierTurnsMarked ? ', and each earlier turn as sent with a marker at its end' : ''}.`;
    case 'usual-markers':
      return 'The file does not record cache markers. The client is taken to mark the system prompt and the newest message.';
    case 'system-entry':
      return `The tools and system prompt are cached on their own: ${formatCount(assumption.entry.tokens)} tokens, ${describeBasis(assumption.entry)}.`;
  }
}

function describeBasis(entry: SystemEntry): string {
  if (entry.basis === 'read') return `as read by the request on line ${entry.line}`;
  return {
    default: 'assumed',
    share: 'assumed to be two thirds of what stands before the first message',
    preamble: 'which is all that stands before the first message',
  }[entry.basis];
}

function describeRule(rule: CacheRule, long: boolean): string {
  const { provider, minimum, unverified, upperBound } = rule;
  if (upperBound && minimum > 0)
    return `${provider} promises no cache hit, so the unchanged prefix is an upper bound. It caches none under ${formatCount(minimum)} tokens.`;
  if (upperBound)
    return `${provider === 'unknown' ? 'This provider' : provider}'s cache is not modelled: the unchanged prefix is an upper bound.`;
  const least = `${formatCount(minimum)} tokens${unverified ? ' (assumed for this model)' : ''}`;
  return `${provider}: a prefix needs ${least} to be cached, and then lives ${formatDuration(lifetimeOf(rule, long) ?? 0)}; ${describeReach(rule)}.`;
}
