import type { Backtest } from '../../core/backtest/backtest';
import { finished } from '../../core/common/sliced';
import { type Clearing, contextManagementSetting, DEFAULT_CLEARING } from '../../core/backtest/clearing';
import { unpricedIn } from '../../core/cost/bill';
import { billWarnings } from '../../core/words/bill';
import { formatPrice, REPLAY_CAVEAT } from '../../core/words/session';
import { formatCount, formatDollars, formatPercent, plural } from '../../core/text/format';
import type { Command } from '../command';
import { SESSION, withThread } from '../open-thread';
import { count, list, type Options, required } from '../options';
import { lines, paragraphs, table } from '../terminal';

export const backtest: Command = {
  summary: 'Replay a session under other compaction policies.',
  operands: ['FILE'],
  options: {
    window: { value: 'N', help: 'the context window in tokens, such as 200k' },
    'clear-trigger': { value: 'N', help: `clear tool results above this prompt size (${formatCount(DEFAULT_CLEARING.trigger)})` },
    'clear-keep': { value: 'N', help: `the newest tool uses that a clearing keeps (${DEFAULT_CLEARING.keep})` },
    'clear-at-least': { value: 'N', help: 'skip a clearing that frees fewer tokens' },
    'clear-exclude': { value: 'TOOLS', help: 'tools whose results are never cleared, such as Read,Task' },
    'clear-inputs': { help: 'clear the arguments of the calls too' },
    ...SESSION,
  },
  run(invocation) {
    const window = required(count(invocation.options, 'window', 1), 'window');
    const clearing = clearingOptions(invocation.options);
    return withThread(invocation, (analysis) => {
      const { thread, prices, modelOverride: model } = analysis;
      const result = finished(analysis.backtest({ window, clearing }));
      const clearingSetting = contextManagementSetting(clearing);
      return {
        result: { ...result, clearingSetting },
        warnings: billWarnings(unpricedIn(prices, thread.requests, model)),
        text: () =>
          paragraphs([
            `${plural(thread.requests.length, 'request')} in a window of ${plural(window, 'token')}. Costs are estimates, for the prompts alone.`,
            policyTable(result),
            lines([
              result.recordedInputCost !== null &&
                `The recorded usage cost ${formatDollars(result.recordedInputCost)}; "recorded" replays it with predicted reads.`,
              REPLAY_CAVEAT,
              `clear-tool-uses is ${JSON.stringify(clearingSetting)}`,
            ]),
          ]),
      };
    });
  },
};

function clearingOptions(options: Options): Clearing {
  return {
    trigger: count(options, 'clear-trigger') ?? DEFAULT_CLEARING.trigger,
    keep: count(options, 'clear-keep') ?? DEFAULT_CLEARING.keep,
    clearAtLeast: count(options, 'clear-at-least') ?? DEFAULT_CLEARING.clearAtLeast,
    excludeTools: list(options, 'clear-exclude'),
    clearToolInputs: options['clear-inputs'] === true,
  };
}

function policyTable({ policies }: Backtest): string {
  const rows = policies.map(({ name, cost, compactions, hitRate, peakTokens, overflowsAt }) => [
    name,
    formatPrice(cost),
    formatCount(compactions),
    formatPercent(hitRate),
    formatCount(peakTokens),
    overflowsAt === null ? '' : `overflows the window at request ${overflowsAt}`,
  ]);
  return table([['Policy', 'Cost', 'Compactions', 'Hit rate', 'Peak tokens'], ...rows], [1, 2, 3, 4]);
}
