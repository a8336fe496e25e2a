// What a log shows about why a request missed the cache.
import type { Forecast } from '../cache/forecast';
import { recordsPreamble } from '../cache/settings';
import { hasExpired } from '../providers/lifetime';
import { profileFor } from '../providers/profile';
import { isLogged } from '../transcript/history';
import type { Request } from '../transcript/transcript';
import type { Basis, Cause, Evidence, Fact, Fallback, MissFindings } from './cause';
import type { Difference } from './difference';
import { signEvidence } from './signs';

const STATED = new Map<string, Cause>([
  ['model_changed', 'model-changed'],
  ['system_changed', 'system-changed'],
  ['tools_changed', 'tools-changed'],
  ['messages_changed', 'message-changed'],
  ['input_changed', 'message-changed'],
  ['context_compacted', 'compacted'],
]);

const SECTIONS: Record<Difference['section'], Cause> = {
  tools: 'tools-changed',
  system: 'system-changed',
  settings: 'settings-changed',
  messages: 'message-changed',
};

/** A read that is this close to an entry's size is taken to be of that entry. */
const SAME_ENTRY = 0.02;
const OLDEST_ENTRY = 200;

export function statedEvidence({ stated: reason = '' }: Request): Evidence[] {
  const cause = STATED.get(reason) ?? (/^\w{1,60}_changed$/.test(reason) ? 'settings-changed' : undefined);
  return cause ? [{ cause, basis: 'stated', fact: { kind: 'stated', reason } }] : [];
}

export function differenceEvidence(difference: Difference): Evidence {
  const cause = difference.kind === 'compacted' ? 'compacted' : SECTIONS[difference.section];
  return { cause, basis: 'observed', fact: { kind: 'difference', difference } };
}

/**
 * All that applies. In a logged request a change of the preamble leads a compaction, so that a check which allows
 * compactions still sees the accident.
 */
export function evidenceOf(forecast: Forecast, previous: Request, found: Difference[]): MissFindings {
  const { request, change, gap, lifetime, divergesAt: from } = forecast;
  const { cache } = profileFor(request);
  const all = statedEvidence(request);
  const add = (cause: Cause, basis: Basis, fact: Fact): void => void all.push({ cause, basis, fact });

  if (request.usage.prompt < cache.minimum) add('below-minimum', 'inferred', { kind: 'below-minimum', minimum: cache.minimum });
  if (change === 'compaction') add('compacted', 'observed', { kind: 'summary' });
  if (change === 'clearing') add('compacted', 'observed', { kind: 'clearing', from });
  if (previous.model !== request.model)
    add('model-changed', 'observed', { kind: 'model', before: previous.model, after: request.model });
  if (hasExpired(gap, lifetime)) {
    const longLifetime = cache.exactLifetime && (cache.longLifetime ?? 0) > (gap ?? 0) ? cache.longLifetime : undefined;
    add('expired', 'inferred', {
      kind: 'pause',
      seconds: gap ?? 0,
      lifetime: lifetime ?? 0,
      exact: cache.exactLifetime === true,
      longLifetime,
    });
  }
  if (previous.upstream && request.upstream && previous.upstream !== request.upstream)
    add('provider-changed', 'observed', { kind: 'upstream', before: previous.upstream, after: request.upstream });
  all.push(...found.map(differenceEvidence));
  const edits = request.appliedEdits;
  // The server makes the same edits again on each request, and only a new one breaks the prefix.
  if (edits && JSON.stringify(edits) !== JSON.stringify(previous.appliedEdits))
    add('compacted', 'stated', { kind: 'server-edits', edits });
  if (change === 'server-summary') add('compacted', 'observed', { kind: 'server-summary' });
  if (change === 'restart' && !isLogged(request)) add('message-changed', 'observed', { kind: 'restart' });

  const byRule: Evidence[] = [];
  if (change === 'thinking-dropped') byRule.push({ cause: 'thinking-dropped', basis: 'inferred', fact: { kind: change, from } });
  else if (forecast.outOfReach && all.length === 0)
    byRule.push({ cause: 'lookback-exceeded', basis: 'inferred', fact: { kind: 'out-of-reach' } });
  all.push(...signEvidence(forecast, all.length + byRule.length > 0), ...byRule);
  const [first = noEvidence(forecast), ...others] = all;
  return [first, ...others];
}

export function noEvidence(forecast: Forecast): Evidence {
  const { request, gap } = forecast;
  const hasPreamble = request.setup.complete || recordsPreamble(request);
  const fact: Fact = {
    kind: 'nothing',
    hasPreamble,
    hasTimes: (gap ?? request.time) !== undefined,
    fallback: fallbackOf(forecast),
  };
  return { cause: 'unknown', basis: null, fact };
}

function fallbackOf({ request, earlier, openingTokens }: Forecast): Fallback | undefined {
  const read = request.usage.cacheRead;
  if (read === 0) return undefined;
  let closest: { request: number; distance: number } | undefined;
  for (let older = earlier?.earlier, steps = 0; older && steps < OLDEST_ENTRY; older = older.earlier, steps++) {
    const distance = Math.abs(older.request.usage.prompt - read);
    if (distance <= read * SAME_ENTRY && distance < (closest?.distance ?? Infinity))
      closest = { request: older.request.number ?? 0, distance };
  }
  if (closest) return { kind: 'older-entry', request: closest.request };
  return read < openingTokens ? { kind: 'opening' } : undefined;
}
