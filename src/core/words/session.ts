// Plain sentences about a thread's requests.
import type { CostlyMessage } from '../run/cost/costliest';
import type { Warning } from '../base/common/errors';
import type { Cause } from '../run/misses/cause';
import type { Reason } from '../run/misses/miss';
import type { RealCompaction } from '../run/cost/real-compaction';
import type { PricedRequest, Timeline } from '../run/cost/timeline';
import { sumBy } from '../base/common/numbers';
import { formatCount, formatDollars, formatPercent, oneLine, plural } from '../base/text/format';
import { causeLabel } from '../run/misses/cause-words';
import type { UnmeteredRequest } from '../run/misses/words';
import { shortPath } from '../base/text/paths';
import { describeUnloggedOutput } from '../run/cost/bill-words';

export const REPLAY_CAVEAT = 'A replay prices the recorded turns. It cannot know how the agent would have acted.';

export type MissedCall = PricedRequest & Required<Pick<PricedRequest, 'miss'>>;

export interface MissGroup {
  cause: Cause;
  /** The costliest first. */
  calls: MissedCall[];
  repaidTokens: number;
  cost: number | null;
}

export function missesOf({ requests }: Timeline): MissedCall[] {
  return requests.filter((call): call is MissedCall => call.miss !== undefined);
}

type Loss = Pick<MissGroup, 'cost' | 'repaidTokens'>;
const NO_LOSS: Loss = { cost: 0, repaidTokens: 0 };
const byCost = (a: Loss, b: Loss): number => (b.cost ?? 0) - (a.cost ?? 0) || b.repaidTokens - a.repaidTokens;

/** The costliest first. */
export function groupByCause(misses: readonly MissedCall[]): MissGroup[] {
  const groups = [...new Set(misses.map(({ miss }) => miss.cause))].map((cause): MissGroup => {
    const calls = misses.filter(({ miss }) => miss.cause === cause).sort(byMissCost);
    const cost = calls.some(({ miss }) => miss.cost === null) ? null : sumBy(calls, ({ miss }) => miss.cost ?? 0);
    return { cause, calls, repaidTokens: sumBy(calls, ({ miss }) => miss.repaidTokens), cost };
  });
  return groups.sort(byCost);
}

/** The costliest first. Without prices, the tokens decide. */
export function byMissCost({ miss: a }: PricedRequest, { miss: b }: PricedRequest): number {
  return byCost(a ?? NO_LOSS, b ?? NO_LOSS);
}

export function formatPrice(dollars: number | null): string {
  return dollars === null ? 'no price' : formatDollars(dollars);
}

export function describeCause({ cause, basis }: Reason): string {
  return basis ? `${causeLabel(cause)} (${basis})` : causeLabel(cause);
}

/** What a miss cost, as a part of a sentence. */
export function describeExtra(repaidTokens: number, cost: number | null): string {
  return `${plural(repaidTokens, 'token')} paid again${cost === null ? '' : `, ${formatDollars(cost)} extra`}`;
}

export function describeLoss({ lostTokens, repaidTokens, cost }: MissedCall['miss']): string {
  const price = cost === null ? '' : `, for ${formatDollars(cost)} more than reading them`;
  const gone =
    lostTokens > repaidTokens ? ` Another ${formatCount(lostTokens - repaidTokens)} were no longer in the prompt.` : '';
  return `${plural(repaidTokens, 'token')} from the earlier request had to be paid for again${price}.${gone}`;
}

export function describeUsage({
  prompt,
  cacheRead,
  cacheWrite,
  input,
  output,
  unloggedOutput,
  predictedCacheRead,
  note,
}: PricedRequest): string {
  const share = formatPercent(cacheRead / Math.max(1, input + cacheRead + cacheWrite));
  const split = `${formatCount(cacheRead)} read from the cache (${share}), ${formatCount(cacheWrite)} written to it, ${formatCount(input)} uncached`;
  const written = unloggedOutput
    ? `at least ${formatCount(output)} of output (the log lacks the final count; an estimated ${formatCount(unloggedOutput.tokens)} more were written)`
    : `${formatCount(output)} of output`;
  const expected = note
    ? "The prompt is under the model's minimum, so nothing was cached."
    : `The provider's cache rules predict a read of ${plural(predictedCacheRead, 'token')}.`;
  return `${plural(prompt, 'prompt token')} (measured): ${split}; ${written}. ${expected}`;
}

export function describeShrink(tokens: number): string {
  return `The prompt is ${plural(tokens, 'token')} smaller than the one before, and the log does not say what was removed. From here on, the history may hold text that was no longer sent.`;
}

