// What went wrong in a run and in its subagents, and where the editor can show each such place.
import type { HistoryAnalysis } from '../../../../core/analysis/history-analysis';
import { findRunMoments, type FoundInRun, type RunMoment } from '../../../../core/analysis/run-moments';
import type { Run, RunThread } from '../../../../core/model/conversations/run';
import { threadOf } from '../../../../core/model/conversations/select';
import { buildHistory } from '../../../../core/model/transcript/history';
import type { Message, MessageRef } from '../../../../core/model/transcript/message';
import { findRunFindings } from '../../../../core/run/findings/findings';
import type { PartAt, RunFinding } from '../../../../core/run/findings/model';
import type { HistoryRef } from '../../selection';
import { listHistories } from '../histories';
import { unseenTurns } from './matcher';
import { findingsOf } from './outline';

/** The subagent in which something happened. */
export interface InSubagent {
  /** Its place among the run's subagent files, if it has a file of its own. */
  file?: number;
  /** The message in its live history. */
  index?: number;
  /** The message of the shown history with the call that started it. */
  startedAt?: number;
}

/** `index` is always one of the history that is shown. */
export type ShownFinding = RunFinding & { subagent?: InSubagent };
export type ShownMoment = RunMoment & { index?: number; subagent?: InSubagent };

export interface Review {
  moments: ShownMoment[];
  findings: ShownFinding[];
  /** Why each subagent's file that is not included could not be read. */
  unread: readonly string[];
}

/** A history that holds a part, and its place there. */
export interface Spot {
  history: HistoryRef;
  index: number;
  part: number;
  /** The message with which the work that led to it began. */
  from: number;
}

const knownMoments = new WeakMap<Run, FoundInRun[]>();
const knownFindings = new WeakMap<object, RunFinding[]>();

function getMoments(run: Run): FoundInRun[] {
  if (!knownMoments.has(run)) knownMoments.set(run, findRunMoments(run));
  return knownMoments.get(run) ?? [];
}

/** A subagent's own file is read anew when it changes, but a thread of a growing session stays the same object. */
function getFindings(place: RunThread): RunFinding[] {
  const { file, transcript, number, copiedUpTo } = place;
  const thread = threadOf(transcript, number);
  const key = file === undefined ? place : thread;
  if (!knownFindings.has(key))
    knownFindings.set(key, findRunFindings(transcript, number, { messages: buildHistory(thread.head).messages }).findings);
  return knownFindings.get(key)?.filter(({ line }) => line > copiedUpTo) ?? [];
}

/** A history joins and copies messages, but keeps their references. */
function indexByRef(messages: readonly Message[]): (at: PartAt) => number | undefined {
  const indices = new Map<MessageRef | undefined, number>();
  messages.forEach(({ refs }, index) => refs.forEach((ref) => indices.set(ref, index)));
  return ({ message }) => indices.get(message.refs[0]);
}

/** Where a part stands in the live history of a subagent's own file. It opens at its first thread. */
export function locateInSubagent({ subagents }: Run, path: string | undefined, at?: PartAt): Pick<InSubagent, 'file' | 'index'> {
  const file = subagents.findIndex((subagent) => subagent.path === path);
  const head = subagents[file]?.transcript.threads[0].head;
  return head ? { file, index: at && indexByRef(buildHistory(head).messages)(at) } : {};
}

/** It is of the whole run, whichever thread is shown, so that the lists stay the same while the reader follows them. */
export function reviewRun(analysis: HistoryAnalysis, run: Run): Review {
  const { messages } = analysis.measured.history;
  const shown = analysis.transcript.threads.indexOf(analysis.thread.whole ?? analysis.thread);
  const findIndex = indexByRef(messages);
  const starts = new Map<string | undefined, number>();
  messages.forEach(({ parts }, index) => parts.forEach(({ kind, id }) => kind === 'call' && id && starts.set(id, index)));
  const toSubagent = (place: RunThread, at?: PartAt): InSubagent | undefined =>
    place === run.threads[0]
      ? undefined
      : {
          startedAt: starts.get(run.joined.threads[run.threads.indexOf(place)]?.startedBy),
          ...locateInSubagent(run, place.file, at),
        };

  const others = run.threads.slice(1).filter(({ file, number }) => file !== undefined || number !== shown);
  const findings = others.flatMap((place) => {
    const subagent = toSubagent(place);
    const isShownThere = place.file === undefined || place.number === 0;
    return getFindings(place).map(({ index, indices, ...finding }) => ({
      ...finding,
      subagent: { ...subagent, index: isShownThere ? index : undefined },
    }));
  });
  return {
    moments: getMoments(run).map(({ moment, match, place }) => ({
      ...moment,
      index: findIndex(match.at),
      subagent: toSubagent(place, match.at),
    })),
    findings: [...findingsOf(analysis), ...findings],
    unread: run.unread,
  };
}

export function locateMoment(
  analysis: HistoryAnalysis,
  run: Run,
  shown: HistoryRef,
  sought: Pick<RunMoment, 'thread' | 'line' | 'message'>,
): Spot | undefined {
  const found = getMoments(run).find(
    ({ moment }) =>
      !moment.subagentFile && moment.thread === sought.thread && moment.line === sought.line && moment.message === sought.message,
  );
  return found && locatePart(analysis, shown, found.match.at, found.match.from);
}

/** In the history that is shown if that holds it, else in a live one, else in one that a compaction or rewind left behind. */
export function locatePart(
  { transcript, measured }: HistoryAnalysis,
  shown: HistoryRef,
  at: PartAt,
  from = at,
): Spot | undefined {
  const findIn = (history: HistoryRef, messages: readonly Message[]): Spot | undefined => {
    const findIndex = indexByRef(messages);
    const index = findIndex(at);
    if (index === undefined) return undefined;
    const part = messages[index]?.parts.findIndex((own) => own === at.info || (own.cleared && own.id === at.info.id)) ?? 0;
    return { history, index, part: Math.max(0, part), from: findIndex(from) ?? 0 };
  };
  const unseen = unseenTurns();
  const here = findIn(shown, measured.history.messages);
  const other = here
    ? undefined
    : listHistories(transcript).find(({ prompt }) =>
        unseen(prompt.tip).some(({ message, answer }) => [message, answer].includes(at.message)),
      );
  return here ?? (other && findIn(other.ref, buildHistory(other.prompt).messages));
}
