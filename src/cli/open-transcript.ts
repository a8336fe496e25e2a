import { basename } from 'node:path';
import { getHeapStatistics } from 'node:v8';
import { InputError, nameFile, type Warning } from '../core/base/common/errors';
import { openIndexer } from '../io/open-indexer';
import { formatBytes } from '../core/base/text/format';
import type { Transcript } from '../core/model/transcript/transcript';
import { displayName } from '../io/file-errors';
import { openInput } from '../io/input';
import { neighboursOf } from '../io/neighbours';
import { progressLine } from './progress-line';
import { tuneForFile } from './v8-flags';
import type { ByteSource } from '../core/base/bytes/bytes';
import { listSessions } from '../core/model/transcript/sessions';
import type { Run } from '../core/model/conversations/run';
import { SubagentFiles } from '../io/subagent-files';
import type { Host } from '../core/read/reader/reader';

/** To ask for the heap's size is slow, and this much of a file cannot fill what `checkHeap` leaves free. */
const PROGRESS_BYTES = 1 << 19;
/** V8's limit includes this much for new objects, where an index cannot stay. */
const YOUNG_BYTES = 48 << 20;
/** The commands need room to work on the index. */
const MOST_SHARE = 0.75;

export interface OpenFile {
  source: ByteSource;
  /** Reads the files of its subagents too. */
  readRun(): Promise<Run>;
}

/** Indexes a file and works on it. Errors that name no file get this one's name. */
export async function withTranscript<T>(
  path: string,
  work: (transcript: Transcript, file: OpenFile) => T | Promise<T>,
  options?: Pick<Host, 'skipsHints'>,
): Promise<T> {
  const input = await openInput(path);
  const subagents = new SubagentFiles(path);
  const progress = progressLine();
  const { size } = input.source;
  tuneForFile(size);
  let next = 0;
  const onProgress = (done: number): void => {
    if (done < next) return;
    next = done + PROGRESS_BYTES;
    checkHeap();
    progress.draw(`Reading ${formatBytes(size)}: ${Math.floor((100 * done) / size)}%`);
  };
  try {
    const indexer = await openIndexer(input.source, neighboursOf(path), options);
    const transcript = indexer.read({ onProgress });
    progress.clear();
    let run: Promise<Run> | undefined;
    return await work(transcript, { source: input.source, readRun: () => (run ??= subagents.readRun(transcript)) });
  } catch (error) {
    progress.clear();
    throw nameFile(error, displayName(path));
  } finally {
    input.close();
    subagents.close();
  }
}

/** At the limit itself, Node aborts with a dump that names no file. */
function checkHeap(): void {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  if (used <= MOST_SHARE * (limit - YOUNG_BYTES)) return;
  throw new InputError(
    `its index needs more than Node's heap of ${formatBytes(limit - YOUNG_BYTES)}; raise that with NODE_OPTIONS=--max-old-space-size=<megabytes>`,
  );
}

/** What could not be read of the subagents' files. A warning's `line` is one of the session's own file, so theirs are in the text. */
export function listUnread({ subagents, unread }: Run): Warning[] {
  const partly = subagents.flatMap(({ path, transcript }) =>
    transcript.warnings.map(({ message, line }) => `${basename(path)}${line ? `, line ${line}` : ''}: ${message}`),
  );
  return [...unread, ...partly].map((message) => ({ code: 'unread-subagent', message }));
}

/** The file's own warnings, and that a command which takes one history was not told which of several sessions. */
export function listWarnings(transcript: Transcript, thread: number | undefined): Warning[] {
  const sessions = thread === undefined ? listSessions(transcript).length : 0;
  const message = `this is the first of the file's ${sessions} sessions; "inspect" lists them, and --thread chooses one`;
  return sessions > 1 ? [...transcript.warnings, { code: 'several-sessions', message }] : transcript.warnings;
}
