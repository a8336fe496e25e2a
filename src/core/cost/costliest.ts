import { partitionPoint } from '../common/numbers';
import type { PriceList } from '../providers/prices';
import type { Item } from '../tokens/item';
import { type MessageId, type PartInfo, type Role, speakerOf } from '../transcript/message';
import type { Thread } from '../transcript/transcript';
import { sizedRequests } from '../cache/sized-requests';
import { ratesFor, unreadRate } from './bill';

/** What one message cost over a whole thread. Its size is a share of recorded usage, so both are estimates. */
export interface CostlyMessage {
  /** The last request that sent it, and its index there. */
  request: number;
  index: number;
  line: number;
  role: Role;
  tools: string[];
  /** The files that those calls name. */
  files: string[];
  tokens: number;
  timesSent: number;
  cost: number | null;
}

/** One message of the prompt. `rate` and `times` also apply to all that stand before it, and pass on to them when it goes. */
interface Account {
  item: Item;
  /** The tokens of the messages in front of it. */
  start: number;
  /** Its own calls, or those that it answers. */
  calls: PartInfo[];
  rate: number;
  times: number;
}

export function costliestMessages(thread: Thread, prices: PriceList, model: string | undefined, most = 10): CostlyMessage[] {
  const weight = ({ cost, tokens, timesSent }: CostlyMessage): number => cost ?? tokens * timesSent;
  return [...messageCosts(thread, prices, model).values()].sort((a, b) => weight(b) - weight(a)).slice(0, most);
}

/** Of each message that a request has sent. */
export function messageCosts(thread: Thread, prices: PriceList, model: string | undefined): Map<MessageId, CostlyMessage> {
  const found = new Map<MessageId, CostlyMessage>();
  const accounts: Account[] = [];
  const callsById = new Map<string | undefined, PartInfo>();
  let request = -1;
  let priced = true;

  const charge = (count: number, rate: number, times: number): void => {
    const account = accounts[count - 1];
    if (!account) return;
    account.rate += rate;
    account.times += times;
  };
  const closeFrom = (position: number): void => {
    for (let account; accounts.length > position && (account = accounts.pop());) {
      const { item, calls, rate, times } = account;
      charge(accounts.length, rate, times);
      const [first] = item.message.refs;
      if (!first) continue;
      const earlier = found.get(item.message.id);
      found.set(item.message.id, {
        request,
        index: item.index,
        line: first.line,
        role: speakerOf(item.message),
        tools: [...new Set(calls.flatMap(({ name }) => name ?? []))],
        files: [...new Set(calls.flatMap(({ file }) => file ?? []))],
        tokens: Math.max(item.tokens, earlier?.tokens ?? 0),
        timesSent: times + (earlier?.timesSent ?? 0),
        cost: item.tokens * rate + (earlier?.cost ?? 0),
      });
    }
  };
  const open = (item: Item): void => {
    const { parts } = item.message;
    const calls: PartInfo[] = [];
    for (const part of parts) {
      if (part.kind === 'call') callsById.set(part.id, part);
      if (part.kind === 'call' || part.kind === 'result') calls.push(callsById.get(part.id) ?? part);
    }
    const last = accounts.at(-1);
    accounts.push({ item, start: last ? last.start + last.item.tokens : 0, calls, rate: 0, times: 0 });
  };

  for (const { forecast, items, itemTokens, unchanged } of sizedRequests(thread)) {
    closeFrom(unchanged);
    request = forecast.request.number ?? 0;
    items.slice(unchanged).forEach(open);
    const rates = ratesFor(prices, forecast.request, model);
    priced &&= rates !== undefined;
    const { prompt, cacheRead } = forecast.request.usage;
    // What was not read is the end of the prompt. A message counts as read if most of it was.
    const readTokens = itemTokens - (prompt - cacheRead);
    const read = partitionPoint(items.length, (at) => (accounts[at]?.start ?? 0) + (items[at]?.tokens ?? 0) / 2 <= readTokens);
    const unread = rates ? unreadRate(forecast.request, rates) : 0;
    charge(items.length, unread, 1);
    charge(read, (rates?.cacheRead ?? 0) / 1e6 - unread, 0);
  }
  closeFrom(0);
  if (!priced) for (const message of found.values()) message.cost = null;
  return found;
}
