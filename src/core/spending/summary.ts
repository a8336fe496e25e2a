// What is kept of one file to add up spending. It holds numbers and names but no message text.
import type { Bill } from '../run/cost/bill';
import type { Cause } from '../run/misses/cause';
import type { UsageTotals } from '../model/transcript/usage';
import type { FileSession } from '../model/transcript/sessions';

export type ContentKind = 'tool' | 'user' | 'client' | 'summary' | 'missing' | 'assistant' | 'thinking' | 'image';

/** A piece of the history, and the calls that sent it. */
export interface ContentSummary {
  kind: ContentKind;
  /** Or the kind of text that the client added. */
  tool?: string;
  /** The file that the tool read or changed. */
  file?: string;
  tokens: number;
  /** The first and the last call that sent it. */
  first: number;
  last: number;
  /** Its message's index in the history of those calls, and its line. */
  index: number;
  line: number;
  /** The live history still holds it. */
  live: boolean;
}

/** A call's bill for its prompt, by what the prompt held. In US dollars. */
export interface PromptShares {
  /** For each token of every content that the call sent, and on top of that for each token of those that it sent first. */
  perToken: number;
  perNewToken: number;
  preamble: number;
  /** What the recorded size holds beyond the preamble and the logged messages. */
  unlogged: number;
  /** What a miss cost beyond reading the same tokens. */
  miss?: { cause: Cause; cost: number };
}

/** An estimate of the output that was written beyond the logged count. */
export interface UnloggedOutput {
  tokens: number;
  cost: number;
}

export interface CallSummary {
  /** The same in every file that repeats the call. Absent where nothing tells a repeat. */
  key?: number;
  time?: number;
  model?: string;
  /** Its place among its thread's requests, and in the file. */
  request?: number;
  line: number;
  /** How many calls it stands for, where the log gives only their sum. */
  count?: number;
  usage: UsageTotals;
  /** Where the log lacks the final count. Its cost is 0 without a price. */
  unloggedOutput?: UnloggedOutput;
  /** Absent without a price. */
  price?: { bill: Bill; shares: PromptShares };
}

export interface ThreadSummary {
  calls: CallSummary[];
  contents: ContentSummary[];
}

/** Why a file's figures may be too low. */
export type Gap = 'damaged' | 'no-usage' | 'no-input' | 'cache-unsplit' | 'partly-priced';

/** What a file shows of its agent, for advice that has to hold for all sessions. */
export interface Habits {
  format: string;
  release?: string;
  /** The tools, servers and skills that were used. */
  uses: string[];
}

export interface FileSummary {
  habits: Habits;
  folder?: string;
  sessionId?: string;
  /** Of the session that started it, in a subagent's own file. */
  parentSessionId?: string;
  /** The paths of its subagents' files, if they were looked for. */
  subagents?: string[];
  /** What the client itself says that the session cost, up to a line. */
  clientTotal?: { cost: number; line: number };
  /** What that total holds beyond the calls in `threads`. */
  unshown?: CallSummary[];
  /** Of a file that holds several. */
  sessions?: Omit<FileSession, 'title'>[];
  gaps: Gap[];
  threads: ThreadSummary[];
}

export interface SummarizedFile {
  path: string;
  /** Milliseconds since 1970. It dates the calls that have no time of their own. */
  modified: number;
  summary: FileSummary;
}
