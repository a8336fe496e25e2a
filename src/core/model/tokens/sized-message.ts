import { sum } from '../../base/common/numbers';
import type { Message } from '../transcript/message';

/** A message with its size, and with whatever a plan has done to it. */
export interface SizedMessage {
  message: Message;
  /** In the original history. */
  index: number;
  /** Tokens of each part. */
  sizes: number[];
  /** Tokens that belong to no part: framing, and context that the client adds without logging it. */
  extra: number;
  tokens: number;
  /** By part: its new text, or null if it was removed. */
  texts?: (string | null | undefined)[];
}

/** Planners pass over these millions of times, which is quick only if all have the same fields. So make none by spreading another. */
export function newSizedMessage(
  message: Message,
  index: number,
  sizes: number[],
  extra: number,
  texts?: SizedMessage['texts'],
): SizedMessage {
  return { message, index, sizes, extra, tokens: sum(sizes) + extra, texts };
}

export function tokensOf(items: readonly SizedMessage[]): number {
  let total = 0;
  for (const { tokens } of items) total += tokens;
  return total;
}

/** `starts[i]` is the number of tokens in front of item `i`; one more entry holds the total. */
export function startsOf(items: readonly SizedMessage[], preambleTokens: number): Float64Array {
  const starts = new Float64Array(items.length + 1);
  let total = (starts[0] = preambleTokens);
  items.forEach((item, index) => (starts[index + 1] = total += item.tokens));
  return starts;
}

/** Some APIs send one reply as several messages. */
export function opensReply(items: readonly Pick<SizedMessage, 'message'>[], index: number): boolean {
  return items[index]?.message.role === 'assistant' && items[index - 1]?.message.role !== 'assistant';
}

/** How many messages the last request sent: those before the newest reply. */
export function sentIn(items: readonly Pick<SizedMessage, 'message'>[]): number {
  return Math.max(
    0,
    items.findLastIndex((_item, index) => opensReply(items, index)),
  );
}

export function repliesIn(items: readonly Pick<SizedMessage, 'message'>[]): number {
  return items.reduce((replies, _item, index) => replies + (opensReply(items, index) ? 1 : 0), 0);
}
