import type { Message } from '../../transcript/message';
import type { Request, Turn } from '../../transcript/transcript';

/** One model call, which a log spreads over several lines. */
export interface LoggedCall extends Pick<Request, 'usage' | 'model' | 'time' | 'stated'> {
  reply: Turn | undefined;
  request: Request | undefined;
}

/** A full compaction, and the older records that stay in the list after its `anchor`. */
export interface Compaction {
  kind: 'compaction';
  uuids: string[];
  head: string | undefined;
  tail: string | undefined;
  anchor: string | undefined;
}

/** What the tree needs of one record. */
export interface Entry {
  uuid: string | undefined;
  /** Null for a root. Absent where the log has no links, and records simply follow each other. */
  parent: string | null | undefined;
  line: number;
  sidechain: boolean;
  agent: string | undefined;
  message: Message | undefined;
  call: LoggedCall | undefined;
  /** Whether the call had any usage by this line. It may get more while the entry waits for its parent. */
  billed: boolean;
  /** The start of a prompt, to name a thread by. */
  label: string | undefined;
  boundary: Compaction | { kind: 'clearing'; ids: string[] } | undefined;
}
