import { latin1toString } from '@exodus/bytes/single-byte.js';
import { toText } from '../../core/source/bytes';
import { literalPattern } from '../../core/text/pattern';
import { decodeRef, loadParts } from '../../core/transcript/body';
import type { Message, MessageRef, Part } from '../../core/transcript/message';
import type { Turn } from '../../core/transcript/transcript';
import type { HistoryAnalysis } from '../../core/analysis/history-analysis';
import { historiesOf, type HistoryChoice } from './histories';
import type { Job } from './jobs';
import { itemAt } from './evaluated-plan';

export interface Found {
  /** Of the messages that match. */
  indices: number[];
  /** Other threads and branches with matches of their own. */
  elsewhere: (HistoryChoice & { matches: number })[];
  /** The search stopped at its limit, so there may be more. */
  capped: boolean;
}

const MOST_MATCHES = 1000;
const MOST_PLACES = 20;

/** Searches the given rows of the history that is shown, then the rest of the file. */
export async function search(analysis: HistoryAnalysis, rows: Iterable<number>, query: string, job: Job): Promise<Found> {
  const { transcript, measured } = analysis;
  const matches = matcher(query);
  const found: Found = { indices: [], elsewhere: [], capped: true };
  let left = MOST_MATCHES;
  for (const index of rows) {
    const item = itemAt(analysis, index);
    if (item && matches(item.message) && found.indices.push(index) && --left === 0) return found;
    if (job.due) await job.yieldToEventLoop();
  }

  const seen = new Set<Turn>();
  const unseen = (tip: Turn | undefined): Turn[] => {
    const turns: Turn[] = [];
    for (let turn = tip; turn && seen.size < seen.add(turn).size; turn = turn.parent) turns.push(turn);
    return turns.reverse();
  };
  unseen(measured.history.prompt.tip);
  for (const { prompt, ...choice } of historiesOf(transcript)) {
    const before = left;
    for (const { message, answer } of unseen(prompt.tip)) {
      if (message && matches(message)) left--;
      if (answer && matches(answer)) left--;
      if (left <= 0) break;
      if (job.due) await job.yieldToEventLoop();
    }
    if (left < before) found.elsewhere.push({ ...choice, matches: before - left });
    if (left <= 0 || found.elsewhere.length === MOST_PLACES) return found;
  }
  return { ...found, capped: false };
}

/** Parsing is most of the cost, so a message is only parsed if its JSON holds a piece of the query that no writer escapes. */
function matcher(query: string): (message: Message) => boolean {
  const pattern = literalPattern(query);
  const [piece = ''] = query.split(/[^\w .-]+/).sort((a, b) => b.length - a.length);
  const wide = /[^\0-\x7f]/.exec(query)?.[0];
  // An ASCII hint is found just as well in Latin-1, which is several times faster to decode.
  const [hint, decode] =
    piece.length >= 3 || !wide ? [literalPattern(piece), latin1toString] : [new RegExp(`${wide}|\\\\u`, 'i'), toText];
  const holds = (parts: Part[]): boolean => parts.some(({ text }) => pattern.test(text));
  const mayMatch = (ref: MessageRef): boolean => {
    const json = ref.store.json(ref, true);
    return hint.test(decode(json)) && holds(decodeRef(ref, json));
  };
  return (message) =>
    message.parts.some(({ name, id }) => [name, id].some((label) => label !== undefined && pattern.test(label))) ||
    // The file still holds what the client has cleared, so the last word is with the message as it is shown.
    (message.refs.some(mayMatch) && holds(loadParts(message)));
}
