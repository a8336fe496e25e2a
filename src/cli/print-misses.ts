import { describeCause, describeCompaction, formatPrice, type MissedCall } from '../core/words/session';
import { plural } from '../core/text/format';
import { lines } from './terminal';

export function printMiss({ index, line, miss, compaction }: MissedCall): string {
  return lines([
    `Request ${index}, line ${line}: ${describeCause(miss)} · ${plural(miss.lostTokens, 'token')} lost · ${formatPrice(miss.cost)}`,
    `  ${miss.detail}`,
    miss.quote && `    before: ${miss.quote.before}`,
    miss.quote && `    after:  ${miss.quote.after}`,
    ...miss.others.map((other) => `  Also ${describeCause(other)}: ${other.detail}`),
    compaction && `  ${describeCompaction(compaction)}`,
  ]);
}
