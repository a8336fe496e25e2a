import { type SizedRequest, sizedRequests } from '../run/cache/sized-requests';
import { type Bill, computeBill, missCostOf, promptCost, ratesFor, unpricedIn } from '../run/cost/bill';
import type { FoundMiss } from '../run/misses/cause';
import { findMiss } from '../run/misses/miss';
import type { PriceList, Rates } from '../model/providers/prices';
import { hashText, mixHashes } from '../base/text/hash';
import { commonAncestor, type Request, type SummedCalls, type Thread, type Transcript } from '../model/transcript/transcript';
import { ContentTracker } from './contents';
import type { CallSummary, FileSummary, Gap, PromptShares, ThreadSummary } from './summary';
import { estimateUnloggedOutput } from '../model/tokens/output';
import { listSessions } from '../model/transcript/sessions';
import { listUses } from '../backtest/offers';

/** After these warnings, calls may be missing from a file's totals. */
const DAMAGE = new Set(['bad-line', 'bad-usage']);

export function summarize(transcript: Transcript, prices: PriceList): FileSummary {
  const { folder, sessionId, parentSessionId, threads, summedCalls = [] } = transcript;
  const summaries = threads.map((thread) => summarizeThread(thread, prices));
  const sessions = listSessions(transcript).map(({ title, ...session }) => session);
  const ownThreads = new Map(sessions.map(({ thread }) => [threads[thread]?.session, thread]));
  for (const sum of summedCalls) summaries[ownThreads.get(sum.session) ?? 0]?.calls.push(summarizeSum(sum, prices));
  const unshown = transcript.unshownCalls?.map((sum) => summarizeSum(sum, prices));
  return {
    habits: { format: transcript.format, release: transcript.release, uses: [...new Set(threads.flatMap(listUses))] },
    folder,
    sessionId,
    parentSessionId,
    clientTotal: transcript.clientTotal,
    unshown,
    sessions: sessions.length > 0 ? sessions : undefined,
    gaps: gapsOf(transcript, prices),
    threads: summaries,
  };
}

function gapsOf({ threads, warnings, summedCalls = [] }: Transcript, prices: PriceList): Gap[] {
  const requests = threads.flatMap((thread) => thread.requests);
  const hasReplies = !threads[0].copy && threads.some(({ head }) => (head.tip?.depth ?? 0) > 1);
  const gaps: Record<Gap, boolean> = {
    damaged: warnings.some(({ code }) => DAMAGE.has(code)),
    'no-usage':
      (requests.length + summedCalls.length === 0 && hasReplies) ||
      threads.some(
        ({ unmetered = [], unmeteredReplies = 0 }) => unmeteredReplies > 0 || unmetered.some(({ reason }) => reason !== 'failed'),
      ),
    'no-input': summedCalls.some(({ count, usage, cachedUnsplit }) => count > 0 && usage.prompt === 0 && !cachedUnsplit),
    'cache-unsplit': summedCalls.some(({ cachedUnsplit }) => cachedUnsplit),
    'partly-priced': unpricedIn(prices, requests).length > 0,
  };
  return (Object.keys(gaps) as Gap[]).filter((gap) => gaps[gap]);
}

function summarizeThread(thread: Thread, prices: PriceList): ThreadSummary {
  const tracker = new ContentTracker();
  const calls = Array.from(sizedRequests(thread), (sized): CallSummary => {
    const newTokens = tracker.advance(sized);
    const { request } = sized.forecast;
    const { time, model, line, number = 0 } = request;
    const { input, cacheRead, cacheWrite, output } = request.usage;
    const bill = computeBill(prices, request);
    const rates = ratesFor(prices, request);
    const price = bill && rates && { bill, shares: sharesOf(sized, newTokens, bill, rates, findMiss(thread, sized.forecast)) };
    const tokens = estimateUnloggedOutput(request);
    const unloggedOutput = tokens > 0 ? { tokens, cost: (tokens * (rates?.output ?? 0)) / 1e6 } : undefined;
    return {
      key: keyOf(request),
      time,
      model,
      request: number,
      line,
      usage: { input, cacheRead, cacheWrite, output },
      unloggedOutput,
      price,
    };
  });
  const tip = thread.requests[calls.at(-1)?.request ?? 0]?.tip;
  return { calls, contents: tracker.finish(commonAncestor(tip, thread.head.tip) === tip) };
}

/** Its prompts are not known one by one, so the average one sets the rate. Tokens that were either read or written have none. */
function summarizeSum(sum: SummedCalls, prices: PriceList): CallSummary {
  const { time, model, count, cachedUnsplit, usage } = sum;
  const { input, cacheRead, cacheWrite, output } = usage;
  const bill = cachedUnsplit
    ? undefined
    : computeBill(prices, { ...sum, usage: { ...usage, prompt: usage.prompt / Math.max(1, count) } });
  const price = bill && { bill, shares: { perToken: 0, perNewToken: 0, preamble: 0, unlogged: promptCost(bill) } };
  return { key: keyOf(sum), time, model, line: 1, count, usage: { input, cacheRead, cacheWrite, output }, price };
}

/** The prompt's figures are part of it, as some relays give every call one id. The output is not, as a copy may lack its end. */
function keyOf({ id, time, model, usage }: Request | SummedCalls): number | undefined {
  const name = id ?? time;
  if (name === undefined) return undefined;
  return [usage.input, usage.cacheRead, usage.cacheWrite].reduce(mixHashes, hashText(`${name} ${model}`));
}

/** A miss takes its extra cost, and new messages what they paid above a read. Every token has an equal share in the rest. */
function sharesOf(
  { forecast, itemTokens, preambleTokens }: SizedRequest,
  newTokens: number,
  bill: Bill,
  rates: Rates,
  miss: FoundMiss | undefined,
): PromptShares {
  const { prompt, input, cacheWrite } = forecast.request.usage;
  const unread = input + cacheWrite;
  const surcharge = unread === 0 ? 0 : Math.max(0, (bill.input + bill.cacheWrite) / unread - rates.cacheRead / 1e6);
  const missCost = Math.min(Math.max(0, miss ? missCostOf(forecast.request, rates, miss.repaidTokens) : 0), surcharge * unread);
  const fresh = Math.max(0, unread - (miss?.repaidTokens ?? 0));
  const newCost = Math.min(Math.min(fresh, newTokens) * surcharge, surcharge * unread - missCost);
  const rest = promptCost(bill) - missCost - newCost;
  // What the first request did not read beyond its messages is the preamble.
  const opening = forecast.previous ? 0 : Math.min(rest, Math.max(0, fresh - newTokens) * surcharge);
  const size = Math.max(1, prompt, itemTokens + preambleTokens);
  const perToken = (rest - opening) / size;
  return {
    perToken,
    perNewToken: newTokens === 0 ? 0 : newCost / newTokens,
    preamble: opening + perToken * preambleTokens,
    unlogged: perToken * (size - itemTokens - preambleTokens),
    miss: miss && { cause: miss.evidence[0].cause, cost: missCost },
  };
}
