// Predicts each request's cache read from the earlier requests and its own prompt, never from its own cache figures.
import { earliest } from '../compaction/step';
import { type CacheRule, type Profile, profileOf } from '../providers/profile';
import { isClientResult, type Message } from '../transcript/message';
import { commonAncestor, type Request, type Thread, type Turn, turnsTo } from '../transcript/transcript';
import { LoggedCache } from './logged-cache';
import { positionsIn } from './lookback';
import { SentList } from './sent-list';
import { afterRequest, beforeOpening, type Learned, leftCached, NOTHING_LEARNED } from './session-facts';

/** How a prompt differs from the one before, beyond having grown. */
export type Change = 'compaction' | 'clearing' | 'restart' | 'thinking-dropped' | 'rewind';

export interface Forecast {
  request: Request;
  previous: Request | undefined;
  predicted: number;
  /** What the cache held of this prompt, had nothing expired or got out of reach. */
  available: number;
  change: Change | undefined;
  /** The history index of the first message of the previous request that this one changed or left out. */
  divergesAt: number | undefined;
  /** The history indices whose results the client has emptied since. */
  cleared: number[];
  /** How many messages the previous request sent. */
  previousMessages: number;
  /** Seconds since the previous request began. */
  gap: number | undefined;
  lifetime: number | undefined;
  outOfReach: boolean;
  /** Deferred tools were loaded for the first time, which changes the tool list. */
  loadedTools: boolean;
  /** What time and the client's own changes leave alive, whatever is done to the history. */
  alive: 'all' | 'system' | 'nothing';
  before: Learned;
  after: Learned;
}

const forecasters = new WeakMap<Thread, Forecaster>();

/** One for each request. A thread that has grown costs only its new requests. */
export function forecastsOf(thread: Thread): readonly Forecast[] {
  let forecaster = forecasters.get(thread);
  if (!forecaster) forecasters.set(thread, (forecaster = new Forecaster()));
  const { forecasts } = forecaster;
  for (let request; (request = thread.requests[forecasts.length]);) forecasts.push(forecaster.next(request));
  return forecasts;
}

export function lifetimeOf(rule: CacheRule, long: boolean): number | undefined {
  return long ? rule.longLifetime : rule.lifetime;
}

/** The messages that came in since the previous request, even if a compaction replaced them before they were sent. */
export function arrivalsOf({ request, previous, change }: Forecast): Message[] {
  const tip = change === 'compaction' ? turnsTo(request.tip).find((turn) => turn.replaces)?.replaces : request.tip;
  return commonAncestor(previous?.tip, tip) === previous?.tip ? messagesOf(turnsTo(tip, previous?.tip)) : [];
}

function messagesOf(turns: readonly Turn[]): Message[] {
  return turns.flatMap(({ message, answer }) => (message && answer ? [message, answer] : message ? [message] : []));
}

class Forecaster {
  readonly forecasts: Forecast[] = [];
  /** The latest request whose prompt ended at each turn. */
  private readonly entries = new Map<Turn, Request>();
  private readonly logged = new LoggedCache();
  private readonly sent = new SentList();
  private learned = NOTHING_LEARNED;
  private hasLoadedTools = false;

