// What a cut takes from the agent, in plain sentences.
import type { HarmReason } from '../plan/risk/reasons';
import { type CompactionLoss, tokensIn } from '../run/compactions/loss';
import type { LaterUse, StrandedCall } from '../plan/steps/later-use';
import { formatCount, listSome, oneLine, plural } from '../base/text/format';

export const STRANDED_MEANING =
  'A call is stranded if it quotes text that the cut removes. That is evidence, not proof: a model can guess a name, and can need text that it never quotes.';
export const REASON_CAVEAT = 'That makes the text less likely to be needed, but does not prove the cut safe.';
export const NO_HINDSIGHT = 'No tool calls follow in the file, so it cannot show what the agent would miss.';

/** For the verdict's one line. */
export function briefLaterUse(laterUse: LaterUse): string {
  const { length } = laterUse.stranded;
  return length === 0 ? 'no later call quotes it' : `strands ${plural(length, 'later call')}`;
}

export function describeLaterUse({ calls, stranded }: LaterUse): string {
  const later = plural(calls, 'later tool call');
  if (stranded.length === 0) return `${calls === 1 ? `The ${later} quotes no` : `None of the ${later} quotes`} removed text.`;
  const edits = stranded.filter(({ edit }) => edit).length;
  const ofThem = edits === 0 ? '' : ` (${plural(edits, 'edit')})`;
  return `${formatCount(stranded.length)} of ${later} would be stranded${ofThem}: the agent would have to look the text up again.`;
}

/** Of a compaction that really happened, after which the agent made these calls all the same. */
export function describeQuotesOfLost({ calls, stranded }: LaterUse): string {
  const count = stranded.length === 0 ? 'None' : formatCount(stranded.length);
  return `${count} of ${plural(calls, 'later tool call')} quoted text that was no longer in the prompt.`;
}

/** It quotes the transcript, so it is untrusted text. */
export function describeStranded({ line, tool, quote, from }: StrandedCall): string {
  return `${tool} on line ${formatCount(line)} quotes "${oneLine(quote, 70)}" from ${listMessages(from, 3)}`;
}

export function listMessages(indices: readonly number[], most: number): string {
  return listSome(indices, most, (index) => `#${index}`);
}

export function describeReason(reason: HarmReason): string {
  switch (reason.kind) {
    case 'user-words':
      return "cuts the user's words or an instruction";
    case 'read-again':
      return `read again at #${reason.at}`;
    case 'edited-since':
      return `file edited since, at #${reason.at}`;
    case 'held-elsewhere':
      return 'its lines and names also stand elsewhere';
    case 'injected':
      return 'added by the client, not typed by the user';
    case 'unused':
      return reason.ofFile
        ? `file not used for ${plural(reason.messages, 'message')}`
        : `${plural(reason.messages, 'message')} old`;
  }
}

export function describeCompactionLoss({ kind, lost, readAgain }: CompactionLoss): string {
  if (lost.length === 0 && readAgain.length === 0) return `The ${kind} removed no tool result.`;
  const removed = `The ${kind} removed ${plural(lost.length, 'tool result')} (about ${plural(tokensIn(lost), 'token')}).`;
  return readAgain.length === 0
    ? `${removed} The agent read none of them again.`
    : `${removed} In ${plural(readAgain.length, 'later call')} the agent read some of that again (about ${plural(tokensIn(readAgain), 'token')}).`;
}

export function describeLosses(losses: readonly CompactionLoss[]): string {
  if (losses.length === 0)
    return 'The file records no compaction. To see what a cut would take, run "plan" or "preview" with --at.';
  const again = losses.flatMap(({ readAgain }) => readAgain);
  const removed = losses.flatMap(({ lost }) => lost);
  if (removed.length === 0 && again.length === 0) return `${plural(losses.length, 'compaction')} removed no tool result.`;
  const reread =
    again.length === 0
      ? 'none of that again'
      : `about ${formatCount(tokensIn(again))} of them again, in ${plural(again.length, 'call')}`;
  return `${plural(losses.length, 'compaction')} removed about ${plural(tokensIn(removed), 'token')} of tool results. The agent read ${reread}.`;
}
