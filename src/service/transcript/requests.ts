import type { HistoryAnalysis } from '../../core/analysis/history-analysis';
import type { PricedRequest } from '../../core/cost/timeline';
import { describeUnpriced } from '../../core/words/bill';
import { describeTimeline } from '../../core/words/session';
import { type Subagents, subagentsOf } from './subagents';

export interface NumberedCall extends PricedRequest {
  /** How much smaller its prompt is than the one before, where no compaction explains that. */
  shrankBy?: number;
}

/** The stretch to draw: `count` requests from the position `from`, or around the request `selected`, or else the last. */
export interface RequestsQuery {
  count: number;
  from?: number;
  selected?: number;
}

export interface Requests {
  count: number;
  summary: string[];
  subagents: Subagents;
  /** The file holds whole requests, with their tools and system prompt. */
  logged: boolean;
  /** Requests with a miss, a compaction or a smaller prompt, in order. Of very many, those that lost most. */
  notable: NumberedCall[];
  moreNotable: number;
  /** The stretch that the chart draws. */
  calls: NumberedCall[];
  from: number;
  selected?: NumberedCall;
}

const MOST_NOTABLE = 200;
const NOTABLE_SHRINK = 0.1;

export function requestsOf(analysis: HistoryAnalysis, query: RequestsQuery, conversation?: number): Requests {
  const [{ thread }, timeline] = [analysis, analysis.timeline(conversation)];
  const { requests } = timeline;
  const numbered = (call: PricedRequest): NumberedCall => {
    const lost = (thread.requests[call.previous ?? -1]?.usage.prompt ?? 0) - call.prompt;
    return { ...call, shrankBy: !call.compaction && lost > call.prompt * NOTABLE_SHRINK ? lost : undefined };
  };
  const notable = requests.map(numbered).filter(({ miss, compaction, shrankBy }) => miss ?? compaction ?? shrankBy);
  const lost = ({ miss }: PricedRequest): number => miss?.lostTokens ?? 0;
  const position = requests.findIndex(({ number }) => number === query.selected);
  const { count, from = position >= 0 && position < requests.length - count ? position - (count >> 1) : Infinity } = query;
  const start = Math.max(0, Math.min(from, requests.length - count));
  const selected = requests[position];
  return {
    count: requests.length,
    summary: [...describeTimeline(timeline), ...describeUnpriced(timeline.unpriced)],
    subagents: subagentsOf(analysis),
    logged: thread.head.setup.complete,
    notable: notable
      .toSorted((a, b) => lost(b) - lost(a))
      .slice(0, MOST_NOTABLE)
      .sort((a, b) => a.number - b.number),
    moreNotable: Math.max(0, notable.length - MOST_NOTABLE),
    calls: requests.slice(start, start + count).map(numbered),
    from: start,
    selected: selected && numbered(selected),
  };
}
