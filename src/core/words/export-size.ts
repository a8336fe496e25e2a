import { formatCount } from '../text/format';
import type { Measured } from '../tokens/measure';
import { describeSizes } from './verdict';

/** Why an export shows another size than the preview of its source. */
export function describeExportSize(exported: Measured, source: Measured, previewTokens: number): string {
  const { unlogged, method } = source;
  const reasons = [
    unlogged > 0 && `It lacks the ${formatCount(unlogged)} tokens of system prompt and tools that the log does not hold.`,
    exported.method !== method && `It holds no recorded usage, so its sizes are ${describeSizes(exported.method)}.`,
  ];
  const size = `It will show ${formatCount(exported.tokens)} tokens, not the preview's ${formatCount(previewTokens)}.`;
  return [size, ...reasons].filter(Boolean).join(' ');
}
