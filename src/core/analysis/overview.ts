import { measureInThread } from './measure-in-thread';
import { promptOf, type Selection, threadOf } from '../transcript/select';
import type { MeasureOptions, Method } from '../tokens/measure';
import type { Transcript } from '../transcript/transcript';
import { totalUsage, type UsageTotals } from '../transcript/usage';

export interface Overview {
  format: string;
  model: string | null;
  /** Of the selected history. `tokens` includes the preamble. */
  messages: number;
  tokens: number;
  preambleTokens: number;
  /** How much of `tokens` is the provider's own figure. */
  measuredTokens: number;
  sizes: Method;
  /** Of the whole file. */
  toolCalls: number;
  requests: number;
  usage: UsageTotals;
  threads: { label: string; requests: number }[];
}

export async function overviewOf(transcript: Transcript, options: MeasureOptions & Selection = {}): Promise<Overview> {
  const thread = threadOf(transcript, options.thread);
  const prompt = promptOf(thread, options.at);
  const measured = await measureInThread(thread, prompt, options);
  const { items, tokens, preambleTokens, measuredTokens, method } = measured;
  const calls = transcript.threads.flatMap(({ requests }) => requests);
  return {
    format: transcript.format,
    model: options.model ?? prompt.model ?? null,
    messages: items.length,
    tokens,
    preambleTokens,
    measuredTokens,
    sizes: method,
    toolCalls: transcript.toolCalls,
    requests: calls.length,
    usage: totalUsage(calls),
    threads: transcript.threads.map(({ label, requests }) => ({ label, requests: requests.length })),
  };
}
