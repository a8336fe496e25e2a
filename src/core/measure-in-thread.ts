import type { ByteSource } from './bytes';
import { forecastsOf } from './cache/forecast';
import { profileOf } from './providers/profile';
import rules from './providers/rules.json';
import { estimate, measure, type Measured, type MeasureOptions } from './tokens/measure';
import { historyOf } from './transcript/history';
import type { Prompt, Thread } from './transcript/transcript';

/**
 * Only usage shows a session's unlogged preamble. A history that no request has sent yet, as after a compaction or a
 * rewind to the start, still has one, so it takes that of the thread's latest request.
 */
export async function measureInThread(
  source: ByteSource,
  thread: Thread,
  prompt: Prompt,
  options?: MeasureOptions,
): Promise<Measured> {
  const measured = await measure(source, prompt, options);
  if (measured.method !== 'estimate' || prompt.setup.complete) return measured;
  const unlogged = latestUnlogged(source, thread);
  return { ...measured, unlogged, preambleTokens: measured.preambleTokens + unlogged, tokens: measured.tokens + unlogged };
}

function latestUnlogged(source: ByteSource, thread: Thread): number {
  const latest = forecastsOf(thread).at(-1);
  if (!latest) return 0;
  const { request, after } = latest;
  const { unlogged } = estimate(source, historyOf(request), profileOf(request.model, request.setup.dialect).counting);
  // A larger remainder includes history from another file, which is gone now. The system entry is the part that is known to stay.
  return unlogged <= rules.sessionLogs.largestPreamble ? unlogged : after.system.tokens;
}
