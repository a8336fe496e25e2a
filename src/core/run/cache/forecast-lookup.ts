// Feeds recorded requests to the provider's cache. A read is predicted before the request's own cache figures are looked at.
import { lifetimeOf } from '../../model/providers/lifetime';
import { profileFor } from '../../model/providers/profile';
import type { Request } from '../../model/transcript/transcript';
import { isSameModel } from '../../model/providers/model-name';
import { LoggedPrompt } from './logged-prompt';
import { positionsIn } from './positions';
import { type CachePrompt, NO_PREFIX, ProviderCache } from './provider-cache';
import { leftCached } from './recorded';
import type { Sent } from './sent-list';

export interface Prediction {
  predicted: number;
  /** What the cache held of this prompt, had nothing expired or got out of reach. */
  available: number;
  /** The longest entry stands too far from any marker. */
  outOfReach: boolean;
}

/** A prediction, and what stores the request afterwards, with the long lifetime or the short one. */
interface PendingPrediction extends Prediction {
  store: (long: boolean) => void;
}

/** For a log that holds whole requests with their markers. */
export function predictLogged(cache: ProviderCache, request: Request): PendingPrediction {
  const prompt = new LoggedPrompt(request);
  const read = cache.read(prompt);
  return {
    predicted: Math.min(read.tokens, request.usage.prompt),
    available: Math.min(cache.longest(prompt).tokens, request.usage.prompt),
    outOfReach: cache.isOutOfReach(prompt),
    store: (long) => cache.write(prompt, prompt.writes(cache, long), read),
  };
}

/** For a request whose history is on the server, and so cannot have changed. */
export function predictContinued(previous: Request | undefined, request: Request, expired: boolean): PendingPrediction {
  const available =
    previous && isSameModel(previous.model, request.model) ? Math.min(leftCached(previous), request.usage.prompt) : 0;
  return { predicted: expired ? 0 : available, available, outOfReach: false, store: () => undefined };
}

export type Kept = 'all' | 'system' | 'nothing';

/** What a session log shows of one request. */
interface SessionRequest {
  request: Request;
  sent: readonly Sent[];
  /** How many leading messages the client has not edited. */
  unedited: number;
  systemTokens: number;
  /** What a change in front of the messages leaves of the cache. */
  keeps: Kept;
  /** Other sessions keep the system entry alive. */
  openingKept: boolean;
}

const SYSTEM_ENTRY = {};
const SYSTEM_MARK = { end: 0 };

/** For a session log, which shows no markers. The client is taken to mark the system prompt and the newest message. */
export class SessionCaches {
  private readonly byModel = new Map<string | undefined, ProviderCache>();
  /** What a request could have read, had the model never changed. */
  private readonly anyModel = new ProviderCache();

  predict({ request, sent, unedited, systemTokens, keeps, openingKept }: SessionRequest): PendingPrediction {
    const { usage } = request;
    const model = request.upstream ? `${request.model ?? ''} ${request.upstream}` : request.model;
    const cache = this.byModel.get(model) ?? new ProviderCache();
    if (request.warmedAt !== undefined) cache.renewNewest(request.warmedAt);
    const shared = sessionPrompt(request, sent, unedited);
    const read = keeps === 'nothing' ? NO_PREFIX : cache.read(keeps === 'system' ? sessionPrompt(request, sent, 0) : shared);
    const readsOpening = read.end === 0 && (read.tokens > 0 || (openingKept && keeps !== 'nothing' && this.byModel.has(model)));
    const store = (long: boolean): void => {
      const whole = sessionPrompt(request, sent, sent.length);
      const lifetime = lifetimeOf(whole.rule, long);
      const entry = { end: sent.length, tokens: leftCached(request), lifetime };
      const system = { end: 0, tokens: systemTokens, lifetime: whole.rule.keepsOpening ? undefined : lifetime };
      cache.write(whole, [system, entry], read);
      this.anyModel.write({ ...whole, time: undefined }, [entry]);
      // A request that cached nothing shows that the client does not use the cache.
      if (entry.tokens > 0) this.byModel.set(model, cache);
      else this.byModel.delete(model);
    };
    const available = this.anyModel.longest(shared).tokens;
    return {
      // The system entry's size is learned as the session goes on.
      predicted: Math.min(readsOpening ? systemTokens : read.tokens, usage.prompt),
      available: Math.min(available, usage.prompt),
      outOfReach: read.tokens !== available && this.anyModel.isOutOfReach(shared),
      store,
    };
  }
}

function sessionPrompt(request: Request, sent: readonly Sent[], unedited: number): CachePrompt {
  const rule = profileFor(request).cache;
  return {
    rule,
    time: request.time,
    length: sent.length,
    marks: [SYSTEM_MARK, { end: sent.length }],
    keyAt(end) {
      const turn = sent[end - 1]?.turn;
      if (!turn) return SYSTEM_ENTRY;
      // A turn stands for the prompt up to the last of its messages.
      return end <= unedited && sent[end]?.turn !== turn ? turn : undefined;
    },
    positionsAt(end) {
      const message = sent[end - 1]?.message;
      return message ? positionsIn(rule, message, sent[end]?.message) : 0;
    },
  };
}
