// The moments of a run, with those in its subagents' own files.
import { mapMessagesToFiles, type Run, type RunThread } from '../model/conversations/run';
import type { Moment, MomentMatch } from '../run/moments/model';
import { findMoments } from '../run/moments/moments';

/** Where there is a `subagentFile`, the lines, the thread and the request are that file's. */
export interface RunMoment extends Moment {
  subagentFile?: string;
  evidence: (Moment['evidence'][number] & { subagentFile?: string })[];
}

export interface FoundInRun {
  moment: RunMoment;
  match: MomentMatch;
  place: RunThread;
}

/** Most serious first. */
export function findRunMoments(run: Run): FoundInRun[] {
  const found = findMoments(run.joined);
  const files = found.length > 0 ? mapMessagesToFiles(run) : undefined;
  return found.flatMap(({ moment, match }) => {
    const place = run.threads[moment.thread];
    if (!place || moment.line <= place.copiedUpTo) return [];
    const { file, number: thread } = place;
    // A claim may rest on a check that failed in another file.
    const evidence = moment.evidence.map((own, at) => {
      const message = match.evidence[at]?.at.message;
      const other = message && files?.get(message);
      return other ? { ...own, subagentFile: other } : own;
    });
    return { moment: { ...moment, ...(file && { subagentFile: file }), thread, evidence }, match, place };
  });
}
