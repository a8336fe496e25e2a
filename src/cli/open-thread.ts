import { type HistoryAnalysis, openAnalysis } from '../core/analysis/history-analysis';
import { InputError } from '../core/base/common/errors';
import { whyNoRequests } from '../core/words/lacks';
import { findRunSecrets } from '../core/model/secrets/run-secrets';
import type { Secrets } from '../core/model/secrets/secrets';
import type { Invocation, Option, Outcome } from './command';
import { maskOutcome } from './masking';
import { withTranscript, listWarnings } from './open-transcript';
import { historyOptions, THREAD } from './options';
import { PRICES, userPrices } from './prices';

export const SESSION: Record<string, Option> = { ...THREAD, ...PRICES };

/** For a command that has nothing to say of a format without usage for each call. */
export function refuseWithoutRequests({ transcript, thread }: HistoryAnalysis): void {
  const why = thread.requests.length === 0 && whyNoRequests(transcript);
  if (why) throw new InputError(`t${why.slice(1)}`);
}

interface ThreadOutcome extends Omit<Outcome, 'warnings'>, Partial<Pick<Outcome, 'warnings'>> {
  /** The names that it takes from the transcript, or `excerpts` if it may cut into any text. */
  quotes?: string[] | 'excerpts';
  /** The result, where it needs more masking than any text gets. */
  maskResult?: (secrets: Secrets) => Outcome['result'];
}

/** For the commands that look at all of a thread's requests. With `masks`, secrets are masked unless they are asked for. */
export async function withThread(
  { operands: [path = '-'], options }: Invocation,
  work: (analysis: HistoryAnalysis) => ThreadOutcome,
  { masks = false } = {},
): Promise<Outcome> {
  const isMasked = masks && !options['show-secrets'];
  const chosen = { ...historyOptions(options), prices: await userPrices(options) };
  return withTranscript(
    path,
    async (transcript, file) => {
      const { quotes = [], warnings = [], maskResult, ...rest } = work(await openAnalysis(transcript, chosen));
      const outcome = { ...rest, warnings: [...listWarnings(transcript, chosen.thread), ...warnings] };
      if (!isMasked || quotes.length + transcript.warnings.length === 0) return outcome;
      const secrets = await findRunSecrets(await file.readRun(), quotes === 'excerpts' ? undefined : quotes);
      return maskOutcome({ ...outcome, result: maskResult?.(secrets) ?? outcome.result }, options, secrets);
    },
    { skipsHints: !isMasked },
  );
}
