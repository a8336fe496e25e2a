// Searches all that one file holds, for a list of many sessions.
import { readableJson } from '../core/base/json/readable';
import { oneLine } from '../core/base/text/format';
import { literalPattern } from '../core/base/text/pattern';
import { resolvePath, shortPath } from '../core/base/text/paths';
import { withoutEscapes } from '../core/base/text/escapes';
import { joinRun } from '../core/model/conversations/run';
import type { Quoted } from '../core/model/secrets/find';
import type { Secrets } from '../core/model/secrets/secrets';
import { loadParts, refOfPart } from '../core/model/transcript/body';
import { type History, buildHistory } from '../core/model/transcript/history';
import { type Message, speakerOf } from '../core/model/transcript/message';
import type { Prompt, Transcript } from '../core/model/transcript/transcript';
import { findChangedFiles } from '../core/run/changes/changes';
import { formatChange } from '../core/share/words';
import type { TranscriptPlace } from './transcript/protocol';
import { listEndingCalls, listHistories } from './transcript/worker/histories';
import { matcher, unseenTurns } from './transcript/worker/messages/matcher';

const LISTED = 20;
/** A side bar shows little more than the start of a quote. */
const LEAD = 10;
const QUOTE = 120;

/** A text, or the full path of a file whose edits are sought. `root` is the folder of that file's project. */
export type SessionQuery = string | { file: string; root?: string };

export interface SearchOptions {
  /** How many matches to list at most. */
  listed?: number;
  /** How many characters of a quote stand before the match. */
  lead?: number;
  /** Without it, nothing is masked. */
  findSecrets?: (quoted: Iterable<Quoted>) => Promise<Secrets>;
}

interface SessionMatch {
  place: TranscriptPlace;
  line: number;
  role: Message['role'];
  quote: string;
}

export interface SessionMatches {
  title?: string;
  /** Of the messages or edits that match. Only the first are listed. */
  count: number;
  matches: SessionMatch[];
}

type Quote = Pick<SessionMatch, 'line' | 'quote'>;

interface Finder {
  count: (message: Message) => number;
  quote: (message: Message) => Quote[];
}

export async function searchSession(
  transcript: Transcript,
  query: SessionQuery,
  { listed = LISTED, lead = LEAD, findSecrets }: SearchOptions = {},
): Promise<SessionMatches> {
  const found: SessionMatches = { title: transcript.title, count: 0, matches: [] };
  const finder = typeof query === 'string' ? textFinder(query, lead) : editFinder(transcript, query);
  const [unseen, quoted] = [unseenTurns(), new Set<Message>()];
  const search = (
    messages: readonly Message[],
    prompt: Prompt,
    place: (message: Message, history: History) => TranscriptPlace,
  ): void => {
    let history: History | undefined;
    for (const message of messages) {
      const count = quoted.has(message) ? 0 : finder.count(message);
      found.count += count;
      if (count === 0 || found.matches.length >= listed) continue;
      history ??= buildHistory(prompt);
      quoted.add(message);
      for (const quote of finder.quote(message))
        found.matches.push({ place: place(message, history), role: speakerOf(message), ...quote });
    }
  };
  for (const {
    prompt,
    ref: { thread },
  } of listHistories(transcript)) {
    const messages = unseen(prompt.tip).flatMap((turn) => [turn.message ?? [], turn.answer ?? []].flat());
    search(messages, prompt, (message, history) => ({
      thread,
      ...placeOf(message, history, prompt === transcript.threads[thread]?.head),
    }));
  }
  for (const { prompt, ref } of listEndingCalls(transcript)) {
    const { reply = [] } = prompt;
    const isLast = reply === transcript.threads[ref.thread]?.head.reply;
    search(reply, prompt, (message, { messages }) => ({
      thread: ref.thread,
      request: isLast ? undefined : ref.at,
      index: isLast || ref.at !== undefined ? messages.length + reply.indexOf(message) : undefined,
    }));
  }
  found.matches.sort((a, b) => a.line - b.line);
  return findSecrets && found.count > 0 ? (await findSecrets(quoted)).maskAll(found) : found;
}

/** A message that has left the live history is shown as the last request on its branch sent it, if one did. */
function placeOf({ refs: [first] }: Message, { messages, anchors }: History, isLive: boolean): TranscriptPlace {
  // A history may join several records into one message.
  const index = messages.findIndex(({ refs }) => refs.some((ref) => ref === first));
  const last = isLive ? undefined : anchors.at(-1);
  const sent = isLive ? messages.length : (last?.count ?? 0);
  return { request: last?.request.number, index: index >= 0 && index < sent ? index : undefined };
}

function textFinder(query: string, lead: number): Finder {
  const [matches, pattern] = [matcher(query), literalPattern(query)];
  return {
    count: (message) => Number(matches(message)),
    quote(message) {
      const texts = loadParts(message).map(({ kind, name, text }) => {
        const readable = kind === 'call' ? readableJson(text) : text;
        return withoutEscapes([name, pattern.test(readable) ? readable : text].filter(Boolean).join(' '));
      });
      const position = Math.max(
        0,
        texts.findIndex((each) => pattern.test(each)),
      );
      const text = texts[position] ?? '';
      const start = Math.max(0, text.search(pattern) - lead);
      const quote = (start > 0 ? '…' : '') + oneLine(text.slice(start).replace(/^[\udc00-\udfff]/, ''), QUOTE);
      return [{ line: refOfPart(message, position)?.line ?? 1, quote }];
    },
  };
}

/** A session may come from another checkout of the project. That is taken to be so if the folders have the same name. */
function editFinder(transcript: Transcript, { file, root }: Exclude<SessionQuery, string>): Finder {
  const { folder } = transcript;
  const [full, base] = [resolvePath(file), root && resolvePath(root)];
  const inProject = base && full.startsWith(`${base}/`) ? full.slice(base.length + 1) : undefined;
  const isCheckout = folder !== undefined && base !== undefined && shortPath(resolvePath(folder), 1) === shortPath(base, 1);
  const files = findChangedFiles(joinRun(transcript)).files.filter(
    ({ path }) => resolvePath(path, folder) === full || (isCheckout && path === inProject),
  );
  const quotes = new Map<Message, Quote[]>();
  for (const { at, line, tool, action, ...size } of files.flatMap(({ edits }) => edits))
    quotes.set(at.message, [
      ...(quotes.get(at.message) ?? []),
      { line, quote: `${tool} ${action === 'delete' ? 'deletes it' : formatChange(size)}` },
    ]);
  return { count: (message) => quotes.get(message)?.length ?? 0, quote: (message) => quotes.get(message) ?? [] };
}
