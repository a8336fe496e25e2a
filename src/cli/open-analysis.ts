import type { PreviewOptions } from '../core/plan/steps/preview';
import { openAnalysis, type HistoryAnalysis } from '../core/analysis/history-analysis';
import type { Invocation, Option, Outcome } from './command';
import { masked, SHOW_SECRETS } from './masking';
import { type OpenFile, withTranscript, listWarnings } from './open-transcript';
import { HISTORY, historyOptions } from './options';
import { PRICES, userPrices } from './prices';

export const PREVIEW: Record<string, Option> = {
  ...HISTORY,
  cold: { help: 'assume that the cache has expired' },
  'keep-thinking': { help: 'keep signed thinking blocks after an edit, although the API may then refuse them' },
  ...PRICES,
  ...SHOW_SECRETS,
};

/** For the commands that work on one history. The warnings hold no secret. */
export async function withAnalysis(
  { operands: [path = '-'], options }: Invocation,
  work: (analysis: HistoryAnalysis, options: PreviewOptions, file: OpenFile) => Outcome | Promise<Outcome>,
): Promise<Outcome> {
  const chosen = { ...historyOptions(options), prices: await userPrices(options) };
  const how = { cold: options.cold === true || undefined, keepThinking: options['keep-thinking'] === true, hindsight: true };
  return withTranscript(path, async (transcript, file) => {
    const outcome = await work(await openAnalysis(transcript, chosen), how, file);
    const warnings = [...listWarnings(transcript, chosen.thread), ...outcome.warnings];
    return { ...outcome, warnings: transcript.warnings.length > 0 ? await masked(warnings, options, file, []) : warnings };
  });
}
