// The few places where a run went wrong, by plain rules.
import { detach } from '../../base/text/code-points';
import { oneLine } from '../../base/text/format';
import { withoutFolder } from '../../base/text/paths';
import type { Message } from '../../model/transcript/message';
import type { Transcript, Turn } from '../../model/transcript/transcript';
import { findBranches } from '../findings/branches';
import { findLine } from '../findings/call-facts';
import type { Branch, ToolUse } from '../findings/model';
import { findSkippedChecks } from './checks';
import { findClaimsOverSubagents, findUnprovenClaims } from './claims';
import { findRiskyCommands } from './commands';
import { findCorrections } from './corrections';
import { splitExchanges, withoutCopies } from './exchanges';
import { type Moment, type MomentMatch, SEVERITIES } from './model';
import { findRefusals } from './refusals';
import { findStuck } from './stuck';
import { findUndoing } from './undoing';

/** A moment, with the parts of the transcript that it points to. */
export interface FoundMoment {
  moment: Moment;
  match: MomentMatch;
}

const EVIDENCE_CHARS = 200;

/** Of all threads, most serious first. */
export function findMoments(transcript: Transcript): FoundMoment[] {
  const rank = ({ match }: FoundMoment): number => SEVERITIES.indexOf(match.severity);
  const branches = transcript.threads.map((thread) => [...findBranches(thread)]);
  const delegated = new Map<string, ToolUse[]>();
  transcript.threads.forEach(({ startedBy }, thread) => {
    if (startedBy) delegated.set(startedBy, branches[thread]?.flatMap(({ uses }) => uses) ?? []);
  });
  return branches
    .flatMap((own, thread) => findInThread(transcript, thread, own, delegated))
    .sort((a, b) => rank(a) - rank(b) || a.moment.line - b.moment.line);
}

function findInThread(
  { threads, folder, parentSessionId }: Transcript,
  thread: number,
  branches: readonly Branch[],
  delegated: ReadonlyMap<string, ToolUse[]>,
): FoundMoment[] {
  const own = threads[thread];
  if (!own) return [];
  // A subagent's prompts come from another agent.
  const hasUser = own.startedBy === undefined && parentSessionId === undefined && (thread === 0 || own.head.setup.complete);
  const found = new Map<string, FoundMoment[]>();
  const byEnd = new Map(branches.map((branch) => [branch.turns.at(-1), splitExchanges(branch)]));
  for (const branch of branches) {
    const exchanges = byEnd.get(branch.turns.at(-1)) ?? [];
    const replaced = byEnd.get(branch.turns[0]?.replaces) ?? [];
    const matches = [
      ...findRiskyCommands(exchanges, folder),
      ...(hasUser ? findCorrections(withoutCopies(exchanges, replaced), replaced) : []),
      ...exchanges.flatMap(findRefusals),
      ...exchanges.flatMap(findStuck),
      ...exchanges.flatMap(findUnprovenClaims),
      ...exchanges.flatMap((exchange) => findClaimsOverSubagents(exchange, delegated)),
      ...exchanges.flatMap(findSkippedChecks),
    ];
    const isDiscard = (undo: MomentMatch): boolean => matches.some(({ kind, from }) => kind === 'undone' && from === undo.from);
    matches.push(...findUndoing(exchanges).filter((undo) => !isDiscard(undo)));
    const requests = matches.length > 0 ? listRequestsBefore(branch.turns) : undefined;
    for (const match of matches) {
      const moment = describeMoment(match, { thread, request: requests?.get(match.at.message) ?? null }, folder);
      const alike = found.get(moment.message) ?? [];
      const copied = alike.findIndex((other) => isCopy(other, { moment, match }));
      if (copied < 0) alike.push({ moment, match });
      else if (moment.line < (alike[copied]?.moment.line ?? 0)) alike[copied] = { moment, match };
      found.set(moment.message, alike);
    }
  }
  return [...found.values()].flat();
}

/** A log of requests holds a message again under its id. A compaction may copy many messages into one later line. */
function isCopy(a: FoundMoment, b: FoundMoment): boolean {
  const [first, later] = a.moment.line < b.moment.line ? [a.moment, b.moment] : [b.moment, a.moment];
  return a.match.at.message.id === b.match.at.message.id || (later.line === later.fromLine && first.line !== first.fromLine);
}

function listRequestsBefore(turns: readonly Turn[]): Map<Message, number | undefined> {
  const requests = new Map<Message, number | undefined>();
  let last: number | undefined;
  for (let turn = turns[0]?.parent; turn && last === undefined; turn = turn.parent) last = turn.sent?.number;
  for (const { message, answer, sent } of turns) {
    if (message) requests.set(message, last);
    if (answer) requests.set(answer, last);
    last = sent?.number ?? last;
  }
  return requests;
}

function describeMoment(
  { kind, message, at, from, evidence }: MomentMatch,
  { thread, request }: Pick<Moment, 'thread' | 'request'>,
  folder: string | undefined,
): Moment {
  return {
    kind,
    line: findLine(at),
    message: detach(withoutFolder(message, folder)),
    thread,
    evidence: evidence.map(({ at: place, label, text }) => ({
      line: findLine(place),
      label,
      quote: detach(withoutFolder(oneLine(text, EVIDENCE_CHARS), folder)),
    })),
    fromLine: findLine(from),
    request,
  };
}
