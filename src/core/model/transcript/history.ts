import { isContext } from './injected';
import { isClientResult, isInstruction, type Message, newMessage } from './message';
import { type Prompt, type Request, type Setup, type Turn, turnsTo } from './transcript';

/** A request that sent the first `count` messages of a history. */
export interface Anchor {
  count: number;
  request: Request;
  /** How many clearings came before it. Sizes on two sides of a clearing cannot be compared. */
  epoch: number;
}

/** The messages of one prompt, as the model is sent them. */
export interface History {
  prompt: Prompt;
  preamble: Message[];
  messages: Message[];
  anchors: Anchor[];
  /** How many clearings the whole history has been through. */
  epoch: number;
  /** By call id: the clearing, from 1, that emptied its result. */
  clearedIn: Map<string, number>;
}

export function isRequest(prompt: Prompt): prompt is Request {
  return 'usage' in prompt;
}

/** Whether it is the record of a request as it was sent, which can be compared with another block by block. */
export function isLogged({ setup, tip }: Prompt): boolean {
  return setup.complete || setup.continues === true || tip?.message?.parts[0]?.hash !== undefined;
}

export function samePreamble(a: Setup, b: Setup): boolean {
  return a.preamble.length === b.preamble.length && a.preamble.every((message, index) => message === b.preamble[index]);
}

/** Whether `prompt` is all of `previous` and then more messages. It takes time only for those. */
export function onlyAppends(previous: Prompt, prompt: Prompt): boolean {
  const { tip } = previous;
  if (!tip?.message || isInstruction(tip.message) || !samePreamble(previous.setup, prompt.setup)) return false;
  let turn = prompt.tip;
  for (; turn && turn.depth > tip.depth; turn = turn.parent)
    if (turn.clears ?? turn.message?.parts.some(({ restarts }) => restarts)) return false;
  return turn === tip;
}

export function buildHistory(prompt: Prompt): History {
  const history: History = {
    prompt,
    preamble: [...prompt.setup.preamble],
    messages: [],
    anchors: [],
    epoch: 0,
    clearedIn: new Map(),
  };
  const { messages, anchors, clearedIn } = history;
  let joined: JoinedMessage | undefined;

  const add = (logged: Message): void => {
    const message = prompt.setup.systemTurns ? inSystemForm(logged) : logged;
    const previous = messages.at(-1);
    if (!previous && isInstruction(message)) history.preamble.push(message);
    else if (!prompt.setup.joinsUsers || message.role !== 'user' || message.midTurn || previous?.role !== 'user')
      messages.push(message);
    else {
      if (previous !== joined?.message) joined = new JoinedMessage(previous);
      joined.add(message);
      messages[messages.length - 1] = joined.message;
      if (anchors.at(-1)?.count === messages.length) anchors.pop();
    }
  };

  for (const turn of turnsTo(prompt.tip)) {
    if (turn.message) add(turn.message);
    if (turn.answer) add(turn.answer);
    if (turn.clears) history.epoch++;
    for (const id of turn.clears ?? []) if (!clearedIn.has(id)) clearedIn.set(id, history.epoch);
    const request = requestAt(turn, prompt);
    if (!request) continue;
    if (anchors.at(-1)?.count === messages.length) anchors.pop();
    anchors.push({ count: messages.length, request, epoch: history.epoch });
  }
  // What the client has attached since the last reply waits for a prompt, and may never be sent.
  const last = messages.at(-1);
  if (last && messages.length > (anchors.at(-1)?.count ?? 1) && isContext(last)) messages.pop();
  if (clearedIn.size > 0) history.messages = messages.map((message) => withCleared(message, clearedIn));
  return restarted(history);
}

/** What stands before the provider's own summary keeps its numbers, as the client still sends it, but takes no tokens. */
function restarted(history: History): History {
  const index = history.messages.findLastIndex(
    ({ role, parts }) => role === 'assistant' && parts.some(({ restarts }) => restarts),
  );
  if (index < 0) return history;
  const messages = history.messages.map((message, at) => {
    if (at > index) return message;
    const end = at < index ? Infinity : message.parts.findLastIndex(({ restarts }) => restarts);
    return { ...message, parts: message.parts.map((part, order) => (order < end ? { ...part, ignored: true } : part)) };
  });
  return { ...history, messages, anchors: history.anchors.filter(({ count }) => count > index) };
}

const systemForms = new WeakMap<Message, Message>();

/** The same object each time, until more is joined to the message. */
function inSystemForm(message: Message): Message {
  if (!message.parts.some(({ systemForm }) => systemForm)) return message;
  let form = systemForms.get(message);
  if (form?.refs.length !== message.refs.length) {
    const [parts, refs] = [
      message.parts.map((part) => part.systemForm ?? part),
      message.refs.map((ref) => ref.systemForm ?? ref),
    ];
    systemForms.set(message, (form = { ...message, parts, refs }));
  }
  return form;
}

/** A run of user records. It is a copy, since other branches share the first of them. */
class JoinedMessage {
  readonly message: Message;
  /** Where the client puts what it attaches: after the results, and before the prompt. */
  private front = { parts: 0, refs: 0 };
  private isOnlyContext = true;

  constructor(first: Message) {
    this.message = Object.assign(newMessage(first.id, first.role, [], []), first, { parts: [], refs: [] });
    this.add(first);
  }

  add(record: Message): void {
    const { message, front } = this;
    const { parts, refs } = message;
    const isAttached = isContext(record);
    if (isAttached && !record.parts[0]?.inSystem && front.parts < parts.length) {
      for (const part of record.parts) parts.splice(front.parts++, 0, part);
      for (const ref of record.refs) refs.splice(front.refs++, 0, ref);
      return;
    }
    for (const part of record.parts) parts.push(part);
    for (const ref of record.refs) refs.push(ref);
    if (isAttached ? !record.parts[0]?.inSystem : record.parts.some(isClientResult))
      this.front = { parts: parts.length, refs: refs.length };
    if (isAttached) return;
    if (this.isOnlyContext) Object.assign(message, { id: record.id, time: record.time });
    if (message.origin === 'client') message.origin = record.origin;
    this.isOnlyContext = false;
  }
}

/** A history as it was at one request knows nothing of later ones. */
function requestAt(turn: Turn, prompt: Prompt): Request | undefined {
  if (!isRequest(prompt)) return turn.sent;
  if (turn === prompt.tip) return prompt;
  return turn.sent && (turn.sent.number ?? -1) <= (prompt.number ?? -1) ? turn.sent : undefined;
}

export function withCleared(message: Message, ids: Pick<ReadonlySet<string>, 'has'>): Message {
  const hit = message.parts.map((part) => part.kind === 'result' && ids.has(part.id ?? ''));
  if (!hit.includes(true)) return message;
  return { ...message, parts: message.parts.map((part, index) => (hit[index] ? { ...part, cleared: true } : part)) };
}
