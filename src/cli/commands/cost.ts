import { InputError } from '../../core/base/common/errors';
import { parseMoment } from '../../core/spending/period';
import { describeSpending } from '../../core/spending/words';
import { survey } from '../../io/spending/survey';
import type { Command } from '../command';
import { thisMachine, withLogReader } from '../log-reader';
import { choice, type Options, text } from '../options';
import { PRICES, userPrices } from '../prices';
import { printSavings, printSplit, SPLITS } from '../print-spending';
import { lines, paragraphs } from '../terminal';

const FIRST_ROWS = 5;

export const cost: Command = {
  summary: "Say where the money went, in files and folders or else in all local agents' sessions.",
  operands: ['[PATH...]'],
  options: {
    since: { value: 'WHEN', help: 'only calls from then on: 12h, 7d, 2w, 2026-12-01 or 2026-12-01T09:30' },
    until: { value: 'WHEN', help: 'only calls up to then; a day counts whole' },
    by: { value: 'WHAT', help: `print one whole table: ${SPLITS.join(', ')}` },
    savings: { help: 'replay the costliest sessions, and rank the changes that would have saved most' },
    ...PRICES,
  },
  async run({ operands, options }) {
    const scope = { since: moment(options, 'since', 'start'), until: moment(options, 'until', 'end') };
    if ((scope.since ?? -Infinity) >= (scope.until ?? Infinity)) throw new InputError('--since must come before --until');
    const by = choice(options, 'by', SPLITS);
    const prices = (await userPrices(options)) ?? {};
    return withLogReader(prices, async (reader) => {
      const found = await survey(reader, { paths: operands, usual: { machine: thisMachine() } }, scope);
      const savings = options.savings ? await (await import('../../io/spending/savings')).findSavings(reader, found) : undefined;
      const { report, warnings, unread } = found;
      const tables = (): string[] =>
        by
          ? [printSplit(report, by)]
          : (['part', 'session', 'day', 'project', 'model'] as const).map((split) => printSplit(report, split, FIRST_ROWS));
      const more =
        report.requests === 0
          ? whereLooked(operands, scope.since !== undefined || scope.until !== undefined)
          : report.pricedCost > 0 && !by && 'For a whole table add --by; for the changes that would have saved most, --savings.';
      return {
        result: { ...report, unread, savings },
        warnings,
        text: () => paragraphs([lines(describeSpending(report)), ...tables(), savings ? printSavings(savings, report) : more]),
      };
    });
  },
};

function whereLooked(paths: readonly string[], hasPeriod: boolean): string {
  return lines([
    hasPeriod && 'Only the period of --since and --until was counted.',
    paths.length === 0 &&
      'Only the folders where coding agents keep their sessions were searched. Name any other file or folder after cost.',
  ]);
}

function moment(options: Options, flag: string, edge: 'start' | 'end'): number | undefined {
  const value = text(options, flag);
  const time = value === undefined ? undefined : parseMoment(value, Date.now(), edge);
  if (value !== undefined && time === undefined)
    throw new InputError(`--${flag} must be a time ago such as 7d, or a day such as 2026-12-01, but is "${value}"`);
  return time;
}
