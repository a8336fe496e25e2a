// Follows the recorded history from request to request, and passes on what happens to it to the policies that have left it.
import { profileFor } from '../model/providers/profile';
import { estimateMessage } from '../model/tokens/estimate';
import { newSizedMessage, type SizedMessage, tokensOf } from '../model/tokens/sized-message';
import { buildHistory } from '../model/transcript/history';
import type { Message } from '../model/transcript/message';
import { arrivalsOf } from '../run/cache/forecast';
import type { SizedRequest } from '../run/cache/sized-requests';
import { arrivalsAfterCut, clientCompaction } from '../run/compactions/detect';
import type { QuoteIndex } from './quote-index';
import { ReplayedHistory } from './replayed-history';
import { QuotingReply } from './rereads';
import type { Simulation } from './simulation';
import type { Request } from '../model/transcript/transcript';

export class Replay {
  /** The prompt as it was sent. */
  recorded = new ReplayedHistory();
  /** The messages at its end that no earlier request sent. */
  fresh: SizedMessage[] = [];
  private arrived = 0;
  private previous: Request | undefined;
  /** As the recorded requests give it, which can be more than a prompt that has shrunk since. */
  private statedPreamble = 0;

  constructor(
    private readonly simulations: readonly Simulation[],
    private readonly quotes: QuoteIndex | undefined,
  ) {}

  advance(sized: SizedRequest): void {
    const { forecast, items } = sized;
    // Where the log does not say that the client chose to compact, no policy can be said to have prevented it.
    const isUnexplained = forecast.previous !== this.previous || items[0]?.message.parts[0]?.injected === 'missing';
    const compaction = clientCompaction(forecast);
    if ((compaction === 'summary' || compaction === 'cut') && !isUnexplained) this.compact(sized);
    else if (sized.shared === 0) {
      for (const simulation of this.simulations) simulation.rejoin();
      this.restart(sized);
      this.quotes?.restart(buildHistory(sized.forecast.request).preamble, this.recorded.items);
    } else this.extend(sized, compaction === 'clearing');
    this.statedPreamble = sized.preambleTokens;
    this.previous = forecast.request;
  }

  private restart({ forecast, items, preambleTokens }: SizedRequest): void {
    const recorded = (this.recorded = new ReplayedHistory());
    this.fresh = items.map(this.number);
    for (const item of this.fresh) recorded.append(item);
    recorded.preambleTokens = Math.min(preambleTokens, forecast.request.usage.prompt);
    recorded.resize(forecast.request.usage.prompt - recorded.preambleTokens);
  }

  /** To a policy that does without this compaction, its summary is nothing new, but what it replaced unsent is. */
  private compact(sized: SizedRequest): void {
    const { forecast, items } = sized;
    const { counting } = profileFor(forecast.request);
    const afterCut = arrivalsAfterCut(forecast);
    const messages = afterCut ?? arrivalsOf(forecast);
    this.checkReply(messages);
    const arrivals = (
      afterCut ? items.slice(items.length - messages.length) : messages.map((message) => estimateMessage(message, 0, counting))
    ).map(this.number);
    const before = this.recorded;
    this.restart(sized);
    this.quotes?.compact(before.items, arrivals, this.recorded.items);
    for (const simulation of this.simulations) {
      const own = simulation.meetCompaction(before, false);
      if (own) for (const item of arrivals) own.append(item);
    }
    this.fresh = arrivals;
  }

  private extend(sized: SizedRequest, clears: boolean): void {
    const { recorded, quotes } = this;
    const { items, shared, unchanged } = sized;
    const added = items.slice(shared);
    const rewound = recorded.items.slice(shared);
    if (rewound.length === 0) this.checkReply(added.map(({ message }) => message));
    const uncleared = clears ? this.simulations.flatMap((simulation) => simulation.meetCompaction(recorded, true) ?? []) : [];
    const own = this.simulations.flatMap((simulation) => simulation.own ?? []);
    const following = own.filter((history) => !uncleared.includes(history));

    if (rewound[0]) for (const history of [recorded, ...own]) history.rewindTo(rewound[0].index);
    for (let position = unchanged; position < shared; position++) {
      const [before, item] = [recorded.items[position], items[position]];
      if (!before || !item || item.message === before.message) continue;
      const after = renumber(item, before.index);
      for (const history of [recorded, ...following]) history.replace(before, after);
      quotes?.update(after);
    }
    this.fresh = added.map(this.number);
    quotes?.extend(rewound, this.fresh);
    this.fitToPrompt(sized, following);
    for (const history of [recorded, ...own]) for (const item of this.fresh) history.append(item);
  }

  /** Where the older messages grew or shrank unseen, a history that holds less of them changes by less. */
  private fitToPrompt({ forecast, preambleTokens }: SizedRequest, own: readonly ReplayedHistory[]): void {
    const { recorded } = this;
    const { prompt } = forecast.request.usage;
    // Some relays report only the output.
    if (prompt === 0) return;
    const older = Math.max(0, prompt - tokensOf(this.fresh));
    const preamble = Math.min(older, Math.max(0, recorded.preambleTokens + preambleTokens - this.statedPreamble));
    const [before, preambleGrowth] = [recorded.messageTokens, preamble - recorded.preambleTokens];
    const drift = older - preamble - before;
    for (const history of [recorded, ...own]) {
      const share = history.messageTokens < before ? history.messageTokens / before : 1;
      history.preambleTokens = Math.max(0, history.preambleTokens + preambleGrowth);
      history.resize(history.messageTokens + drift * share);
    }
  }

  /** What arrives begins with the reply to the request before. */
  private checkReply(arrivals: readonly Message[]): void {
    if (!this.quotes) return;
    const end = arrivals.findIndex(({ role }) => role !== 'assistant');
    const reply = new QuotingReply(this.quotes, end < 0 ? arrivals : arrivals.slice(0, end), this.arrived);
    for (const simulation of this.simulations) simulation.checkReply(reply);
  }

  private readonly number = (item: SizedMessage): SizedMessage => renumber(item, this.arrived++);
}

function renumber({ message, sizes, extra }: SizedMessage, index: number): SizedMessage {
  return newSizedMessage(message, index, sizes, extra);
}
