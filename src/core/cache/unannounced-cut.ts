// A log of requests has no record that announces a compaction. It shows as a history that has shrunk, and yet goes on from its end.
import { sumBy } from '../common/numbers';
import type { Message } from '../transcript/message';
import { commonAncestor, turnsTo } from '../transcript/transcript';
import { messagesOf } from './change';
import type { Forecast } from './forecast';

/** Less is a change of wording, such as a timestamp. */
const LEAST_CHARS = 500;

const known = new WeakMap<Forecast, Message[] | undefined>();

/** If such a cut came right before the request: the messages at its end that are new. */
export function arrivalsAfterCut(forecast: Forecast): Message[] | undefined {
  const { request, previous, change } = forecast;
  if (!previous || (change !== 'rewind' && change !== 'restart')) return undefined;
  if (!known.has(forecast)) {
    const ancestor = commonAncestor(previous.tip, request.tip);
    known.set(forecast, arrivals(messagesOf(turnsTo(previous.tip, ancestor)), messagesOf(turnsTo(request.tip, ancestor))));
  }
  return known.get(forecast);
}

/** Both lists start at the first change. */
function arrivals(before: readonly Message[], after: readonly Message[]): Message[] | undefined {
  const goesOn = (at: number): boolean => [1, 2].every((back) => keyOf(before.at(-back)) === keyOf(after[at - back]));
  let end = after.length - 1;
  while (end > 0 && !goesOn(end)) end--;
  // The last message may only have lost a note that is sent once.
  const freed = charsOf(before.slice(0, -1)) - charsOf(after.slice(0, end - 1));
  return end > 0 && freed >= LEAST_CHARS ? after.slice(end) : undefined;
}

/** It outlasts the shortening of a result. */
function keyOf(message: Message | undefined): string | undefined {
  const part = message?.parts.at(-1);
  return part && `${part.kind} ${part.id ?? part.hash ?? message?.id}`;
}

function charsOf(messages: readonly Message[]): number {
  return sumBy(messages, ({ parts }) => sumBy(parts, ({ kind, chars }) => (kind === 'thinking' ? 0 : chars)));
}
