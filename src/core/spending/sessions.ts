import { compareWithClient, type FileShare } from './client-totals';
import type { SessionTotals, Totals } from './report';
import type { FileSummary } from './summary';
import { addTotals, costliestFirst, isEmpty, noTotals } from './totals';
import { findRoot, nameSession, type FileSession } from '../model/transcript/sessions';

export interface FileTotals extends Pick<FileSummary, 'sessionId' | 'parentSessionId'> {
  path: string;
  /** In a file that holds several. */
  session?: Omit<FileSession, 'title'>;
  project: string;
  time: number;
  totals: Totals;
  share: FileShare;
}

/** A subagent's file counts for the session that started it, if that is among the files. */
export function groupSessions(files: readonly FileTotals[]): SessionTotals[] {
  // A subagent's file may carry its parent's id as its own.
  const owners = files.filter(({ sessionId, parentSessionId }) => sessionId !== undefined && sessionId !== parentSessionId);
  const byId = new Map(owners.map((file) => [file.sessionId, file]));
  const sessions = new Map<FileTotals, SessionTotals>();
  for (const file of files) {
    if (isEmpty(file.totals)) continue;
    const root = findRoot(file, ({ parentSessionId }) => byId.get(parentSessionId));
    let session = sessions.get(root);
    if (!session)
      sessions.set(
        root,
        (session = {
          name: nameSession(root.path, root.session),
          thread: root.session?.thread,
          ...noTotals(),
          project: root.project,
          files: [root.path],
          time: 0,
        }),
      );
    addTotals(session, file.totals);
    session.time = Math.max(session.time, file.time);
    if (file !== root) session.files.push(file.path);
  }
  const shares = new Map(files.map(({ path, share }) => [path, share]));
  for (const [root, session] of sessions) {
    const clientTotal = compareWithClient(
      root.share,
      session.files.slice(1).flatMap((path) => shares.get(path) ?? []),
    );
    if (clientTotal) session.clientTotal = clientTotal;
  }
  return [...sessions.values()].sort(costliestFirst);
}
