import type { HistoryAnalysis } from '../../../../core/analysis/history-analysis';
import type { PricedRequest } from '../../../../core/run/cost/timeline';
import type { Explanation } from '../../../../core/run/misses/miss';
import { describeCostLimits } from '../../../../core/words/cost-limits';
import type { UnmeteredRequest } from '../../../../core/run/misses/words';
import { byMissCost, describeTimeline, groupByCause, missesOf, type MissGroup } from '../../../../core/words/session';
import { type Subagents, subagentsOf } from '../subagents';

/** The stretch to draw: `count` requests from the position `from`, or around the request `selected`, or else the last. */
export interface RequestsQuery {
  count: number;
  from?: number;
  selected?: number;
}

export interface CauseTotal extends Omit<MissGroup, 'calls'> {
  misses: number;
  /** The number of its costliest request, and what to do about that one. */
  costliest: number;
  advice: string;
}

export interface Requests {
  count: number;
  summary: string[];
  /** What the summary's figures assume or leave out. */
  limits: string[];
  subagents: Subagents;
  /** The file holds whole requests, with their tools and system prompt. */
  logged: boolean;
  causes: CauseTotal[];
  /** Requests with a miss, a small break, a compaction or a smaller prompt, in order. Of very many, the costliest. */
  notable: PricedRequest[];
  moreNotable: number;
  /** Calls without usage that changed an earlier prompt. `position` counts all calls without usage. */
  changed: (UnmeteredRequest & { position: number; change: Explanation })[];
  moreChanged: number;
  /** The stretch that the chart draws, and its position. */
  calls: PricedRequest[];
  from: number;
  selected?: PricedRequest;
}

const MOST_NOTABLE = 200;
const MOST_CHANGED = 20;

export function pageRequests(analysis: HistoryAnalysis, query: RequestsQuery, conversation?: number): Requests {
  const timeline = analysis.timeline(conversation);
  const { requests, unmetered = [] } = timeline;
  const notable = requests.filter(({ miss, smallBreak, compaction, shrankBy }) => miss ?? smallBreak ?? compaction ?? shrankBy);
  const changed = unmetered.flatMap(({ change, ...call }, position) => (change ? [{ ...call, change, position }] : []));
  const position = requests.findIndex(({ number }) => number === query.selected);
  const { count, from = position >= 0 && position < requests.length - count ? position - (count >> 1) : Infinity } = query;
  const start = Math.max(0, Math.min(from, requests.length - count));
  return {
    count: requests.length,
    summary: requests.length + unmetered.length > 0 ? describeTimeline(timeline) : [],
    limits: describeCostLimits(analysis, timeline),
    subagents: subagentsOf(analysis),
    logged: analysis.thread.head.setup.complete,
    causes: groupByCause(missesOf(timeline)).flatMap(({ calls: [first, ...others], ...group }) =>
      first ? [{ ...group, misses: others.length + 1, costliest: first.number, advice: first.miss.advice }] : [],
    ),
    notable: notable
      .toSorted(byMissCost)
      .slice(0, MOST_NOTABLE)
      .sort((a, b) => a.number - b.number),
    moreNotable: Math.max(0, notable.length - MOST_NOTABLE),
    changed: changed.slice(0, MOST_CHANGED),
    moreChanged: Math.max(0, changed.length - MOST_CHANGED),
    calls: requests.slice(start, start + count),
    from: start,
    selected: requests[position],
  };
}
