// Whether a compaction came right before a request: by the turns that a reader has marked, or by how a logged prompt changed.
import { sumBy } from '../../base/common/numbers';
import { CLEARED_TEXT } from '../../model/transcript/body';
import { isLogged } from '../../model/transcript/history';
import type { Message } from '../../model/transcript/message';
import { readsAsSummary, type StandIn, standInOf } from '../../model/transcript/stand-in';
import { commonAncestor, turnsTo, messagesOf, type Request, type Thread } from '../../model/transcript/transcript';
import { firstMismatch, type PlacedPart, textOfBlock } from '../cache/blocks';
import { type Forecast, forecastRequests } from '../cache/forecast';
import type { Change } from '../cache/change';

/** Less is a change of wording, such as a timestamp. */
const LEAST_CHARS = 500;

const known = new WeakMap<Forecast, Message[] | undefined>();

/**
 * `summary` and `clearing` are logged by the client, and `server-summary` by the provider. A log of requests has no such record:
 * there a `cut` shows as a stand-in at the first change, or as a history that has shrunk and yet goes on from its end.
 */
export type CompactionKind = 'summary' | 'clearing' | 'server-summary' | 'cut';

const LOGGED: Partial<Record<Change, Exclude<CompactionKind, 'cut'>>> = {
  compaction: 'summary',
  clearing: 'clearing',
  'server-summary': 'server-summary',
};

/** The compaction that a record announces. */
export function loggedCompaction({ change }: Pick<Forecast, 'change'>): Exclude<CompactionKind, 'cut'> | undefined {
  return change && LOGGED[change];
}

/** Whether it is the first request of a copy that a plan was carried out on. The one before it is in the original's file. */
export function opensCopy({ previous }: Pick<Forecast, 'previous'>): boolean {
  return previous !== undefined && previous.number === undefined;
}

/** The compaction that the client or harness itself made, announced or not. */
export function clientCompaction(forecast: Forecast): Exclude<CompactionKind, 'server-summary'> | undefined {
  const kind = loggedCompaction(forecast) ?? (arrivalsAfterCut(forecast) && 'cut');
  return kind === 'server-summary' ? undefined : kind;
}

/** The requests that came right after such a compaction. */
export function compactedRequests(thread: Thread): number[] {
  return forecastRequests(thread).flatMap((forecast, number) => (clientCompaction(forecast) ? [number] : []));
}

/** If a `cut` came right before the request: the messages at its end that are new. */
export function arrivalsAfterCut(forecast: Forecast): Message[] | undefined {
  const { request, previous, change } = forecast;
  if (!previous || (change !== 'rewind' && change !== 'restart')) return undefined;
  if (!known.has(forecast)) {
    const ancestor = commonAncestor(previous.tip, request.tip);
    const [before, after] = [messagesOf(turnsTo(previous.tip, ancestor)), messagesOf(turnsTo(request.tip, ancestor))];
    const isComparable = isLogged(previous) && isLogged(request);
    known.set(
      forecast,
      arrivalsAfterShrinking(before, after) ?? (isComparable ? arrivalsAfterStandIn(before, after) : undefined),
    );
  }
  return known.get(forecast);
}

/** Both lists start at the first change. */
function arrivalsAfterShrinking(before: readonly Message[], after: readonly Message[]): Message[] | undefined {
  const goesOn = (at: number): boolean => [1, 2].every((back) => keyOf(before.at(-back)) === keyOf(after[at - back]));
  let end = after.length - 1;
  while (end > 0 && !goesOn(end)) end--;
  // The last message may only have lost a note that is sent once.
  const freed = charsOf(before.slice(0, -1)) - charsOf(after.slice(0, end - 1));
  return end > 0 && freed >= LEAST_CHARS ? after.slice(end) : undefined;
}

/** A summary may leave none of the old messages, so that the history cannot be seen to go on. */
function arrivalsAfterStandIn(before: readonly Message[], after: readonly Message[]): Message[] | undefined {
  const standIn = findFirstStandIn(placeParts(before), placeParts(after))?.standIn.message;
  if (!standIn) return undefined;
  const old = new Set(before.map(keyOf));
  return after.slice(after.findLastIndex((message) => message === standIn || old.has(keyOf(message))) + 1);
}

function placeParts(messages: readonly Message[]): PlacedPart[] {
  return messages.flatMap((message) => message.parts.flatMap((part, at) => (part.ignored ? [] : { message, at, part })));
}

/** The first change between two logged histories, if it puts in a note or a summary that stands for removed text. */
export function findFirstStandIn<Placed extends PlacedPart>(
  before: readonly Placed[],
  after: readonly Placed[],
): { old: Placed; standIn: Placed; by: StandIn | 'clearing' } | undefined {
  const at = firstMismatch(before, after);
  const old = before[at];
  if (!old) return undefined;
  const hashes = new Set(before.map(({ part }) => part.hash));
  const standIn = after.slice(at).find(({ part }) => !hashes.has(part.hash));
  if (!standIn) return undefined;
  const text = textOfBlock(standIn);
  // The prompts that a summary spares may move up in front of it.
  if (standIn.part.restarts === true || (after.length < before.length && readsAsSummary(text)))
    return { old, standIn, by: 'summary' };
  const by = standIn === after[at] && (text === CLEARED_TEXT ? 'clearing' : standInOf(text));
  return by ? { old, standIn, by } : undefined;
}

/** It outlasts the shortening of a result. */
function keyOf(message: Message | undefined): string | undefined {
  const part = message?.parts.at(-1);
  return part && `${part.kind} ${part.id ?? part.hash ?? message?.id}`;
}

function charsOf(messages: readonly Message[]): number {
  return sumBy(messages, ({ parts }) => sumBy(parts, ({ kind, chars }) => (kind === 'thinking' ? 0 : chars)));
}

/** The number of the first request after this one that a compaction of any kind came before. Infinity if there is none. */
export function nextCompaction(thread: Thread, request: Request): number {
  const later = forecastRequests(thread).slice(thread.requests.indexOf(request) + 1);
  const next = later.find((forecast) => loggedCompaction(forecast) ?? arrivalsAfterCut(forecast));
  return next ? (next.request.number ?? thread.requests.indexOf(next.request)) : Infinity;
}
