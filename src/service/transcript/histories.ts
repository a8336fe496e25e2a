// The histories that a file holds: each thread's live one, and the branches that were left or compacted away.
import { plural } from '../../core/text/format';
import type { Prompt, Thread, Transcript, Turn } from '../../core/transcript/transcript';
import type { HistoryRef } from './selection';

export interface HistoryChoice {
  ref: HistoryRef;
  label: string;
  description: string;
}

export interface FoundHistory extends HistoryChoice {
  prompt: Prompt;
}

/** Nothing if the file does not hold it, or no longer does. */
export function promptAt({ threads }: Transcript, { thread: number, at, branch }: HistoryRef): Prompt | undefined {
  const thread = threads[number];
  if (!thread || at !== undefined) return thread?.requests[at ?? 0];
  if (branch === undefined) return thread.head;
  const leaf = [...thread.leaves].find((turn) => turn !== thread.head.tip && lineOf(turn) === branch);
  return leaf && promptTo(thread, leaf);
}

/** Each thread's live history, then its branches, newest first. */
export function historiesOf({ threads }: Transcript): FoundHistory[] {
  return threads.flatMap((thread, number) => {
    const { label, head, requests } = thread;
    const live = { ref: { thread: number }, label, description: plural(requests.length, 'request'), prompt: head };
    const compacted = replacedTurns(thread);
    const branches = [...thread.leaves].flatMap((leaf): FoundHistory[] => {
      const branch = lineOf(leaf);
      if (leaf === head.tip || branch === undefined) return [];
      const kind = compacted.has(leaf) ? 'before a compaction' : head.setup.complete ? 'earlier request' : 'abandoned branch';
      const description = `ends on line ${branch}`;
      return [{ ref: { thread: number, branch }, label: `${label}, ${kind}`, description, prompt: promptTo(thread, leaf) }];
    });
    return [live, ...branches.reverse()];
  });
}

export function hasOtherHistories({ threads }: Transcript): boolean {
  const [{ leaves, head }] = threads;
  return threads.length > 1 || leaves.size > (head.tip && leaves.has(head.tip) ? 1 : 0);
}

function promptTo({ head }: Thread, leaf: Turn): Prompt {
  return leaf.sent ?? { tip: leaf, setup: head.setup, model: head.model };
}

function lineOf(leaf: Turn): number | undefined {
  let turn: Turn | undefined = leaf;
  while (turn && !turn.message) turn = turn.parent;
  return (turn?.answer ?? turn?.message)?.refs.at(-1)?.line;
}

function replacedTurns({ leaves }: Thread): Set<Turn> {
  const [seen, replaced] = [new Set<Turn>(), new Set<Turn>()];
  for (const leaf of leaves) {
    for (let turn: Turn | undefined = leaf; turn && !seen.has(turn); turn = turn.parent) {
      seen.add(turn);
      if (turn.replaces) replaced.add(turn.replaces);
    }
  }
  return replaced;
}
