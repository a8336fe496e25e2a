import { isClientResult, type Message, type PartInfo } from '../../transcript/message';
import {
  addRequest,
  addTurn,
  newThread,
  type Setup,
  type Thread,
  type Transcript,
  type Turn,
  turnsTo,
} from '../../transcript/transcript';
import { isBilled } from '../../transcript/usage';
import type { WarningLog } from '../../warnings';
import type { Call, Compaction, Entry } from './entry';

const SETUP: Setup = { dialect: 'anthropic', preamble: [], complete: false, joinsUsers: true };
const UNNAMED = 'Subagent';
/** Real replies have a few dozen blocks at most. Looking further back would only make absurd ones quadratic. */
const RECENT_PARTS = 500;

/** Where a record stands. Records that add no turn share their parent's link. */
interface Link {
  thread: Thread;
  turn: Turn | undefined;
  /** The latest reply on the way here. */
  reply: Turn | undefined;
}

/** Builds turns from records, so that the path to any turn is what the model was sent. */
export class TurnTree {
  private readonly main = newThread('Main', SETUP);
  private readonly subagents: Thread[] = [];
  private readonly byAgent = new Map<string, Thread>();
  private readonly links = new Map<string, Link>();
  private readonly latest = new Map<Thread, Link>();
  private readonly pending = new Map<Thread, Compaction>();
  private lastSubagent: Thread | undefined;

  constructor(private readonly warnings: WarningLog) {}

  /** In a subagent's own file, the subagent is the main thread. */
  threads(): Transcript['threads'] {
    const [first, ...others] = this.subagents;
    return first && !this.main.head.tip ? [first, ...others] : [this.main, ...this.subagents];
  }

  canLink({ parent }: Entry): boolean {
    return !parent || this.links.has(parent);
  }

  link(entry: Entry): void {
    const copied = entry.uuid === undefined ? undefined : this.links.get(entry.uuid);
    if (copied) {
      if (entry.call) this.count(entry.call, copied.thread, copied.reply?.parent, entry.line);
      return;
    }
    const from = this.parentOf(entry);
    const link = this.restorePreserved(entry, this.extend(from, entry));
    const { thread } = link;
    if (entry.uuid !== undefined) this.links.set(entry.uuid, link);
    if (entry.message || entry.boundary || entry.parent === null) this.latest.set(thread, link);
    if (entry.message || entry.boundary?.kind === 'clearing') thread.head.tip = link.turn;
    if (entry.label && thread.label === UNNAMED) thread.label = `${UNNAMED}: ${entry.label}`;
  }

  private parentOf(entry: Entry): Link {
    const parent = entry.parent ? this.links.get(entry.parent) : undefined;
    const thread = this.threadOf(entry, parent);
    if (parent?.thread === thread) return parent;
    const root: Link = { thread, turn: undefined, reply: undefined };
    if (entry.parent === null || parent) return root;
    const previous = this.latest.get(thread);
    if (entry.parent) {
      const cause = previous
        ? 'the parent of this record is not in the file; it is taken to follow the one before'
        : 'the session began in another file';
      this.warnings.add('history-incomplete', `the history is incomplete: ${cause}`, entry.line);
    }
    return previous ?? root;
  }

  private threadOf(entry: Entry, parent: Link | undefined): Thread {
    if (!entry.sidechain) return this.main;
    const byParent = parent
      ? parent.thread === this.main
        ? undefined
        : parent.thread
      : entry.parent === null && !entry.boundary
        ? undefined
        : this.lastSubagent;
    let thread = entry.agent === undefined ? byParent : this.byAgent.get(entry.agent);
    if (!thread) this.subagents.push((thread = newThread(UNNAMED, SETUP)));
    if (entry.agent !== undefined) this.byAgent.set(entry.agent, thread);
    return (this.lastSubagent = thread);
  }

