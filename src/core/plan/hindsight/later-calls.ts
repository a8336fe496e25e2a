// The later calls that depend on a history: each quotes text that the history held, and that nothing has supplied since.
import type { Interruptible } from '../../base/common/interruptible';
import { detach } from '../../base/text/code-points';
import { decodeRef, loadParts } from '../../model/transcript/body';
import { isClientCall, type Message, type Part } from '../../model/transcript/message';
import type { LaterMessage } from './later-messages';
import type { StrandedCall } from '../steps/later-use';
import { QuoteFinder } from '../../model/tools/quote-finder';
import { type Quote, findQuotes, readableText } from '../../model/tools/quotes';

export interface LaterCall extends Pick<StrandedCall, 'line' | 'tool' | 'request' | 'callId'> {
  quotes: Quote[];
}

interface LaterCalls {
  /** Each with only those quotes that no later message had supplied before it. */
  calls: LaterCall[];
  finder: QuoteFinder;
}

export function* laterCalls(later: readonly LaterMessage[]): Interruptible<LaterCalls> {
  const made: LaterCall[][] = [];
  for (const { message, after } of later) {
    made.push(callsOf(message, after));
    yield;
  }
  const calls = made.flat();
  const finder = new QuoteFinder(new Set(calls.flatMap(({ quotes }) => quotes.map(({ text }) => text))));

  const supplied = new Set<string>();
  // A reply is written in one go, so no part of it supplies another.
  const reply: Set<string>[] = [];
  for (const [position, { message, after }] of later.entries()) {
    if (after !== later[position - 1]?.after) for (const found of reply.splice(0)) for (const text of found) supplied.add(text);
    for (const call of made[position] ?? []) call.quotes = call.quotes.filter(({ text }) => !supplied.has(text));
    reply.push(quotesHeld(finder, loadParts(message)));
    yield;
  }
  return { calls, finder };
}

export function quotesHeld(finder: QuoteFinder, parts: readonly Pick<Part, 'kind' | 'text'>[]): Set<string> {
  return finder.quotesIn(parts.map(readableText));
}

export function callsOf(message: Message, request: number): LaterCall[] {
  if (!message.parts.some(isClientCall)) return [];
  return message.refs.flatMap((ref, at) =>
    // Where each part has a record of its own, the others are not read.
    (message.refs.length === message.parts.length && message.parts[at]?.kind !== 'call' ? [] : decodeRef(ref))
      .filter(isClientCall)
      .map((part) => ({
        line: ref.line,
        tool: part.name ?? 'unknown',
        request,
        callId: part.id ?? null,
        quotes: findQuotes(part).map(({ text, kind }) => ({ text: detach(text), kind })),
      })),
  );
}
