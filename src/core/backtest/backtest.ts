// Replays a recorded thread under other compaction policies. It prices the recorded turns, and cannot know how the agent would have acted.
import { splitLike } from '../cache/recorded';
import { sizedRequests } from '../cache/sized-requests';
import { billOf, promptCost, ratesFor } from '../cost/bill';
import { Rewriter } from '../compaction/rewrite';
import { InputError } from '../common/errors';
import { finished } from '../common/sliced';
import { costOf, type PriceList, type Split } from '../providers/prices';
import { profileFor } from '../providers/profile';
import type { Thread } from '../transcript/transcript';
import { type Clearing, DEFAULT_CLEARING } from './clearing';
import { Feed } from './feed';
import { policiesFor } from './policies';
import { expectedRead } from './recorded';
import { Simulation } from './simulation';

export interface PolicyResult {
  name: string;
  label: string;
  /** Of the prompts alone, in US dollars. Null without a price. */
  cost: number | null;
  compactions: number;
  peakTokens: number;
  hitRate: number;
  /** The first request that does not fit into the window. */
  overflowsAt: number | null;
  /** By request: the prompt's size, and the cost so far. */
  tokens: number[];
  costs: number[];
}

export interface Backtest {
  window: number;
  policies: PolicyResult[];
  /** What the recorded usage cost, to hold the replay of what really happened against. */
  recordedInputCost: number | null;
}

export interface BacktestOptions {
  window: number;
  clearing?: Clearing;
  /** Replaces the recorded one for prices only. */
  model?: string;
}

class Ledger {
  readonly result: PolicyResult;
  private read = 0;
  private sent = 0;

  constructor(
    name: string,
    label: string,
    private readonly window: number,
  ) {
    this.result = { name, label, cost: 0, compactions: 0, peakTokens: 0, hitRate: 0, overflowsAt: null, tokens: [], costs: [] };
  }

  add(split: Split, compactions: number, price: (split: Split, tokens: number) => number | null): void {
    const { result } = this;
    const tokens = split.read + split.write + split.uncached;
    const cost = price(split, tokens);
    if (tokens > this.window) result.overflowsAt ??= result.tokens.length;
    result.cost = cost === null || result.cost === null ? null : result.cost + cost;
    result.compactions = compactions;
    result.peakTokens = Math.max(result.peakTokens, tokens);
    result.hitRate = (this.read += split.read) / Math.max(1, (this.sent += tokens));
    result.tokens.push(tokens);
    result.costs.push(result.cost ?? 0);
  }
}

/** Yields after each request, so that a caller can stay responsive or give up. */
export function* backtest(
  thread: Thread,
  prices: PriceList,
  { window, clearing = DEFAULT_CLEARING, model }: BacktestOptions,
): Generator<void, Backtest> {
  if (thread.requests.length === 0) throw new InputError('the file records no model calls, so there is nothing to replay');
  const recorded = new Ledger('recorded', 'What happened, replayed', window);
  const replays = policiesFor(window, clearing).map((policy) => ({
    simulation: new Simulation(policy),
    ledger: new Ledger(policy.name, policy.label, window),
  }));
  const feed = new Feed(replays.map(({ simulation }) => simulation));
  let rewriter: Rewriter | undefined;
  let realCost: number | null = 0;
  let realCompactions = 0;

  for (const sized of sizedRequests(thread)) {
    const { forecast } = sized;
    const { request, after, change } = forecast;
    const price = (split: Split, tokens: number): number | null => {
      const rates = ratesFor(prices, request, model, tokens);
      return rates ? costOf(split, rates, after.long) : null;
    };
    const { cache, counting } = profileFor(request);
    if (change === 'clearing' || change === 'compaction') realCompactions++;
    recorded.add(splitLike(request, request.usage.prompt, expectedRead(forecast)), realCompactions, price);
    const bill = billOf(prices, request, model);
    realCost = bill && realCost !== null ? realCost + promptCost(bill) : null;

    feed.advance(sized);
    rewriter ??= new Rewriter({ method: 'usage', counter: undefined, counting });
    for (const { simulation, ledger } of replays)
      ledger.add(simulation.send(sized, cache, feed.preambleTokens, rewriter), simulation.compactions, price);
    yield;
  }
  return {
    window,
    policies: [recorded, ...replays.map(({ ledger }) => ledger)].map(({ result }) => result),
    recordedInputCost: realCost,
  };
}

export function runBacktest(...args: Parameters<typeof backtest>): Backtest {
  return finished(backtest(...args));
}
