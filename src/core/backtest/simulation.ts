// One policy over a thread. Until its first cut it has no history of its own, and every request stays as it was billed.
import { hasExpired } from '../model/providers/lifetime';
import type { Split } from '../model/providers/prices';
import { profileFor } from '../model/providers/profile';
import { type SizedMessage, tokensOf } from '../model/tokens/sized-message';
import type { MessageId } from '../model/transcript/message';
import type { PromptCosts } from '../plan/planners/common/planner';
import type { Rewriter } from '../plan/steps/rewrite';
import { SizedHistory } from '../plan/steps/sized-history';
import type { Forecast } from '../run/cache/forecast';
import { isNotable, leftBy, leftCached, NOISE_SHARE, splitLike } from '../run/cache/recorded';
import { loggedCompaction } from '../run/compactions/detect';
import { ASSUMED_SUMMARY_TOKENS } from '../run/cost/expiry';
import { type Step, type SummaryCall, tokensIn } from './ledger';
import type { Policy, PolicyCut } from './policies';
import type { QuoteIndex } from './quote-index';
import type { ReplayedHistory } from './replayed-history';
import { type QuotingReply, Rereads } from './rereads';

/** The client would not have compacted a prompt below this share of the one that it did. */
const SPARING_SHARE = 0.9;

/** What all simulations share at one request. */
export interface ReplayedRequest {
  forecast: Forecast;
  recorded: ReplayedHistory;
  /** How the recorded prompt was billed. */
  billed: Split;
  fresh: readonly SizedMessage[];
  rewriter: Rewriter;
  rates: Pick<PromptCosts, 'read' | 'write'>;
}

export class Simulation {
  own: ReplayedHistory | undefined;
  /** What its cuts have left of each message that they touched: null if nothing. */
  private changed = new Map<MessageId, SizedMessage | null>();
  private rereads: Rereads | undefined;
  /** What the last request would cost if it were sent again at once. */
  private repeat: Split = { read: 0, write: 0, uncached: 0 };
  /** What has happened since the last request. */
  private pending: Pick<Step, 'reread'> = {};
  private skipsCompaction = false;
  private rereadTokens = 0;

  constructor(
    private readonly policy: Policy,
    private readonly quotes: QuoteIndex | undefined,
  ) {}

  /** From here on its history is the recorded one again. */
  rejoin(): void {
    this.own = this.rereads = undefined;
    if (this.changed.size > 0) this.changed = new Map();
  }

  /** The client compacts or clears `recorded`. Returns the policy's own history if that is left alone. */
  meetCompaction(recorded: ReplayedHistory, onlyClears: boolean): ReplayedHistory | undefined {
    const { clientCompactions = 'if-needed' } = this.policy;
    const isSpared = !onlyClears && this.own !== undefined && this.own.tokens < recorded.tokens * SPARING_SHARE;
    if (clientCompactions === 'never' || (clientCompactions === 'if-needed' && isSpared)) {
      this.skipsCompaction = true;
      return (this.own ??= recorded.fork());
    }
    if (!onlyClears) this.rejoin();
    return undefined;
  }

  /** Before the reply to the last request is appended: if it quotes text that was cut, the agent first reads that again. */
  checkReply(reply: QuotingReply): void {
    if (!this.own || !this.rereads) return;
    const { results, strandedCalls, strandedEdits } = this.rereads.check(reply, this.own);
    if (strandedCalls > 0) this.pending.reread = { split: this.repeat, strandedCalls, strandedEdits };
    for (const item of results) this.own.append(item);
    this.rereadTokens = tokensOf(results);
  }

  send(moment: ReplayedRequest): Step {
    const { forecast, billed } = moment;
    const { request } = forecast;
    const step: Step = this.pending;
    if (tokensIn(billed) > 0) {
      let read = this.own ? this.readWithoutCut(moment, this.own) : billed.read;
      const cut = this.chooseCut(moment);
      if (cut) read = this.makeCut(moment, cut, read, step);
      if (this.skipsCompaction) step.sparedSummary = unloggedSummary(forecast);
      if (this.own) {
        const split = (step.split = splitLike(request, this.own.tokens, read));
        const cached = leftBy(request, split);
        this.own.send(forecast, split);
        this.repeat = { read: cached, write: 0, uncached: this.own.tokens - cached };
      }
    }
    this.pending = {};
    this.skipsCompaction = false;
    this.rereadTokens = 0;
    return step;
  }

