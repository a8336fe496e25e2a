import { type HistoryAnalysis, openAnalysis } from '../core/analysis/history-analysis';
import type { Invocation, Option, Outcome } from './command';
import { withTranscript } from './open-transcript';
import { historyOptions, THREAD } from './options';
import { PRICES, userPrices } from './prices';

export const SESSION: Record<string, Option> = { ...THREAD, ...PRICES };

/** For the commands that look at all of a thread's requests. */
export async function withThread(
  { operands: [path = '-'], options }: Invocation,
  work: (analysis: HistoryAnalysis) => Omit<Outcome, 'warnings'> & Partial<Outcome>,
): Promise<Outcome> {
  const chosen = { ...historyOptions(options), prices: await userPrices(options) };
  return withTranscript(path, async (transcript) => {
    const outcome = work(await openAnalysis(transcript, chosen));
    return { ...outcome, warnings: [...transcript.warnings, ...(outcome.warnings ?? [])] };
  });
}
