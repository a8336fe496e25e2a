import type { Forecast } from '../cache/forecast';
import { leftCached, NOISE_SHARE } from '../cache/recorded';
import { commonAncestor } from '../transcript/transcript';
import { differences, type Quote } from './difference';
import { type Basis, type Cause, type Evidence, evidenceOf, statedEvidence } from './evidence';

export interface FoundMiss {
  /** What the previous request left cached, less what this one read. */
  lostTokens: number;
  /** The part of them that is still in the prompt, and was paid for again. */
  repaidTokens: number;
  /** The history index of the first message that differs from the request before. */
  divergesAt?: number;
  /** The strongest first. */
  evidence: [Evidence, ...Evidence[]];
}

/** All the evidence for one cause, in words. */
export interface Reason {
  cause: Cause;
  basis: Basis;
  detail: string;
}

/** A miss as it is shown. `words/misses.ts` makes it. */
export interface Miss extends Reason, Omit<FoundMiss, 'evidence'> {
  quote?: Quote;
  others: Reason[];
}

const LEAST_TOKENS = 2000;

/** Nothing unless the request read clearly less than it could have. */
export function findMiss(forecast: Forecast): FoundMiss | undefined {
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
  const small = lostTokens < LEAST_TOKENS && statedEvidence(request).length === 0;
  if (small && (!logged || cacheRead > 0)) return undefined;

  const found = logged ? differences(previous, request) : [];
  const evidence = evidenceOf(forecast, previous, found);
  if (small && evidence[0].cause === 'unknown') return undefined;
  const inMessages = found.flatMap((difference) => (difference.section === 'messages' ? [difference.index] : []));
  return { lostTokens, repaidTokens, divergesAt: logged ? inMessages[0] : forecast.divergesAt, evidence };
}
