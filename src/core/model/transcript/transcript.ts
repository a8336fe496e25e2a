import type { Ref } from '../../base/store/store';
import type { Warning } from '../../base/common/errors';
import type { Path } from '../../base/json/value';
import type { MessageShape } from './shape';
import type { ClientEvent } from './events';
import type { Lack } from './format-info';
import { Leaves } from './leaves';
import type { Markers } from './markers';
import type { Message } from './message';
import type { Usage } from './usage';

export type { Marker, Markers } from './markers';

/**
 * One step of a conversation. Turns form a tree, and a prompt is the path from a root to a turn, so requests that
 * share a prefix share its turns.
 */
export interface Turn {
  parent: Turn | undefined;
  depth: number;
  message: Message | undefined;
  /** The results of a reply's calls, in logs that write them between the reply's own lines. */
  answer?: Message;
  /** The latest request whose prompt ended here. */
  sent?: Request;
  /** Call ids whose results the client emptied at this point. */
  clears?: string[];
  /** On the first turn after a compaction: where the history that it replaced ended. */
  replaces?: Turn;
}

/** What a request holds besides its turns. */
export interface Setup {
  shape: MessageShape;
  /** Tool definitions, then a system prompt that stands outside the message list. */
  preamble: Message[];
  /** False in session logs, where only usage shows the size of the tools and the system prompt. */
  complete: boolean;
  /** It goes on from a history that the server holds. */
  continues?: boolean;
  /** Adjacent user records are sent as one message. */
  joinsUsers?: boolean;
  /** Its model takes system messages amid the history, so the client sends attachments in their `systemForm`. */
  systemTurns?: boolean;
  /** Request fields that the cache depends on, each as JSON. */
  settings?: Record<string, string>;
  /** All of a request's fields but its prompt and model, each as JSON. A field of a field is named `outer.inner`. */
  parameters?: Record<string, string>;
}

/** The JSON value that holds a whole request or list, so that an export can edit it in place. */
export interface Envelope {
  ref: Ref;
  listPath: Path;
}

export interface Prompt {
  tip: Turn | undefined;
  setup: Setup;
  model: string | undefined;
  /** Absent where the file does not record them. */
  markers?: Markers;
  envelope?: Envelope;
  /** When the client last sent a call only to keep its cache entry alive. */
  warmedAt?: number;
  /** What the model answered, in a log of requests. It is no part of this prompt, so it has no index. */
  reply?: Message[];
}

/** One model call that was paid for. */
export interface Request extends Prompt {
  /** The same in every file that repeats the call. Some relays give all their calls one. */
  id?: string;
  usage: Usage;
  /** Milliseconds since 1970. */
  time: number | undefined;
  line: number;
  /** Its place in its thread, from 0. Absent for a call that was paid for in another file, which came before all of them. */
  number?: number;
  /** Its usage gives the prompt's size, but not what was read from the cache. It is in no thread's `requests`. */
  sizeOnly?: boolean;
  /** That size is the one that we previewed for a copy, and no provider's. */
  estimated?: boolean;
  /** Its reply, if the log shows no end of that. The output in its usage may then be only the first few tokens. */
  unfinishedReply?: Message;
  /** The provider's own reason for a miss. */
  stated?: string;
  /** What the log shows of the client since the thread's previous request. */
  events?: ClientEvent[];
  /** Who served it, behind a gateway that has several providers. */
  upstream?: string;
  /** What the server cut from the prompt before the model saw it. */
  appliedEdits?: AppliedEdit[];
  /** The file's own name for the conversation that it belongs to. */
  conversation?: string;
  /** The earlier call whose response it names, where the server holds the history. */
  follows?: Request;
  /** Its usage has no field for the cache, so a read would not show. */
  hidesCache?: boolean;
  /** It marks its newest message and read the cache, but its usage has no field for what it wrote. */
  hidesWrites?: boolean;
}

export interface AppliedEdit {
  type: string;
  clearedTokens?: number;
}

/** A logged call without usage. Its prompt is known, but not what it read or cost. */
export interface UnmeteredCall extends Prompt, Pick<Request, 'time' | 'line' | 'conversation' | 'follows'> {
  reason: 'no-response' | 'no-usage' | 'failed';
  /** How many of its thread's requests came before it. */
  position: number;
}

/** One of the sessions of a file that holds several. */
export interface SessionInfo {
  id: string;
  title?: string;
  /** Where the agent worked. */
  folder?: string;
  /** Of its last message, in milliseconds since 1970. */
  time?: number;
}