  /** It misses what the recorded request missed, as far as it still holds that. So a miss that it did not cause costs it once. */
  private readWithoutCut({ forecast, recorded, billed, fresh }: ReplayedRequest, own: ReplayedHistory): number {
    const opening = Math.min(billed.read, own.preambleTokens);
    const older = own.tokens - this.rereadTokens - tokensOf(fresh);
    if (this.skipsCompaction) {
      const isAlive = forecast.alive === 'all' && forecast.previous !== undefined && leftCached(forecast.previous) > 0;
      return isAlive ? Math.min(older, this.repeat.read || own.cachedTokens(forecast, Infinity, false)) : opening;
    }
    const missed = tokensIn(billed) - billed.read - tokensOf(fresh);
    const missedAll = billed.read <= recorded.preambleTokens * (1 + NOISE_SHARE) && isNotable(missed, tokensIn(billed));
    if (missedAll || billed.read === 0) return opening;

    let ownMissed = missed;
    for (let at = recorded.items.length - fresh.length - 1, left = missed, item; left > 0 && (item = recorded.items[at]); at--) {
      const tokens = Math.min(left, item.tokens);
      const kept = this.changed.get(item.message.id);
      if (kept !== undefined && tokens > 0) ownMissed -= tokens * Math.max(0, 1 - (kept?.tokens ?? 0) / item.tokens);
      left -= tokens;
    }
    return Math.max(opening, Math.round(older - ownMissed));
  }

  private chooseCut({ forecast, recorded, fresh, rates, rewriter }: ReplayedRequest): PolicyCut | undefined {
    const { request, gap, lifetime } = forecast;
    const history = this.own ?? recorded;
    const { items, unchanged, tokens, itemTokens } = history;
    // A policy knows how long the pause was, but not of any other reason why the cache will miss.
    const cold = hasExpired(gap, lifetime);
    const cachedTokens = (firstChange: number | null): number =>
      cold ? 0 : history.cachedTokens(forecast, firstChange ?? Infinity, this.policy.marksBreak === true);
    return this.policy.compact?.({
      items,
      fresh,
      unchanged,
      tokens,
      itemTokens,
      preambleTokens: history.preambleTokens,
      cold,
      costs: { read: rates.read, write: rates.write, cachedTokens },
      bindsThinking: profileFor(request).bindsThinking === true,
      sized: () => new SizedHistory(items, tokens - itemTokens, request.setup.shape, rewriter),
    });
  }

  /** Returns what the request reads after the cut. */
  private makeCut({ forecast, recorded }: ReplayedRequest, cut: PolicyCut, readWithout: number, step: Step): number {
    const { firstChange, rest, summaryTokens, losesCache } = cut;
    const own = (this.own ??= recorded.fork());
    if (this.quotes) this.rereads ??= new Rereads(this.quotes, this.changed);
    step.cuts = true;
    let readable = losesCache ? 0 : readWithout;
    if (summaryTokens !== undefined) {
      step.summary = { split: splitLike(forecast.request, own.tokens, readWithout), outputTokens: summaryTokens };
      // That call has sent the preamble, whatever had expired.
      own.send(forecast, step.summary.split);
      readable = leftBy(forecast.request, step.summary.split);
    }
    const breaksCache = firstChange < own.unchanged;
    const sizeBefore = own.tokens;
    const replaced = own.cut(firstChange, rest);
    this.noteChanges(replaced, rest);
    if (!breaksCache) return Math.min(readable, sizeBefore - tokensOf(replaced));
    return Math.min(readable, own.cachedTokens(forecast, firstChange, this.policy.marksBreak === true));
  }

  private noteChanges(replaced: readonly SizedMessage[], rest: readonly SizedMessage[]): void {
    // Most cuts leave a long end as it was.
    let same = 0;
    while (same < rest.length && rest[rest.length - 1 - same] === replaced[replaced.length - 1 - same]) same++;
    const gone = new Set(replaced.slice(0, replaced.length - same));
    const rewritten = rest.slice(0, rest.length - same).filter((item) => !gone.delete(item));
    for (const { message } of gone) this.changed.set(message.id, null);
    for (const item of rewritten) this.changed.set(item.message.id, item);
  }
}

/** A request log holds the call that wrote the client's summary. A session log leaves it out, though it was paid for. */
function unloggedSummary(forecast: Forecast): SummaryCall | undefined {
  const { request, previous, alive } = forecast;
  if (loggedCompaction(forecast) !== 'summary' || !previous || request.setup.complete) return undefined;
  const split = splitLike(previous, previous.usage.prompt, alive === 'all' ? leftCached(previous) : 0);
  return { split, outputTokens: ASSUMED_SUMMARY_TOKENS };
}
