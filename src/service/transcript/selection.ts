// What the user has chosen to look at. Everything in the view follows from this and the file.
import * as v from 'valibot';
import type { DraftStep } from '../../core/compaction/draft';
import { LIMITS } from '../../core/common/limits';
import type { UserPrices } from '../../core/providers/prices';
import type { Tokenizer } from '../../core/tokens/measure';

/** A thread's live history, unless a request (from 0) or the last line of a branch is named. */
export interface HistoryRef {
  thread: number;
  at?: number;
  branch?: number;
}

export interface ViewSelection {
  history: HistoryRef;
  draft: DraftStep[];
  pins: number[];
  model?: string;
  cold: boolean;
  keepThinking: boolean;
}

export interface Settings {
  tokenizer: Tokenizer;
  prices: UserPrices;
  keepRecent?: number;
  snipLimit?: number;
}

export const LIVE: HistoryRef = { thread: 0 };

export function keyOf({ thread, at, branch }: HistoryRef): string {
  return at !== undefined ? `${thread} at ${at}` : branch !== undefined ? `${thread} branch ${branch}` : String(thread);
}

export const WHOLE = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
export const INDICES = v.pipe(v.array(WHOLE), v.maxLength(LIMITS.planIndices));
export const HISTORY = v.object({ thread: WHOLE, at: v.optional(WHOLE), branch: v.optional(WHOLE) });

const off = v.optional(v.boolean());
const STEP = v.variant('kind', [
  v.object({ kind: v.literal('Excerpt'), indices: INDICES, off }),
  v.object({ kind: v.literal('Snip'), indices: INDICES, limit: WHOLE, off }),
  v.object({ kind: v.literal('DropOldest'), upTo: WHOLE, off }),
]);
export const DRAFT = v.pipe(v.array(STEP), v.maxLength(LIMITS.planSteps));
