// What a backtest knows of the program that wrote a transcript.
import type { Thread, Transcript } from '../model/transcript/transcript';
import { resumerFor, settingsFor } from '../read/formats/list';
import type { AgentSettings } from '../read/reader/settings';

export interface Agent {
  release?: string;
  /** The context window that the log states. */
  window?: number;
  settings?: AgentSettings;
  /** If a cut copy of the session can be resumed. */
  resumes?: { sharesCache: boolean };
  /** The thread is a subagent's. */
  isSubagent?: boolean;
  /** All threads of the file, since a subagent may use what the main thread does not. */
  threads?: readonly Thread[];
}

export function identifyAgent({ format, release, window, threads, parentSessionId }: Transcript, thread: Thread): Agent {
  const isSubagent = parentSessionId !== undefined || (thread.whole ?? thread) !== threads[0];
  // The log states the window of the main thread's last model.
  const { model } = threads[0].head;
  const isInWindow =
    (!isSubagent || thread.head.model === model) && thread.requests.every(({ usage }) => usage.prompt <= (window ?? 0));
  return {
    release,
    window: isInWindow ? window : undefined,
    settings: settingsFor(format),
    resumes: isSubagent ? undefined : resumerFor(format),
    isSubagent,
    threads,
  };
}
