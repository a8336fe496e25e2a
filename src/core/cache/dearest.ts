import type { ByteSource } from '../bytes';
import { Pairing } from '../compaction/pairing';
import { partitionPoint } from '../numbers';
import type { PriceList } from '../providers/prices';
import { startsOf } from '../tokens/item';
import { type Role, speakerOf } from '../transcript/message';
import type { Thread } from '../transcript/transcript';
import { runsOf } from './runs';
import { ratesFor, unreadRate } from './timeline';

/** What one message cost over a whole thread. Its size is a share of recorded usage, so both are estimates. */
export interface DearMessage {
  /** The last request that sent it, and its index there. */
  request: number;
  index: number;
  line: number;
  role: Role;
  tools: string[];
  tokens: number;
  timesSent: number;
  cost: number | null;
}

export function dearestMessages(
  source: ByteSource,
  thread: Thread,
  prices: PriceList,
  model: string | undefined,
  most = 10,
): DearMessage[] {
  const found = new Map<number, DearMessage>();
  const priced = thread.requests.every((request) => ratesFor(prices, request, model));
  let requests = 0;
  for (const { measured, requests: sent } of runsOf(source, thread)) {
    const { items } = measured;
    const starts = startsOf(items, measured.preambleTokens);
    // By the message at which they end, so that one pass from the back adds them up.
    const [rateEnds, sendEnds] = [new Float64Array(items.length + 1), new Float64Array(items.length + 1)];
    const add = (ends: Float64Array, end: number, value: number): number => (ends[end] = (ends[end] ?? 0) + value);
    for (const {
      forecast: { request },
      count,
    } of sent) {
      const rates = ratesFor(prices, request, model);
      const read = partitionPoint(
        count,
        (index) => (starts[index + 1] ?? 0) - (items[index]?.tokens ?? 0) / 2 <= request.usage.cacheRead,
      );
      add(sendEnds, count, 1);
      if (!rates) continue;
      add(rateEnds, count, unreadRate(request, rates));
      add(rateEnds, read, rates.cacheRead / 1e6 - unreadRate(request, rates));
    }
    requests += sent.length;
    const pairing = new Pairing(items);
    let [rate, times] = [0, 0];
    for (const { message, tokens, index } of items.toReversed()) {
      rate += rateEnds[index + 1] ?? 0;
      times += sendEnds[index + 1] ?? 0;
      const [first] = message.sources;
      if (!first || times === 0) continue;
      const earlier = found.get(first.offset);
      const tools = [...new Set(message.parts.flatMap((part) => pairing.toolOf(part) ?? []))];
      const totals = {
        tokens: Math.max(tokens, earlier?.tokens ?? 0),
        timesSent: times + (earlier?.timesSent ?? 0),
        cost: priced ? tokens * rate + (earlier?.cost ?? 0) : null,
      };
      found.set(first.offset, { request: requests - 1, index, line: first.line, role: speakerOf(message), tools, ...totals });
    }
  }
  const weight = ({ cost, tokens, timesSent }: DearMessage): number => cost ?? tokens * timesSent;
  return [...found.values()].sort((a, b) => weight(b) - weight(a)).slice(0, most);
}
