import type { CostlyMessage } from '../../core/cost/costliest';
import type { PricedRequest } from '../../core/cost/timeline';
import { COSTLIEST_COLUMNS, costliestRows, describeTimeline, formatPrice, missesOf } from '../../core/words/session';
import { billWarnings } from '../../core/words/bill';
import { formatCount } from '../../core/text/format';
import type { Command } from '../command';
import { SESSION, withThread } from '../open-thread';
import { printMiss } from '../print-misses';
import { lines, paragraphs, table } from '../terminal';

export const cache: Command = {
  summary: "List each request's cache use, and explain the misses.",
  operands: ['FILE'],
  options: SESSION,
  run: (invocation) =>
    withThread(invocation, (analysis) => {
      const timeline = analysis.timeline();
      const costliest = analysis.costliest();
      return {
        result: { ...timeline, dearest: costliest },
        warnings: billWarnings(timeline.unpriced),
        // A terminal shows the end of a long output, so what matters most comes last.
        text: () =>
          paragraphs([
            requestTable(timeline.requests),
            costliestTable(costliest),
            ...missesOf(timeline).map(printMiss),
            lines(describeTimeline(timeline)),
          ]),
      };
    }),
};

function requestTable(requests: PricedRequest[]): string {
  if (requests.length === 0) return '';
  const rows = requests.map((call) => [
    String(call.number),
    String(call.line),
    ...[call.prompt, call.cacheRead, call.cacheWrite, call.input, call.predictedCacheRead].map(formatCount),
    formatPrice(call.cost),
    call.miss ? `miss: ${call.miss.cause}` : (call.note ?? ''),
  ]);
  const head = ['Request', 'Line', 'Prompt', 'Read', 'Written', 'Uncached', 'Predicted read', 'Cost'];
  return table([head, ...rows], [...head.keys()]);
}

function costliestTable(costliest: CostlyMessage[]): string {
  if (costliest.length === 0) return '';
  return `The costliest messages over the whole thread (estimated):\n${table([COSTLIEST_COLUMNS, ...costliestRows(costliest)], [0, 1, 2, 3])}`;
}
