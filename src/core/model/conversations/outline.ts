// What is compared of a logged call, to find the call that it goes on from.
import { readsAsSummary } from '../transcript/stand-in';
import { commonEnds } from '../../base/text/common-ends';
import { hashText, mixHashes } from '../../base/text/hash';
import { loadParts } from '../transcript/body';
import { isInstruction, type Message } from '../transcript/message';
import { type Prompt, type Turn, turnsTo } from '../transcript/transcript';
import { isSameModel } from '../providers/model-name';

/** Small enough to keep for every call. */
export interface CallOutline {
  model: string | undefined;
  /** The tools and the system prompt, wherever the request holds it. */
  preamble: Message[];
  preambleKey: number;
  /** How many turns of the model the history holds. */
  replies: number;
  chars: number;
  first: Message | undefined;
  last: Message | undefined;
  /** Stand for all the messages, and for all but the last. */
  key: number;
  keyBeforeLast: number;
}

export interface Contents {
  outline: CallOutline;
  /** A key for each block of the messages. */
  blocks: number[];
  /** The keys of the two blocks in front of the newest reply. */
  beforeReply: number[];
  /** For each leading run of messages, shortest first: its key, and how many turns of the model it holds. */
  prefixes: { key: number; replies: number }[];
}

/** Two system prompts belong to one agent if this share of the longer one is in both. */
const SHARED_TEXT = 0.5;

/** With `base`, which is an earlier call that this one only adds to, the blocks and prefixes are those of the added messages. */
export function contentsOf({ tip, setup, model }: Prompt, base?: { tip: Turn | undefined; outline: CallOutline }): Contents {
  const preamble = [...(base?.outline ?? setup).preamble];
  const blocks: number[] = [];
  const prefixes: Contents['prefixes'] = [];
  let { key = 0, replies = 0, chars = 0, first, last } = base?.outline ?? {};
  let replyAt = 0;
  for (const { message } of turnsTo(tip, base?.tip)) {
    if (message && !last && isInstruction(message)) preamble.push(message);
    else if (message) {
      if (message.role === 'assistant' && last?.role !== 'assistant') [replies, replyAt] = [replies + 1, blocks.length];
      for (const part of message.parts) {
        const block = part.hash ?? hashText(String(message.id));
        blocks.push(block);
        key = mixHashes(key, block);
        chars += part.chars;
      }
      prefixes.push({ key, replies });
      first ??= message;
      last = message;
    }
  }
  let preambleKey = 0;
  for (const part of preamble.flatMap(({ parts }) => parts)) {
    preambleKey = mixHashes(preambleKey, part.hash ?? part.chars);
    if (!base) chars += part.chars;
  }
  const keyBeforeLast = prefixes.at(-2)?.key ?? base?.outline.key ?? 0;
  const beforeReply = blocks.slice(Math.max(0, replyAt - 2), replyAt);
  return {
    outline: { model, preamble, preambleKey, replies, chars, first, last, key, keyBeforeLast },
    blocks,
    beforeReply,
    prefixes,
  };
}

/** Whether the two have one agent's system prompt, though perhaps with a new timestamp or note in it. */
export function isSameAgent(a: CallOutline, b: CallOutline): boolean {
  if (a.preambleKey === b.preambleKey) return true;
  const [first, second] = [systemText(a), systemText(b)];
  return sharedChars(first, second) >= Math.max(first.length, second.length) * SHARED_TEXT;
}

/** Whether they are for different jobs even at a glance, as a title request is beside the conversation that it names. */
export function looksDifferent(a: CallOutline, b: CallOutline): boolean {
  const hasTools = ({ preamble }: CallOutline): boolean => preamble.some(({ parts }) => parts[0]?.kind === 'definition');
  return (
    !isSameModel(a.model, b.model) || hasTools(a) !== hasTools(b) || Math.min(a.chars, b.chars) * 4 < Math.max(a.chars, b.chars)
  );
}

/** Some harnesses keep the whole history in one message, and add to its text. */
export function extendsLastMessage(before: CallOutline, after: CallOutline): boolean {
  if (!before.last || !after.last || before.keyBeforeLast !== after.keyBeforeLast || after.chars <= before.chars) return false;
  return textOf([after.last]).startsWith(textOf([before.last]));
}

export function holdsSummary(message: Message | undefined): boolean {
  return message !== undefined && loadParts(message).some(({ restarts, text }) => restarts === true || readsAsSummary(text));
}

function systemText({ preamble }: CallOutline): string {
  return textOf(preamble.filter(({ parts }) => parts[0]?.kind !== 'definition'));
}

function textOf(messages: Message[]): string {
  return messages.flatMap((message) => loadParts(message).map(({ text }) => text)).join('\n');
}

/** The common start and end, and the sentences in between that both hold. */
function sharedChars(a: string, b: string): number {
  const { start, end } = commonEnds(a, b);
  const sentences = (text: string): string[] => text.slice(start, text.length - end).split(/(?<=[.\n])/);
  const known = new Set(sentences(a));
  return sentences(b).reduce((shared, sentence) => shared + (known.has(sentence) ? sentence.length : 0), start + end);
}
