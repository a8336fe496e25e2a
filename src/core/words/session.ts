// Plain sentences about a thread's requests.
import type { CostlyMessage } from '../cost/costliest';
import type { Reason } from '../misses/miss';
import type { RealCompaction } from '../misses/real-compaction';
import type { PricedRequest, Timeline } from '../cost/timeline';
import { sumBy } from '../common/numbers';
import { formatCount, formatDollars, formatPercent, oneLine, plural } from '../text/format';

export const REPLAY_CAVEAT = 'A replay prices the recorded turns. It cannot know how the agent would have acted.';

export type MissedCall = PricedRequest & Required<Pick<PricedRequest, 'miss'>> & { index: number };

export function missesOf({ requests }: Timeline): MissedCall[] {
  return requests.flatMap((call) => (call.miss ? [{ ...call, miss: call.miss, index: call.number }] : []));
}

export function formatPrice(dollars: number | null): string {
  return dollars === null ? 'no price' : formatDollars(dollars);
}

export function describeCause({ cause, basis }: Reason): string {
  return basis ? `${cause} (${basis})` : cause;
}

export function describeTimeline(timeline: Timeline): string[] {
  const { requests, hitRate, cost, inputCost, missCost } = timeline;
  if (hitRate === null) return ['The file records no model calls, so it shows no cache use.'];
  const misses = missesOf(timeline);
  const repaid = plural(
    sumBy(misses, ({ miss }) => miss.repaidTokens),
    'token',
  );
  return [
    `${plural(requests.length, 'request')} read ${formatPercent(hitRate)} of ${requests.length === 1 ? 'its' : 'their'} prompt tokens from the cache (measured).`,
    cost === null
      ? 'No cost is given, as a model has no known price.'
      : `At list prices that cost ${formatPrice(inputCost)}, or ${formatDollars(cost)} with the output.`,
    misses.length === 0
      ? 'There was no miss.'
      : `${plural(misses.length, 'miss', 'misses')} sent ${repaid} again${missCost === null ? '' : `, for ${formatDollars(missCost)} more than reading them`}.`,
  ];
}

export function describeCompaction({ kind, tokensFreed, cost, requestsLeft }: RealCompaction): string {
  const freed = `The ${kind} freed about ${plural(tokensFreed, 'token')}`;
  if (!cost) return `${freed}.`;
  const { breakEvenRequests } = cost;
  const extra = cost.nextRequest - cost.nextRequestWithoutPlan;
  const price = `${freed}, and made this request ${formatDollars(Math.abs(extra))} ${extra > 0 ? 'dearer' : 'cheaper'}`;
  const summaryCall = kind === 'summary' ? ' The call that wrote the summary is not counted.' : '';
  if (breakEvenRequests === null) return `${price}. It could never pay off.${summaryCall}`;
  if (breakEvenRequests === 1) return `${price}.${summaryCall}`;
  const outcome = breakEvenRequests <= requestsLeft ? 'It paid off after' : 'It would have paid off after';
  return `${price}. ${outcome} ${formatCount(breakEvenRequests)} requests, and the thread made ${formatCount(requestsLeft)}.${summaryCall}`;
}

export const COSTLIEST_COLUMNS = ['Line', 'Tokens', 'Times sent', 'Cost', 'Message'];

export function costliestRows(costliest: readonly CostlyMessage[]): string[][] {
  return costliest.map(({ line, tokens, timesSent, cost, role, tools, files }) => [
    String(line),
    formatCount(tokens),
    formatCount(timesSent),
    formatPrice(cost),
    [oneLine(`${role} ${tools.join(', ')}`, 60), ...files.slice(0, 2).map(shortPath)].join(' '),
  ]);
}

/** The end of a path says most. */
function shortPath(path: string): string {
  return path.length > 60 ? `…${oneLine(path.slice(-59), 60)}` : oneLine(path, 60);
}
