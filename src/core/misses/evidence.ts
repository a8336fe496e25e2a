// What a log shows about why a request missed the cache.
import type { Forecast } from '../cache/forecast';
import { profileFor } from '../providers/profile';
import type { Request } from '../transcript/transcript';
import { type Difference, settingsDifference } from './difference';

export const CAUSES = [
  'expired',
  'compacted',
  'model-changed',
  'tools-changed',
  'system-changed',
  'settings-changed',
  'message-changed',
  'thinking-dropped',
  'lookback-exceeded',
  'below-minimum',
  'unknown',
] as const;
export type Cause = (typeof CAUSES)[number];

/** Stated by the provider, observed in the log, or inferred from it. Null when the cause is unknown. */
export type Basis = 'stated' | 'observed' | 'inferred' | null;

/** `from` is the history index at which the prefix changes, where the log shows it. */
export type Fact =
  | { kind: 'stated'; reason: string }
  | { kind: 'below-minimum'; minimum: number }
  | { kind: 'summary' | 'restart' | 'out-of-reach' }
  | { kind: 'clearing' | 'thinking-dropped'; from: number | undefined }
  | { kind: 'model'; before: string | undefined; after: string | undefined }
  | { kind: 'pause'; seconds: number; lifetime: number; exact: boolean }
  | { kind: 'difference'; difference: Difference }
  | { kind: 'nothing'; hasPreamble: boolean; hasTimes: boolean; shrankBy: number; loadedTools: boolean };

export interface Evidence {
  cause: Cause;
  basis: Basis;
  fact: Fact;
}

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

export function statedEvidence({ stated: reason = '' }: Request): Evidence[] {
  const cause = STATED.get(reason) ?? (/^\w{1,60}_changed$/.test(reason) ? 'settings-changed' : undefined);
  return cause ? [{ cause, basis: 'stated', fact: { kind: 'stated', reason } }] : [];
}

/** All that applies, the strongest first. It is never empty. */
export function evidenceOf(forecast: Forecast, previous: Request, found: Difference[]): [Evidence, ...Evidence[]] {
  const { request, change, gap, lifetime, divergesAt: from } = forecast;
  const { cache } = profileFor(request);
  const all = statedEvidence(request);
  const add = (cause: Cause, basis: Basis, fact: Fact): void => void all.push({ cause, basis, fact });

  if (request.usage.prompt < cache.minimum) add('below-minimum', 'inferred', { kind: 'below-minimum', minimum: cache.minimum });
  if (change === 'compaction') add('compacted', 'observed', { kind: 'summary' });
  if (change === 'clearing') add('compacted', 'observed', { kind: 'clearing', from });
  if (previous.model !== request.model)
    add('model-changed', 'observed', { kind: 'model', before: previous.model, after: request.model });
  if (gap !== undefined && lifetime !== undefined && gap > lifetime)
    add('expired', 'inferred', { kind: 'pause', seconds: gap, lifetime, exact: cache.exactLifetime === true });
  for (const difference of found) add(SECTIONS[difference.section], 'observed', { kind: 'difference', difference });
  if (!request.setup.complete) {
    const difference = settingsDifference(previous, request);
    if (difference) add('settings-changed', 'observed', { kind: 'difference', difference });
    if (change === 'restart') add('message-changed', 'observed', { kind: 'restart' });
    if (change === 'thinking-dropped') add('thinking-dropped', 'inferred', { kind: 'thinking-dropped', from });
  }
  if (forecast.outOfReach && all.length === 0) add('lookback-exceeded', 'inferred', { kind: 'out-of-reach' });
  const [first = noEvidence(forecast, previous), ...others] = all;
  return [first, ...others];
}

function noEvidence({ request, change, gap, loadedTools }: Forecast, previous: Request): Evidence {
  const shrankBy = change ? 0 : Math.max(0, previous.usage.prompt - request.usage.prompt);
  const fact: Fact = { kind: 'nothing', hasPreamble: request.setup.complete, hasTimes: gap !== undefined, shrankBy, loadedTools };
  return { cause: 'unknown', basis: null, fact };
}