export function describeTimeline(timeline: Timeline): string[] {
  const { requests, hitRate, cost, inputCost, missCost, unmetered = [] } = timeline;
  const compared = describeUnmetered(unmetered);
  if (hitRate === null) return compared.length > 0 ? compared : ['The file records no model calls, so it shows no cache use.'];
  const misses = missesOf(timeline);
  const [costliest, second] = groupByCause(misses);
  const conversations = new Set(requests.map(({ conversation }) => conversation)).size;
  const subject = `${plural(requests.length, 'request')}${conversations > 1 ? ` in ${plural(conversations, 'conversation')}` : ''}`;
  const smallBreaks = requests.filter(({ smallBreak }) => smallBreak).length;
  const repaid = sumBy(misses, ({ miss }) => miss.repaidTokens);
  const [tokens = 0, dollars = 0] = (['tokens', 'cost'] as const).map((key) =>
    sumBy(requests, (call) => call.unloggedOutput?.[key] ?? 0),
  );
  const lowerBound = tokens > 0 ? ` ${describeUnloggedOutput(tokens, dollars)}` : '';
  return [
    `${subject} read ${formatPercent(hitRate)} of ${requests.length === 1 ? 'its' : 'their'} prompt tokens from the cache (measured).`,
    cost === null
      ? 'No cost is given, as a model has no known price.'
      : `At list prices that cost ${formatDollars(cost)}${formatPrice(inputCost) === formatPrice(cost) ? '' : `, of which ${formatPrice(inputCost)} for the prompts`}.${lowerBound}`,
    costliest
      ? `${plural(misses.length, 'miss', 'misses')}: ${describeExtra(repaid, missCost)}. ${second ? 'The costliest cause' : 'The cause'}: ${causeLabel(costliest.cause)}.`
      : 'There was no miss.',
    ...(smallBreaks > 0 ? [`${plural(smallBreaks, 'request')} broke the cache by too little to count as a miss.`] : []),
    ...compared,
  ];
}

function describeUnmetered(all: readonly UnmeteredRequest[]): string[] {
  const calls = all.filter(({ reason }) => reason !== 'failed');
  if (calls.length === 0) return [];
  const changed = calls.filter(({ change }) => change).length;
  const outcome =
    changed > 0
      ? `${plural(changed, 'changes', 'change')} what an earlier call had sent`
      : 'none changes what an earlier call had sent';
  return [`${plural(calls.length, 'call has', 'calls have')} no usage, so only the prompts could be compared: ${outcome}.`];
}

/** For the faults that lose nothing cached, and so would be easy to overlook. */
export function cacheWarnings(timeline: Timeline): Warning[] {
  const faulty = missesOf(timeline).filter(({ miss }) => miss.cause === 'not-cached' || miss.cause === 'marker-misplaced');
  return groupByCause(faulty).map(({ cause, calls, repaidTokens, cost }) => ({
    code: cause,
    message: `${causeLabel(cause).toLowerCase()} (${plural(calls.length, 'request')}, ${describeExtra(repaidTokens, cost)}). ${calls[0]?.miss.advice ?? ''}`,
  }));
}

export function describeCompaction({ kind, tokensFreed, cost, requestsLeft }: RealCompaction): string {
  const freed = `The ${kind} freed about ${plural(tokensFreed, 'token')}`;
  if (!cost) return `${freed}.`;
  const { breakEvenRequests } = cost;
  const extra = cost.nextRequest - cost.nextRequestWithoutPlan;
  const price = `${freed}, and made this request ${formatDollars(Math.abs(extra))} ${extra > 0 ? 'costlier' : 'cheaper'}`;
  const summaryCall = kind === 'summary' ? ' The call that wrote the summary is not counted.' : '';
  if (breakEvenRequests === null) return `${price}. It could never pay off.${summaryCall}`;
  if (breakEvenRequests === 1) return `${price}.${summaryCall}`;
  const outcome = breakEvenRequests <= requestsLeft ? 'It paid off after' : 'It would have paid off after';
  return `${price}. ${outcome} ${formatCount(breakEvenRequests)} requests, and the log has ${formatCount(requestsLeft)} from here on.${summaryCall}`;
}

export const COSTLIEST_COLUMNS = ['Line', 'Tokens', 'Times sent', 'Cost', 'Message'];

export function costliestRows(costliest: readonly CostlyMessage[], withFiles = true): string[][] {
  return costliest.map(({ line, tokens, timesSent, cost, role, tools, files }) => [
    String(line),
    formatCount(tokens),
    formatCount(timesSent),
    formatPrice(cost),
    [
      oneLine(`${role} ${tools.join(', ')}`, 60),
      ...files.slice(0, withFiles ? 2 : 0).map((file) => oneLine(shortPath(file, 2, '…'), 80)),
    ].join(' '),
  ]);
}
