// A run: a session's own file, and the files that its subagents wrote.
import { shortPath } from '../../base/text/paths';
import { refOfPart } from '../transcript/body';
import type { Message } from '../transcript/message';
import { listMessages, type Thread, type Transcript } from '../transcript/transcript';

export interface SubagentLog {
  path: string;
  /** The call that started it, if the log says. */
  callId: string | undefined;
  transcript: Transcript;
}

export interface RunThread {
  /** Of a subagent's own file. Absent for a thread of the session's. */
  file?: string;
  /** The file that holds it, and its number there. */
  transcript: Transcript;
  number: number;
  /** The last line of what a fork copied from its parent, or 0. */
  copiedUpTo: number;
}

export interface Run {
  /** The session's own file. */
  transcript: Transcript;
  subagents: readonly SubagentLog[];
  /** Why each subagent's file that is not included could not be read. */
  unread: readonly string[];
  /** The session with the threads of all files. `threads` says where each of them stands. */
  joined: Transcript;
  threads: RunThread[];
  /** If the transcript is itself a subagent's: reads the whole session that it belongs to. */
  readSession?: () => Promise<Run | undefined>;
}

/** Some producers number the calls of each agent from 0, so a shorter id does not tell one call from another. */
const UNIQUE_ID_CHARS = 16;

export function joinRun(transcript: Transcript, subagents: readonly SubagentLog[] = [], unread: readonly string[] = []): Run {
  const inOwnFile = new Set(subagents.flatMap(({ callId }) => callId ?? []));
  const [threads, places]: [Thread[], RunThread[]] = [[], []];
  const calls = new Set<string>();
  const files: (Partial<SubagentLog> & { transcript: Transcript })[] = [{ transcript }, ...subagents];
  for (const { path: file, callId, transcript: own } of files)
    own.threads.forEach((thread, number) => {
      // A parent's log may repeat a part of what a subagent's own file holds.
      if (number > 0 && inOwnFile.has(thread.startedBy ?? '')) return;
      const copiedUpTo = number === 0 && subagents.length > 0 ? noteCalls(thread, calls) : 0;
      threads.push(file === undefined ? thread : { ...thread, startedBy: (number === 0 && callId) || (thread.startedBy ?? '') });
      places.push({ file, transcript: own, number, copiedUpTo });
    });
  const joined = subagents.length > 0 ? { ...transcript, threads: threads as Transcript['threads'] } : transcript;
  return { transcript, subagents, unread, joined, threads: places };
}

/** In a file of several sessions: only the one that holds the thread, with its subagents. */
export function selectSession(run: Run, { session, whole }: Thread): Run {
  const own = session ?? whole?.session;
  if (!own) return run;
  const isOwn = (_each: unknown, at: number): boolean => run.joined.threads[at]?.session === own;
  const { title = run.joined.title, folder = run.joined.folder } = own;
  const threads = run.joined.threads.filter(isOwn) as Transcript['threads'];
  return { ...run, joined: { ...run.joined, title, folder, threads }, threads: run.threads.filter(isOwn) };
}

/** Adds the thread's calls to those that are known, and returns the last line with a known call or its result. */
function noteCalls(thread: Thread, known: Set<string>): number {
  const own = new Set<string>();
  let copiedUpTo = 0;
  for (const message of listMessages(thread))
    message.parts.forEach(({ kind, id = '' }, position) => {
      if (known.has(id)) copiedUpTo = Math.max(copiedUpTo, refOfPart(message, position)?.line ?? 0);
      else if (kind === 'call' && id.length >= UNIQUE_ID_CHARS) own.add(id);
    });
  for (const id of own) known.add(id);
  return copiedUpTo;
}

/** Each once, whichever files repeat it. */
export function countToolCalls({ transcript, joined }: Run): number {
  if (joined === transcript) return transcript.toolCalls;
  const calls = joined.threads.flatMap(listMessages).flatMap(({ parts }) => parts.filter(({ kind }) => kind === 'call'));
  return new Set(calls.map((call) => (call.id && call.id.length >= UNIQUE_ID_CHARS ? call.id : call))).size;
}

/** The subagent's file that holds each message, where one does. */
export function mapMessagesToFiles({ joined, threads }: Run): Map<Message, string> {
  return new Map(
    joined.threads.flatMap((thread, at) => {
      const file = threads[at]?.file;
      return file === undefined ? [] : listMessages(thread).map((message) => [message, file] as const);
    }),
  );
}

export function describeLine({ line, subagentFile: file }: { line: number; subagentFile?: string }): string {
  return `line ${line}${file === undefined ? '' : ` of ${shortPath(file, 1)}`}`;
}