  private extend(from: Link, entry: Entry): Link {
    const { message, boundary } = entry;
    if (message) return message.role === 'assistant' ? this.addReply(from, message, entry) : this.addUser(from, message);
    if (!boundary) return from;
    const turn = addTurn(from.thread, from.turn, undefined);
    if (boundary.kind === 'clearing') turn.clears = boundary.ids;
    else {
      turn.replaces = from.thread.head.tip ?? { ...turn };
      this.pending.set(from.thread, boundary);
    }
    return { ...from, turn };
  }

  /** The lines of one call form one message, even where results lie between them or the tree forks. */
  private addReply(from: Link, message: Message, { call, line }: Entry): Link {
    const { thread } = from;
    const known = call?.reply;
    const continued = known && (from.reply === known || from.turn === known.parent) ? known : undefined;
    if (continued?.message) join(continued.message, message);
    const reply = continued ?? addTurn(thread, from.turn, message);
    if (call) {
      call.reply = reply;
      thread.head.model = call.model ?? thread.head.model;
      this.count(call, thread, reply.parent, line);
    }
    return from.reply === reply ? from : { thread, turn: reply, reply };
  }

  private count(call: Call, thread: Thread, tip: Turn | undefined, line: number): void {
    const { usage, model, time } = call;
    if (!call.request && isBilled(usage)) addRequest(thread, (call.request = { tip, setup: SETUP, model, usage, time, line }));
    if (call.request && call.stated) call.request.stated = call.stated;
  }

  /** Results go with the reply that asked for them, whichever of its lines they name as their parent. */
  private addUser(from: Link, message: Message): Link {
    const { reply } = from;
    const repeated = reply?.answer && isRepeat(reply.answer, message);
    // Once a request has been sent with the answer, a late result cannot have been part of it.
    if (!reply || !message.parts.some(isClientResult) || (reply.sent && !repeated))
      return { ...from, turn: addTurn(from.thread, from.turn, message) };
    if (reply.answer) join(reply.answer, message);
    else reply.answer = message;
    return from;
  }

  /** After a compaction's anchor, the records that it preserved follow again. */
  private restorePreserved(entry: Entry, link: Link): Link {
    const compaction = this.pending.size > 0 ? this.pending.get(link.thread) : undefined;
    if (!compaction || (compaction.anchor ? compaction.anchor !== entry.uuid : !entry.message)) return link;
    this.pending.delete(link.thread);
    const turnOf = (uuid: string | undefined): Turn | undefined => this.links.get(uuid ?? '')?.turn;
    const head = turnOf(compaction.head);
    const segment = head ? turnsTo(turnOf(compaction.tail), head.parent) : [];
    const kept = compaction.uuids.length > 0 ? new Set(compaction.uuids.map(turnOf)) : segment[0] === head ? segment : [];
    let end = link;
    for (const old of kept) {
      if (!old?.message) continue;
      const turn = addTurn(link.thread, end.turn, old.message);
      turn.answer = old.answer;
      end = { thread: link.thread, turn, reply: old.message.role === 'assistant' ? turn : end.reply };
    }
    // Later records may name the last preserved one as their parent, which must not bring the old history back.
    const tail = compaction.tail ?? compaction.uuids.at(-1);
    if (tail !== undefined && end !== link) this.links.set(tail, end);
    return end;
  }
}

function samePart(a: PartInfo, b: PartInfo): boolean {
  return a.kind === b.kind && a.id === b.id && (a.id !== undefined || (a.chars === b.chars && a.opaque === b.opaque));
}

/** After a resume, a line can be written again under a new uuid. */
function isRepeat(message: Message, line: Message): boolean {
  const known = message.parts.length > RECENT_PARTS ? message.parts.slice(-RECENT_PARTS) : message.parts;
  return line.parts.length <= RECENT_PARTS && line.parts.every((part) => known.some((other) => samePart(part, other)));
}

function join(message: Message, line: Message): void {
  if (isRepeat(message, line)) return;
  if (message.parts.length < RECENT_PARTS) {
    // Exact-size arrays: a pushed one reserves room for 16 more, which adds up over a long session.
    message.parts = message.parts.concat(line.parts);
    message.sources = message.sources.concat(line.sources);
  } else {
    for (const part of line.parts) message.parts.push(part);
    for (const source of line.sources) message.sources.push(source);
  }
}
