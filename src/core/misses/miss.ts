import { profileOf } from '../providers/profile';
import { formatCount, formatDuration, plural } from '../text/format';
import { commonAncestor, type Request } from '../transcript/transcript';
import { type Difference, differences } from './difference';
import type { Forecast } from '../cache/forecast';
import { leftCached, NOISE_SHARE } from '../cache/session-facts';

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

export interface Reason {
  cause: Cause;
  /** Stated by the provider, observed in the log, or inferred from it. Null when the cause is unknown. */
  basis: 'stated' | 'observed' | 'inferred' | null;
  detail: string;
}

export interface Miss extends Reason {
  /** What the previous request left cached, less what this one read. */
  lostTokens: number;
  /** The part of them that is still in the prompt, and was paid for again. */
  repaidTokens: number;
  /** The history index of the first message that differs from the request before. */
  divergesAt?: number;
  quote?: Difference['quote'];
  others: Reason[];
}

const LEAST_TOKENS = 2000;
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

/** Nothing unless the request read clearly less than it could have. */
export function explainMiss(forecast: Forecast): Miss | undefined {
  const { request, previous, change } = forecast;
  if (!previous) return undefined;
  const { cacheRead, prompt } = request.usage;
  const logged = request.setup.complete;
  // What a rewind took off the end was not there to be read. In a request log an edit looks like one, unless nothing follows it.
  const rewound = change === 'rewind' && (!logged || commonAncestor(previous.tip, request.tip) === request.tip);
  const could = rewound && !logged ? forecast.available : Math.min(leftCached(previous), prompt);
  const repaidTokens = Math.max(0, could - cacheRead);
  const lostTokens = rewound ? repaidTokens : leftCached(previous) - cacheRead;
  // A prompt that shrank for no visible reason, and was still read whole, has missed nothing.
  const edited = logged || change === 'compaction' || change === 'clearing';
  if ((edited ? lostTokens : repaidTokens) <= could * NOISE_SHARE) return undefined;

  // A small loss is noise, unless the provider names its cause, or all was lost and the log shows why.
  const small = lostTokens < LEAST_TOKENS && !statedReason(request);
  if (small && (!logged || cacheRead > 0)) return undefined;

  const found = logged ? differences(previous, request) : [];
  const divergesAt = logged ? found.find(({ section }) => section === 'messages')?.index : forecast.divergesAt;
  const [first = unknown(forecast), ...others] = reasons(forecast, previous, found, divergesAt);
  if (small && first.cause === 'unknown') return undefined;
  const quote = found.find(({ section }) => SECTIONS[section] === first.cause)?.quote;
  return { ...first, lostTokens, repaidTokens, divergesAt, quote, others };
}

function statedReason({ stated }: Request): Reason | undefined {
  const cause = STATED.get(stated ?? '') ?? (/^\w{1,60}_changed$/.test(stated ?? '') ? 'settings-changed' : undefined);
  return cause && { cause, basis: 'stated', detail: `The provider says: ${stated ?? ''}.` };
}

/** Every cause that applies, the leading one first. */
function reasons(forecast: Forecast, previous: Request, found: Difference[], divergesAt: number | undefined): Reason[] {
  const { request, change, gap, lifetime } = forecast;
  const { cache } = profileOf(request.model, request.setup.dialect);
  const at = divergesAt === undefined ? '' : ` from #${divergesAt} on`;
  const stated = statedReason(request);
  const all: Reason[] = stated ? [stated] : [];
  const add = (cause: Cause, basis: Reason['basis'], detail: string): void => {
    const same = all.find((reason) => reason.cause === cause);
    if (same) same.detail += ` ${detail}`;
    else all.push({ cause, basis, detail });
  };

  if (request.usage.prompt < cache.minimum)
    add('below-minimum', 'inferred', `The prompt is under the model's minimum of ${formatCount(cache.minimum)} tokens.`);
  if (change === 'compaction')
    add('compacted', 'observed', 'The history was replaced by a summary, so this rebuild is expected.');
  if (change === 'clearing') add('compacted', 'observed', `Tool results were cleared${at}, so this rebuild is expected.`);
  if (previous.model !== request.model)
    add('model-changed', 'observed', `The model changed from ${previous.model ?? 'unknown'} to ${request.model ?? 'unknown'}.`);
  if (gap !== undefined && lifetime !== undefined && gap > lifetime) {
    const pause = `${formatDuration(gap)} passed since the previous request`;
    add(
      'expired',
      'inferred',
      cache.kind === 'blocks'
        ? `${pause}, and entries live ${formatDuration(lifetime)}.`
        : `Likely: ${pause}, and entries can go after ${formatDuration(lifetime)}.`,
    );
  }
  for (const { section, summary } of found)
    add(SECTIONS[section], 'observed', `${summary.charAt(0).toUpperCase()}${summary.slice(1)}.`);
  if (!request.setup.complete) {
    if (previous.setup.settings?.effort !== request.setup.settings?.effort)
      add('settings-changed', 'observed', 'The reasoning effort changed.');
    if (change === 'restart')
      add('message-changed', 'observed', 'A new conversation began, which shares no message with the one before.');
    if (change === 'thinking-dropped')
      add(
        'thinking-dropped',
        'inferred',
        `This model drops earlier thinking when a new prompt arrives, which changes the prefix${at}.`,
      );
  }
  if (forecast.outOfReach && all.length === 0)
    add('lookback-exceeded', 'inferred', 'The prefix was cached, but no marker of this request stands close enough to find it.');
  return all;
}

function unknown({ request, previous, change, gap, loadedTools }: Forecast): Reason {
  const shrunk = change ? 0 : (previous?.usage.prompt ?? 0) - request.usage.prompt;
  const lacks = [!request.setup.complete && 'the system prompt, tools and markers', gap === undefined && 'timestamps']
    .filter(Boolean)
    .join(', or ');
  const detail = [
    'Nothing in the log explains it.',
    lacks
      ? `It does not hold ${lacks}, and eviction or routing leave no trace.`
      : 'The prefix is unchanged, and eviction or routing leave no trace.',
    shrunk > 0 && `The prompt is ${plural(shrunk, 'token')} smaller than the one before, so something has left it.`,
    loadedTools && 'Deferred tools were loaded just before, which can change the tool list.',
  ];
  return { cause: 'unknown', basis: null, detail: detail.filter(Boolean).join(' ') };
}
