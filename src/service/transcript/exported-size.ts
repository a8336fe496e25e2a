// The size that an export will show when it is opened. It is read back, so the figure is the very one that the user will see.
import { type AnalysisOptions, openAnalysis } from '../../core/analysis/history-analysis';
import { readTranscript } from '../../core/formats/read';
import { memorySource, toBytes } from '../../core/source/bytes';
import { describeExportSize } from '../../core/words/export-size';
import type { EvaluatedPlan } from './evaluated-plan';

const NOTABLE_SHARE = 0.01;

/** Nothing if it shows about the size of its preview. */
export async function exportSizeNote(
  { analysis, preview }: EvaluatedPlan,
  text: string,
  { tokenizer }: AnalysisOptions,
): Promise<string | undefined> {
  const { measured } = await openAnalysis(readTranscript(memorySource(toBytes(text))), { tokenizer });
  if (Math.abs(measured.tokens - preview.tokensAfter) <= preview.tokensAfter * NOTABLE_SHARE) return undefined;
  return describeExportSize(measured, analysis.measured, preview.tokensAfter);
}
