import { formatCount, formatPercent, plural } from '../text/format';
import { type DecodedKey, retriedKey } from './decode';
import type { Checkpoint, StoredPrompt } from './model';

/** For each retry, continuation and later commit attempt, the nearest stored prompt that came before it. */
export function previousAttempts({ prompts }: Checkpoint): Map<string, StoredPrompt> {
  const previous = new Map<string, StoredPrompt>();
  const latest = new Map<string, StoredPrompt>();
  for (const prompt of prompts.values()) {
    if (prompt.content === undefined) continue;
    const series = seriesOf(prompt.decoded);
    const base = retriedKey(prompt.decoded);
    const before = latest.get(series) ?? (base === undefined ? undefined : prompts.get(base));
    if (before?.content !== undefined) previous.set(prompt.decoded.key, before);
    latest.set(series, prompt);
  }
  return previous;
}

/** Keys of one series are successive tries at the same work. */
function seriesOf(key: DecodedKey): string {
  const base = retriedKey(key);
  if (base !== undefined) return `${key.retry?.mode} ${base}`;
  return key.iteration === undefined ? `alone ${key.key}` : `${key.phase} ${key.iteration}`;
}

/** The length of the text that both start with, never splitting a surrogate pair. */
export function sharedPrefixLength(a: string, b: string): number {
  const most = Math.min(a.length, b.length);
  let length = 0;
  while (length < most && a.charCodeAt(length) === b.charCodeAt(length)) length++;
  return a !== b && /[\ud800-\udbff]/.test(a.charAt(length - 1)) ? length - 1 : length;
}

export function describeSharedPrefix(earlier: string, later: string): string {
  if (earlier === later) return `identical, all ${plural(later.length, 'character')} shared`;
  const shared = sharedPrefixLength(earlier, later);
  if (shared === 0) return 'no leading text shared';
  return `first ${formatCount(shared)} of ${plural(later.length, 'character')} shared (${formatPercent(shared / later.length)})`;
}

/** The same figure as what it means: a prompt cache can serve only text that both prompts start with. */
export function describeCacheReuse(earlier: string, later: string): string {
  const shared = sharedPrefixLength(earlier, later);
  if (shared === 0) return 'No leading text is shared, so a cache could reuse none.';
  return `A cache could reuse at most ${plural(shared, 'leading character')} (${formatPercent(shared / later.length)}).`;
}
