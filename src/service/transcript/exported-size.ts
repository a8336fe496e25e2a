// The size that an export will show when it is opened. It is read back, so the figure is the very one that the user will see.
import { type AnalysisOptions, openAnalysis } from '../../core/analysis/history-analysis';
import { readTranscript } from '../../core/formats/read';
import { memorySource, toBytes } from '../../core/source/bytes';
import { formatCount } from '../../core/text/format';
import { describeSizes } from '../../core/words/verdict';
import type { EvaluatedPlan } from './evaluated-plan';

const NOTABLE_SHARE = 0.01;

/** Nothing if it shows about the size of its preview. */
export async function describeExportedSize(
  { analysis, preview }: EvaluatedPlan,
  text: string,
  { tokenizer }: AnalysisOptions,
): Promise<string | undefined> {
  const { measured } = await openAnalysis(readTranscript(memorySource(toBytes(text))), { tokenizer });
  if (Math.abs(measured.tokens - preview.tokensAfter) <= preview.tokensAfter * NOTABLE_SHARE) return undefined;
  const { unlogged, method } = analysis.measured;
  const reasons = [
    unlogged > 0 && `It lacks the ${formatCount(unlogged)} tokens of system prompt and tools that the log does not hold.`,
    measured.method !== method && `It holds no recorded usage, so its sizes are ${describeSizes(measured.method)}.`,
  ];
  const size = `It will show ${formatCount(measured.tokens)} tokens, not the preview's ${formatCount(preview.tokensAfter)}.`;
  return [size, ...reasons].filter(Boolean).join(' ');
}
