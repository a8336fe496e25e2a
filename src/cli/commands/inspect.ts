import { type Overview, overviewOf } from '../../core/analysis/overview';
import { describeTotal } from '../../core/words/verdict';
import { formatCount, oneLine, plural } from '../../core/text/format';
import type { Command } from '../command';
import { withTranscript } from '../open-transcript';
import { HISTORY, historyOptions } from '../options';
import { paragraphs, table } from '../terminal';

const LISTED_THREADS = 20;

export const inspect: Command = {
  summary: "Show a transcript's format, size and recorded usage.",
  operands: ['FILE'],
  options: HISTORY,
  run({ operands: [path = '-'], options }) {
    const selected = historyOptions(options);
    return withTranscript(path, async (transcript) => {
      const overview = await overviewOf(transcript, selected);
      const text = (): string => paragraphs([facts(overview, transcript.formatLabel), threadList(overview)]);
      return { result: overview, text, warnings: transcript.warnings };
    });
  },
};

function facts(overview: Overview, format: string): string {
  const { model, messages, tokens, preambleTokens, toolCalls, requests, usage } = overview;
  const billed = [
    `${formatCount(usage.cacheRead)} read from cache`,
    `${formatCount(usage.cacheWrite)} written`,
    `${formatCount(usage.input)} uncached`,
    `${formatCount(usage.output)} output`,
  ];
  return table([
    ['Format', format],
    ['Model', oneLine(model ?? 'not recorded', 100)],
    [
      'History',
      `${plural(messages, 'message')}, ${plural(tokens, 'token')} (${describeTotal({ ...overview, method: overview.sizes })})`,
    ],
    [
      'Preamble',
      `${formatCount(preambleTokens)} of those tokens${overview.sizes === 'usage' || overview.sizes === 'estimate' ? ' (estimated)' : ''}`,
    ],
    ['Whole file', `${plural(requests, 'request')}, ${plural(toolCalls, 'tool call')}`],
    ['Usage', requests === 0 ? 'not recorded' : `${billed.join(', ')} (measured)`],
  ]);
}

function threadList({ threads }: Overview): string {
  if (threads.length < 2) return '';
  const rows = threads
    .slice(0, LISTED_THREADS)
    .map(({ label, requests }, index) => [String(index), formatCount(requests), label]);
  const more =
    threads.length > LISTED_THREADS ? `\nand ${formatCount(threads.length - LISTED_THREADS)} more; --json lists all` : '';
  return table([['Thread', 'Requests', ''], ...rows], [0, 1]) + more;
}
