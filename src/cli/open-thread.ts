import { loadPrices, type PriceList } from '../core/providers/prices';
import { threadOf } from '../core/transcript/select';
import type { Thread, Transcript } from '../core/transcript/transcript';
import type { Invocation, Option, Outcome } from './command';
import { withTranscript } from './open-transcript';
import { count, text, THREAD } from './options';
import { PRICES, userPrices } from './prices';

export const SESSION: Record<string, Option> = { ...THREAD, ...PRICES };

export interface Session {
  transcript: Transcript;
  thread: Thread;
  prices: PriceList;
  model: string | undefined;
}

/** For the commands that look at all of a thread's requests. */
export async function withThread(
  { operands: [path = '-'], options }: Invocation,
  work: (session: Session) => Omit<Outcome, 'warnings'> & Partial<Outcome>,
): Promise<Outcome> {
  const [index, model] = [count(options, 'thread'), text(options, 'model')];
  const prices = await loadPrices(await userPrices(options));
  return withTranscript(path, (transcript) => {
    const outcome = work({ transcript, thread: threadOf(transcript, index), prices, model });
    return { ...outcome, warnings: [...transcript.warnings, ...(outcome.warnings ?? [])] };
  });
}
