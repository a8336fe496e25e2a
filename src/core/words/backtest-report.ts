// A backtest as a section of the Markdown report, with the settings that it ran under.
import type { Backtest } from '../backtest/result';
import { formatCount, plural } from '../text/format';
import { describeBacktest, REREAD_MEANING } from './backtest';
import { describeFidelity } from './fidelity';
import { bullets, markdownTable } from './inert';
import { formatPrice, REPLAY_CAVEAT } from './session';

export function backtestSection(backtest: Backtest, model: string | undefined): string[] {
  const rows = backtest.policies.map(({ label, total, strandedCalls, rereadCost, overflowsAt, description }) => [
    label,
    formatPrice(total),
    formatCount(strandedCalls),
    formatPrice(rereadCost),
    overflowsAt === null ? 'yes' : `overflows at request ${overflowsAt}`,
    description,
  ]);
  return [
    '## Backtest (estimated)',
    bullets([...describeBacktest(backtest), `The context window is ${plural(backtest.window, 'token')}.`]),
    markdownTable(['Policy', 'Total', 'Stranded calls', 'Re-reads', 'Fits the window', 'What it does'], rows, [1, 2, 3]),
    bullets([REREAD_MEANING, REPLAY_CAVEAT, describeFidelity(backtest, model)?.text]),
  ];
}
