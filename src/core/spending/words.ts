// Where the money went, in sentences and names for the overview page and the command line.
import { CAUSES } from '../run/misses/cause';
import { causeLabel } from '../run/misses/cause-words';
import type { Warning } from '../base/common/errors';
import { sumBy } from '../base/common/numbers';
import type { ClientTotal, CostPart, CostPartKind, SpendingReport, Totals } from './report';
import type { Gap } from './summary';
import { formatDollars, formatPercent, listSome, oneLine, plural } from '../base/text/format';
import { INJECTION_NAMES } from '../model/transcript/injected';
import type { Injection } from '../model/transcript/message';
import { describeUnloggedOutput } from '../run/cost/bill-words';

const PARTS: Record<CostPartKind, string> = {
  preamble: 'System prompt and tool definitions',
  tool: 'Calls and results of an unnamed tool',
  user: 'What the user typed',
  client: 'Text that the client added',
  summary: 'Summaries of earlier history',
  missing: INJECTION_NAMES.missing,
  assistant: 'Earlier replies, sent again',
  thinking: 'Earlier thinking, sent again',
  image: 'Images',
  unlogged: 'Prompt tokens that the log does not show',
  output: 'Output',
  fees: "Fees for the provider's own tools",
  miss: 'Cache misses',
  file: 'File',
};

const GAPS: Record<Gap, string> = {
  damaged: 'lines that could not be read, so calls may be missing',
  'no-usage': 'calls with no recorded usage, which are not counted',
  'no-input': 'calls of which only the output is recorded, so their input is not counted',
  'cache-unsplit': 'cache reads and writes as one figure, so those calls cannot be priced',
  'partly-priced': 'calls that used something with no known price, which is left out of their cost',
};

export const PARTS_BASIS =
  'Output and fees are as logged. The rest is estimated: a message is charged for every request that sent it, and a miss for what it cost beyond reading the same tokens.';

export function describePart({ kind, name }: Pick<CostPart, 'kind' | 'name'>): string {
  if (name === undefined) return PARTS[kind];
  if (kind === 'miss') return `Cache misses (${causeLabel(CAUSES.find((cause) => cause === name) ?? 'unknown').toLowerCase()})`;
  if (kind === 'client') return `Added by the client: ${INJECTION_NAMES[name as Injection].toLowerCase()}`;
  return kind === 'tool' ? `Tool ${oneLine(name, 60)}: calls and results` : name;
}

/** Never a bare sum that leaves out unpriced calls or unlogged output. */
export function describeCost({ requests, pricedCost, unpricedRequests, outputOnlyRequests, unloggedOutput }: Totals): string {
  if (unpricedRequests === 0 && !outputOnlyRequests && !unloggedOutput) return formatDollars(pricedCost);
  return unpricedRequests === requests ? 'no price' : `over ${formatDollars(pricedCost)}`;
}

export function describeShare(cost: number, { pricedCost }: Totals): string {
  // Two sums of the same costs, in another order, differ in their last digits.
  return pricedCost > 0 ? formatPercent(Number((cost / pricedCost).toFixed(9))) : '';
}

/** The answer first, then what makes it up. */
export function describeSpending(report: SpendingReport): string[] {
  const { sessions, requests, pricedCost, unpricedRequests, byRate, byPart, unloggedOutput: unlogged } = report;
  if (requests === 0) return ['No model call with recorded usage was found.'];
  const calls = `${plural(requests, 'request')} in ${plural(sessions, 'session')}`;
  if (unpricedRequests === requests) return [`${calls}, with no known price.`];
  const share = (cost: number): string => describeShare(cost, report);
  const misses = sumBy(byPart, ({ kind, cost }) => (kind === 'miss' ? cost : 0));
  const rates = [
    [byRate.cacheRead, 'reading the cache'],
    [byRate.cacheWrite, 'writing to it'],
    [byRate.input, 'uncached input'],
    [byRate.output, 'output'],
    [byRate.fees, 'fees'],
  ] as const;
  const split = rates.filter(([cost]) => cost >= pricedCost / 200).map(([cost, what]) => `${what} ${share(cost)}`);
  const largest = byPart.slice(0, 3).map((part) => `${describePart(part)} ${share(part.cost)}`);
  return [
    `${calls} cost ${describeCost(report)} at list prices.`,
    `${unlogged ? `${describeUnloggedOutput(unlogged.tokens, unlogged.cost)} ` : ''}As billed: ${split.join(', ')}.${misses > 0 ? ` Cache misses made about ${share(misses)} of the cost.` : ''}`,
    ...(largest.length > 0 ? [`The largest parts (estimated): ${largest.join('; ')}.`] : []),
    ...describeClientTotals(report),
  ];
}

export function describeClientTotals({ bySession, unshownCost, sessions }: SpendingReport): string[] {
  const totals = bySession.flatMap(({ clientTotal }) => clientTotal ?? []);
  const sum = { stated: sumBy(totals, ({ stated }) => stated), counted: sumBy(totals, ({ counted }) => counted) };
  return [
    unshownCost > 0 &&
      `${formatDollars(unshownCost)} of the cost is known only from the client's totals: subagents, side calls, or the earlier runs of a resumed session.`,
    totals.length > 0 && describeClientTotal(sum, sessions > 1 ? ` for ${plural(totals.length, 'session')}` : ''),
  ].filter((sentence) => sentence !== false);
}

/** What the totals leave out. `unread` says of each file that could not be read why not. */
export function spendingWarnings({ byModel, gaps, undatedRequests }: SpendingReport, unread: readonly string[]): Warning[] {
  const unpriced = byModel.filter(({ unpricedRequests }) => unpricedRequests > 0);
  const why = gaps.some(({ gap }) => gap === 'cache-unsplit') ? 'whose cost is unknown' : 'for which no price is known';
  const warnings = [
    ...unpriced.map(({ name, unpricedRequests }) => ({
      code: 'no-price',
      message: `the cost leaves out ${plural(unpricedRequests, 'request')} to ${oneLine(name, 100)}, ${why}`,
    })),
    ...gaps.map(({ gap, files }) => ({
      code: gap,
      message: `${plural(files.length, 'file has', 'files have')} ${GAPS[gap]}: ${listSome(files, 3)}`,
    })),
  ];
  if (unread.length > 0)
    warnings.push({
      code: 'unread-file',
      message: `${plural(unread.length, 'file was', 'files were')} not counted. ${listSome(unread, 5)}`,
    });
  if (undatedRequests > 0)
    warnings.push({
      code: 'no-time',
      message: `${plural(undatedRequests, 'request has', 'requests have')} no time, so the time of the file's last change stands in`,
    });
  return warnings;
}

/** `scope` follows "total". Figures within a hundredth of each other agree. */
function describeClientTotal({ stated, counted }: ClientTotal, scope = ''): string {
  const own = `The client's own total${scope} is ${formatDollars(stated)}`;
  const difference = formatDollars(Math.abs(stated - counted));
  if (Math.abs(stated - counted) <= stated / 100) return `${own}, which agrees.`;
  return stated > counted
    ? `${own}, which is ${difference} more than is counted here. It also makes calls that it does not log, as for a compaction, and has its own prices.`
    : `${own}, which is ${difference} less than is counted here. It has its own prices, and may have begun to count later.`;
}
