// Sizes each request's messages as they come in, so that a whole thread takes one pass.
import { conversationsOf } from '../conversations/conversations';
import { profileFor } from '../providers/profile';
import { scaleTo, shareGrowth } from '../tokens/anchor';
import { applyClearing, estimateItem } from '../tokens/estimate';
import { type Item, tokensOf } from '../tokens/item';
import { estimate } from '../tokens/measure';
import { historyOf, samePreamble } from '../transcript/history';
import type { Request, Thread } from '../transcript/transcript';
import { isSameModel } from '../providers/model-name';
import { type Forecast, forecastsOf } from './forecast';
import { SentList } from './sent-list';

export interface SizedRequest {
  forecast: Forecast;
  /** Its place in the thread's `requests`. */
  position: number;
  /** What it sent. The list is reused for the next request, but an item never changes. */
  items: readonly Item[];
  itemTokens: number;
  preambleTokens: number;
  /** How many leading items the request before sent too, and how many of those have not been cleared since. */
  shared: number;
  unchanged: number;
  /** What the prompt gained or lost since then that nothing in the log accounts for. */
  drift: number;
}

/** One conversation after another, each in its own order, so that a caller follows one history at a time. */
export function* sizedRequests(thread: Thread): Generator<SizedRequest> {
  // A live thread may grow while a caller pauses between requests.
  const conversations = thread.whole ? [thread] : conversationsOf(thread).map((each) => each.thread);
  const forecasts = conversations.map((conversation) => forecastsOf(conversation).slice());
  for (const each of forecasts) yield* sizedConversation(each, thread.whole === undefined);
}

function* sizedConversation(forecasts: readonly Forecast[], numbered: boolean): Generator<SizedRequest> {
  const sent = new SentList();
  const items: Item[] = [];
  let [itemTokens, preambleTokens, unaccounted] = [0, 0, 0];
  let previous: Request | undefined;
  for (const [at, forecast] of forecasts.entries()) {
    const { request } = forecast;
    const position = numbered ? (request.number ?? at) : at;
    const { counting } = profileFor(request);
    const { shared, cleared } = sent.moveTo(request);
    itemTokens -= tokensOf(items.splice(shared));
    const added = sent.entries.slice(shared).map(({ message, index }) => estimateItem(message, index, counting));
    for (const item of added) applyClearing(item, counting);
    for (const position of cleared) {
      const [before, entry] = [items[position], sent.entries[position]];
      if (!before || !entry) continue;
      const after = (items[position] = { ...before, message: entry.message, sizes: [...before.sizes] });
      applyClearing(after, counting);
      itemTokens += after.tokens - before.tokens;
    }

    const { prompt } = request.usage;
    const growth = prompt - preambleTokens - itemTokens - unaccounted;
    let drift = 0;
    if (shared === 0 || !previous) {
      preambleTokens = Math.min(prompt, estimate(historyOf(request), counting).preambleTokens);
      unaccounted = 0;
      scaleTo(added, prompt - preambleTokens);
    } else if (!samePreamble(previous.setup, request.setup))
      preambleTokens = Math.max(0, preambleTokens + growth - tokensOf(added));
    else if (cleared.length > 0) unaccounted += growth - tokensOf(added);
    else if (!isSameModel(previous.model, request.model) || !shareGrowth(added, growth))
      unaccounted += drift = growth - tokensOf(added);

    for (const item of added) items.push(item);
    itemTokens += tokensOf(added);
    previous = request;
    yield {
      forecast,
      position,
      items,
      itemTokens,
      preambleTokens,
      shared,
      unchanged: Math.min(shared, cleared[0] ?? shared),
      drift,
    };
  }
}