/** One conversation with a cache of its own: the main one, or a subagent's. */
export interface Thread {
  label: string;
  /** In a file of several sessions. A session's own thread comes first, and those of its subagents follow. */
  session?: SessionInfo;
  /** Of a subagent: the id of the tool call that started it. */
  startedBy?: string;
  requests: Request[];
  unmetered?: UnmeteredCall[];
  /** How many replies a session logs without any usage. */
  unmeteredReplies?: number;
  /** The root of a history that began in another file, until a request has sent it. */
  openStart?: Turn;
  /** The live history. */
  head: Prompt;
  /** Turns that nothing follows. All but the head's end a branch that was left or replaced. */
  leaves: Leaves<Turn>;
  /** Of one conversation of a request log: the thread with all of the log's calls. */
  whole?: Thread;
  /** Of a cut copy of a session: the original's last call, and the history that the cut was made in. */
  copy?: { previous: Request | undefined; historyBefore(): Prompt | undefined };
}

/** A subagent's own log. */
export interface SubagentFile {
  /** From the folder of the transcript that started it, joined with "/". */
  path: string;
  callId: string | undefined;
}

/** Calls whose usage a log gives only as a sum. They are in no thread's `requests`. */
export interface SummedCalls extends Pick<Request, 'id' | 'model' | 'time' | 'usage'> {
  count: number;
  session?: SessionInfo;
  /** Tokens that were read from the cache or written to it; the log does not say which. They are not in `usage`. */
  cachedUnsplit?: number;
}

export interface Transcript {
  /** The format's id. */
  format: string;
  formatLabel: string;
  /** What its format does not record. */
  lacks: readonly Lack[];
  title?: string;
  /** The version of the agent, and its context window, as the log last states them. */
  release?: string;
  window?: number;
  /** Where the agent worked. */
  folder?: string;
  sessionId?: string;
  /** In a subagent's own file: the session that started it. */
  parentSessionId?: string;
  /** Looks for that session's file, and gives its path from this one's folder. */
  parentFile?: () => string | undefined;
  /** Looks for the files of its subagents, on each call. */
  subagentFiles?: () => SubagentFile[];
  /** By the id of the call that started a subagent: the command that writes its file into this one's folder. */
  subagentCommands?: ReadonlyMap<string, string>;
  summedCalls?: SummedCalls[];
  /** What the client's own totals hold beyond the calls that the file shows. How many calls that is, nobody says. */
  unshownCalls?: SummedCalls[];
  /** What the client itself says that the session cost up to a line, subagents included, in US dollars. */
  clientTotal?: { cost: number; line: number };
  /** The main thread comes first. */
  threads: [Thread, ...Thread[]];
  toolCalls: number;
  /** Call ids that the file asks to keep. */
  preserved: string[];
  warnings: Warning[];
}

export function newThread(label: string, setup: Setup): Thread {
  return { label, requests: [], head: { tip: undefined, setup, model: undefined }, leaves: new Leaves() };
}

export function addTurn(thread: Thread, parent: Turn | undefined, message: Message | undefined): Turn {
  const turn: Turn = { parent, depth: (parent?.depth ?? 0) + 1, message, answer: undefined, sent: undefined };
  thread.leaves.add(turn, parent);
  return turn;
}

export function addRequest(thread: Thread, request: Request): void {
  request.number = thread.requests.push(request) - 1;
  if (request.tip) request.tip.sent = request;
}

/** The turns after `ancestor` up to `tip`, oldest first. */
export function turnsTo(tip: Turn | undefined, ancestor?: Turn): Turn[] {
  const turns: Turn[] = [];
  for (let turn = tip; turn && turn !== ancestor; turn = turn.parent) turns.push(turn);
  return turns.reverse();
}

export function commonAncestor(first: Turn | undefined, second: Turn | undefined): Turn | undefined {
  let a = first;
  let b = second;
  while (a && b && a !== b) {
    if (a.depth >= b.depth) a = a.parent;
    else b = b.parent;
  }
  return a === b ? a : undefined;
}

export function messagesOf(turns: readonly Turn[]): Message[] {
  const messages: Message[] = [];
  for (const { message, answer } of turns) {
    if (message) messages.push(message);
    if (message && answer) messages.push(answer);
  }
  return messages;
}

/** Each turn of a thread once, with those that were compacted away or rewound. Branches follow each other, oldest first. */
export function listTurns({ head, leaves }: Thread): Turn[] {
  // Two paths can meet only at a fork, or where the live history ends.
  const walked = new Set<Turn>();
  return [...leaves.list(), head.tip].flatMap((tip) => {
    const turns: Turn[] = [];
    for (let turn = tip; turn && !walked.has(turn); turn = turn.parent) {
      if (turn === head.tip || leaves.forks.has(turn)) walked.add(turn);
      turns.push(turn);
    }
    return turns.reverse();
  });
}

/** Each message of a thread once, with every system prompt and list of tools. */
export function listMessages(thread: Thread): Message[] {
  const messages = new Set<Message>();
  const prompts = [...thread.requests, ...(thread.unmetered ?? []), thread.head];
  for (const setup of new Set(prompts.map(({ setup }) => setup))) for (const message of setup.preamble) messages.add(message);
  for (const { message, answer } of listTurns(thread)) {
    if (message) messages.add(message);
    if (answer) messages.add(answer);
  }
  for (const { reply = [] } of prompts) for (const message of reply) messages.add(message);
  return [...messages];
}
