// The sessions of a file. Most files hold one; an evaluation's log or an agent's database holds many.
import type { SessionInfo, Thread, Transcript } from './transcript';

export interface FileSession extends SessionInfo {
  /** Its own thread, and how many it has with those of its subagents, which follow. */
  thread: number;
  threads: number;
}

/** None for a file that is one session. */
export function listSessions({ threads }: Pick<Transcript, 'threads'>): FileSession[] {
  const sessions = new Map<SessionInfo, FileSession>();
  for (const [thread, { session }] of threads.entries()) {
    const listed = session && (sessions.get(session) ?? { ...session, thread, threads: 0 });
    if (listed) sessions.set(session, Object.assign(listed, { threads: listed.threads + 1 }));
  }
  return [...sessions.values()];
}

/** The numbers of the threads that a session's own thread started. None for a subagent's thread. */
export function listSubagentThreads({ threads }: Transcript, thread: Thread): number[] {
  const [own = 0, ...others] = threads.flatMap(({ session }, number) => (session === thread.session ? [number] : []));
  return threads[own] === thread ? others : [];
}

/** The session that a subagent's log belongs to, through any number of subagents. A circle of them ends the walk. */
export function findRoot<Log>(log: Log, findParent: (log: Log) => Log | undefined): Log {
  const chain = new Set([log]);
  let root = log;
  for (const link of chain) chain.add((root = findParent(link) ?? link));
  return root;
}

/** A session's name in lists of many files. */
export function nameSession(path: string, session: Pick<SessionInfo, 'id'> | undefined): string {
  return session ? `${path}#${session.id}` : path;
}
