// The subagents that a thread's totals leave out, since each has a cache and requests of its own.
import type { HistoryAnalysis } from '../../../core/analysis/history-analysis';
import { oneLine } from '../../../core/base/text/format';
import { loadText } from '../../../core/model/transcript/body';
import { gistOfCall } from '../../../core/model/transcript/call-gist';
import { buildTimeline } from '../../../core/run/cost/timeline';
import { listMessages, type SubagentFile, type Transcript } from '../../../core/model/transcript/transcript';
import { listSubagentThreads } from '../../../core/model/transcript/sessions';
import { threadOf } from '../../../core/model/conversations/select';

export interface Subagents {
  /** Those in this file. */
  threads: { thread: number; label: string; requests: number; cost: number | null }[];
  /** Paths from the transcript's folder. */
  files: string[];
}

const found = new WeakMap<Transcript, SubagentFile[]>();

/** It looks at the disk once for each reading of the file. */
export function subagentFilesOf(transcript: Transcript): SubagentFile[] {
  if (!found.has(transcript)) found.set(transcript, transcript.subagentFiles?.() ?? []);
  return found.get(transcript) ?? [];
}

/** What the call that started each subagent's file asked of it, where that is known. */
export function listSubagentTasks(transcript: Transcript): (string | undefined)[] {
  const files = subagentFilesOf(transcript);
  const tasks = new Map<string | undefined, string | undefined>(files.map(({ callId }) => [callId, undefined]));
  for (const message of files.length > 0 ? listMessages(transcript.threads[0]) : [])
    for (const [position, { kind, id }] of message.parts.entries())
      if (kind === 'call' && id !== undefined && tasks.has(id))
        tasks.set(id, oneLine(gistOfCall(loadText(message, position)), 120));
  return files.map(({ callId }) => tasks.get(callId));
}

export function subagentsOf({ transcript, thread: shown, prices, modelOverride }: HistoryAnalysis): Subagents {
  // Totals that a log gives for a whole session include its subagents.
  if ((shown !== transcript.threads[0] && !shown.session) || transcript.lacks.includes('call-usage'))
    return { threads: [], files: [] };
  const threads = listSubagentThreads(transcript, shown).map((number) => {
    const thread = threadOf(transcript, number);
    return {
      thread: number,
      label: thread.label,
      requests: thread.requests.length,
      cost: buildTimeline(thread, prices, modelOverride).cost,
    };
  });
  return { threads, files: subagentFilesOf(transcript).map(({ path }) => path) };
}

/** A thread of the same file, or a place among the transcript's subagent files. */
export type SubagentLink = { thread: number } | { file: number };

/** The subagent that a tool call started, if it did. Its own file comes first, since its parent's may hold only a part. */
export function subagentOf(transcript: Transcript, callId: string): SubagentLink | undefined {
  const file = subagentFilesOf(transcript).findIndex((subagent) => subagent.callId === callId);
  const thread = transcript.threads.findIndex(({ startedBy }) => startedBy === callId);
  return file >= 0 ? { file } : thread >= 0 ? { thread } : undefined;
}