  next(request: Request): Forecast {
    const previous = this.forecasts.at(-1)?.request;
    const profile = profileOf(request.model, request.setup.dialect);
    const previousMessages = this.sent.messages;
    const { ancestor, turns, shared, cutAt, cleared } = this.sent.moveTo(request);
    const emptied = cleared.flatMap((position) => (position < shared && this.sent.entries[position]) || []);
    const added = messagesOf(turns);
    const opens = !ancestor;
    if (opens && !request.setup.complete) this.learned = beforeOpening(this.learned, request);

    const before = this.learned;
    const gap = previous?.time === undefined || request.time === undefined ? undefined : (request.time - previous.time) / 1000;
    const lifetime = lifetimeOf(
      profile.cache,
      before.long || (profile.cache.longTtl !== undefined && previous?.markers?.ttl === profile.cache.longTtl),
    );
    const loadedTools = !this.hasLoadedTools && added.some(({ parts }) => parts.some((part) => part.loadsTools));
    this.hasLoadedTools ||= loadedTools;
    const expired = gap !== undefined && lifetime !== undefined && gap > lifetime;
    // OpenAI serves the opening of a prompt that all of a client's sessions share, long after the rest has gone.
    const afterExpiry = profile.cache.kind === 'blocks' ? 'nothing' : 'system';
    const alive =
      !previous || previous.model !== request.model ? 'nothing' : expired ? afterExpiry : loadedTools ? 'system' : 'all';
    const dropsThinking = profile.dropsThinking ? droppedThinking(request.tip, added) : undefined;
    const change = previous && changeOf(previous, ancestor, turns, dropsThinking);
    const edited = emptied[0] ?? this.sent.entryAt(dropsThinking);

    const forecast: Forecast = {
      request,
      previous,
      predicted: 0,
      available: 0,
      change,
      divergesAt: earliest([edited?.index ?? null, cutAt ?? null]) ?? undefined,
      cleared: [...new Set(emptied.map(({ index }) => index))],
      previousMessages,
      gap,
      lifetime,
      outOfReach: false,
      loadedTools,
      alive,
      before,
      after: before,
    };
    Object.assign(
      forecast,
      request.setup.complete ? this.logged.send(request, profile, lifetime) : this.predict(forecast, profile, edited?.turn),
    );
    if (request.tip) this.entries.set(request.tip, request);
    this.learned = forecast.after = afterRequest(
      before,
      request,
      opens,
      change === 'clearing' && previous ? leftCached(previous) : forecast.available,
    );
    return forecast;
  }

  /** For a session log, which shows neither the preamble nor the markers. */
  private predict(
    forecast: Forecast,
    { cache }: Profile,
    editedFrom: Turn | undefined,
  ): Pick<Forecast, 'predicted' | 'available' | 'outOfReach'> {
    const { request, alive, before } = forecast;
    let intact = editedFrom ? editedFrom.parent : request.tip;
    while (intact && !this.entries.has(intact)) intact = intact.parent;

    const entry = intact && this.entries.get(intact);
    const available = Math.min(entry ? leftCached(entry) : 0, request.usage.prompt);
    const between = entry && cache.kind !== 'automatic' ? messagesOf(turnsTo(request.tip, intact)) : [];
    const distance = between.reduce((total, message, index) => total + positionsIn(cache, message, between[index + 1]), 0);
    const outOfReach = entry !== undefined && cache.kind !== 'automatic' && distance >= cache.lookback;
    // An entry from before a switch of model belongs to the other model.
    const usable = alive === 'all' && entry?.model === request.model && !outOfReach;
    const system =
      forecast.previous && leftCached(forecast.previous) > 0 ? Math.min(before.system.tokens, request.usage.prompt) : 0;
    return { predicted: alive === 'nothing' ? 0 : entry && usable ? available : system, available, outOfReach };
  }
}

function changeOf(
  previous: Request,
  ancestor: Turn | undefined,
  turns: Turn[],
  dropsThinking: Turn | undefined,
): Change | undefined {
  if (turns.some((turn) => turn.replaces)) return 'compaction';
  if (turns.some((turn) => turn.clears?.length)) return 'clearing';
  if (!ancestor) return previous.tip ? 'restart' : undefined;
  if (dropsThinking) return 'thinking-dropped';
  return ancestor === previous.tip ? undefined : 'rewind';
}

/** On older models a new prompt takes the thinking of the turn before out of the prefix. Returns the first reply that had any. */
function droppedThinking(tip: Turn | undefined, added: Message[]): Turn | undefined {
  const isPrompt = (message: Message | undefined): boolean =>
    message?.role === 'user' && !message.parts.some(isClientResult) && !message.origin;
  if (!added.some(isPrompt)) return undefined;
  let turn = tip;
  while (turn && turn.message?.role !== 'assistant') turn = turn.parent;
  let first: Turn | undefined;
  // The newest reply has not been sent yet, so its thinking was never part of an entry.
  for (turn = turn?.parent; turn && !isPrompt(turn.message); turn = turn.parent)
    if (turn.message?.parts.some(({ kind }) => kind === 'thinking')) first = turn;
  return first;
}
