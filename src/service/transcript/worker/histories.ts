// The histories that a file holds: each thread's live one, and the branches that were left or compacted away.
import { conversationOf, conversationsOf } from '../../../core/model/conversations/conversations';
import { oneLine, plural } from '../../../core/base/text/format';
import { findEndingCalls } from '../../../core/model/conversations/replies';
import { loadParts } from '../../../core/model/transcript/body';
import { buildHistory, isRequest } from '../../../core/model/transcript/history';
import { type Message, speakerOf } from '../../../core/model/transcript/message';
import type { Prompt, Thread, Transcript, Turn } from '../../../core/model/transcript/transcript';
import type { HistoryRef } from '../selection';
import { writeHeadline } from './messages/headline';
import { subagentFilesOf } from './subagents';
import { isContext } from '../../../core/model/transcript/injected';

export interface HistoryChoice {
  ref: HistoryRef;
  label: string;
  description: string;
  /** A line of its text, which tells it from the others. */
  detail?: string;
  /** On which a branch ends. */
  line?: number;
  /** A compaction replaced it. */
  compacted?: boolean;
}

interface FoundHistory extends HistoryChoice {
  prompt: Prompt;
}

/** Each quote costs a read. */
const MOST_QUOTED = 300;
const QUOTED = 40;

/** Nothing if the file does not hold it, or no longer does. */
export function promptAt({ threads }: Transcript, { thread: number, conversation, at, branch }: HistoryRef): Prompt | undefined {
  const thread = threads[number];
  const part = thread && conversation !== undefined ? conversationsOf(thread)[conversation]?.thread : thread;
  if (!thread || !part) return undefined;
  if (at !== undefined) return thread.requests[at];
  if (branch === undefined) return part.head;
  const leaf = findBranches(thread).find(({ name }) => name === branch)?.leaf;
  return leaf && promptTo(thread, leaf);
}

/** For the picker: the main history, its log's conversations, and then the other threads and branches. */
export function listHistoryChoices(transcript: Transcript): HistoryChoice[] {
  const all = listHistories(transcript).toSpliced(1, 0, ...conversationChoices(transcript));
  return all.map(({ prompt, ...choice }, at) => ({ ...choice, detail: at < MOST_QUOTED ? quotePrompts(prompt) : undefined }));
}

/** The first prompt says what a history is about, and the last one where it parts from others like it. */
function quotePrompts(prompt: Prompt): string | undefined {
  const { preamble, messages } = buildHistory(prompt);
  const prompts = messages.filter((message) => speakerOf(message) === 'user' && !message.origin);
  const quoted = [
    ['', prompts[0]],
    ['Last: ', prompts.length > 1 ? prompts.at(-1) : undefined],
    ['System: ', prompt.setup.complete ? preamble.find(({ parts }) => parts[0]?.kind === 'text') : undefined],
  ] as const;
  return (
    quoted
      .flatMap(([label, message]) =>
        message ? `${label}“${oneLine(writeHeadline(loadParts(message), { message }), QUOTED)}”` : [],
      )
      .join(' · ') || undefined
  );
}

/** The longest first. None where a thread is one conversation. */
function conversationChoices({ threads }: Transcript): FoundHistory[] {
  return threads.flatMap((whole, thread) => {
    const all = conversationsOf(whole).map((each) => ({
      ...each,
      calls: [...each.thread.requests, ...(each.thread.unmetered ?? [])],
    }));
    return (all.length > 1 ? all : [])
      .sort((a, b) => b.calls.length - a.calls.length)
      .map(({ number, name, calls, thread: { head } }) => ({
        ref: { thread, conversation: number },
        label: `Conversation ${number}${name ? `: ${oneLine(name, 60)}` : ''}`,
        description: [
          plural(calls.length, 'call'),
          `from line ${calls.reduce((first, { line }) => Math.min(first, line), Infinity)}`,
          head.model && oneLine(head.model, 50),
        ]
          .filter(Boolean)
          .join(' · '),
        prompt: head,
      }));
  });
}

/** Each thread's live history, then its branches, newest first. */
export function listHistories({ threads }: Transcript): FoundHistory[] {
  return threads.flatMap((thread, number) => {
    const { label, head, requests } = thread;
    const live = { ref: { thread: number }, label, description: plural(requests.length, 'request'), prompt: head };
    const compacted = replacedTurns(thread);
    const branches = findBranches(thread).map(({ leaf, name, last }): FoundHistory => {
      const kind = compacted.has(leaf) ? 'before a compaction' : head.setup.complete ? 'earlier request' : 'abandoned branch';
      const line = last.refs.at(-1)?.line;
      const ref = { thread: number, branch: name };
      return {
        ref,
        label: `${label}, ${kind}`,
        description: `ends on line ${line}`,
        line,
        compacted: compacted.has(leaf),
        prompt: promptTo(thread, leaf),
      };
    });
    return [live, ...branches.reverse()];
  });
}

/** The logged calls whose reply stands in no later request, each as the history that shows it. */
export function listEndingCalls({ threads }: Transcript): FoundHistory[] {
  return threads.flatMap((whole, thread) =>
    [...findEndingCalls(whole)].flatMap((prompt) => {
      if (!prompt.reply) return [];
      const description = `on line ${prompt.line}`;
      if (isRequest(prompt))
        return { ref: { thread, at: prompt.number }, label: `Reply to request ${prompt.number}`, description, prompt };
      const { number, thread: own } = conversationOf(whole, prompt);
      const ref = { thread, conversation: own === whole ? undefined : number };
      return own.head.reply === prompt.reply ? { ref, label: `Last reply of conversation ${number}`, description, prompt } : [];
    }),
  );
}

export function hasOtherHistories(transcript: Transcript): boolean {
  const { threads } = transcript;
  const [main] = threads;
  const hasBranches = main.leaves.list().some((leaf) => leaf !== main.head.tip);
  return threads.length > 1 || hasBranches || conversationsOf(main).length > 1 || subagentFilesOf(transcript).length > 0;
}

function promptTo({ head }: Thread, leaf: Turn): Prompt {
  return leaf.sent ?? { tip: leaf, setup: head.setup, model: head.model };
}

/** A request log stores a message once, so several branches can end in the same one. */
function findBranches({ leaves, head }: Thread): { leaf: Turn; name: string; last: Message }[] {
  const seen = new Map<Message['id'], number>();
  return leaves.list().flatMap((leaf) => {
    let turn: Turn | undefined = leaf;
    while (turn && (!turn.message || isContext(turn.message))) turn = turn.parent;
    const last = turn?.answer ?? turn?.message;
    if (!last) return [];
    const earlier = seen.get(last.id) ?? 0;
    seen.set(last.id, earlier + 1);
    return leaf === head.tip ? [] : [{ leaf, name: `${last.id}/${earlier}`, last }];
  });
}

function replacedTurns({ leaves }: Thread): Set<Turn> {
  const [seen, replaced] = [new Set<Turn>(), new Set<Turn>()];
  for (const leaf of leaves.list()) {
    for (let turn: Turn | undefined = leaf; turn && !seen.has(turn); turn = turn.parent) {
      seen.add(turn);
      if (turn.replaces) replaced.add(turn.replaces);
    }
  }
  return replaced;
}
