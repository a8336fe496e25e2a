// Clients can clear old text without logging it. The log then holds more than the model was sent.
import { forecastRequests } from '../run/cache/forecast';
import { isNotable } from '../run/cache/recorded';
import type { Measured } from '../model/tokens/measure';
import type { Thread } from '../model/transcript/transcript';
import type { Warning } from '../base/common/errors';
import { sumBy } from '../base/common/numbers';
import { formatCount, formatPercent, listSome, plural } from '../base/text/format';
import { estimateMessage } from '../model/tokens/estimate';
import type { SizedMessage } from '../model/tokens/sized-message';
import { CLEARED_TEXT } from '../model/transcript/body';
import type { PartInfo } from '../model/transcript/message';
import { type Execution, resultOf } from '../plan/steps/execute';

export interface Shrink {
  line: number;
  tokens: number;
  /** Whose sizes were made smaller for it. Absent where sizes are counted from the text. */
  takenFrom?: 'messages' | 'preamble';
}

/** The requests along a history whose recorded prompt was clearly smaller than the one before, with no logged cause. */
export function shrinksIn(thread: Thread, { history, method, smallerPreambles }: Measured): Shrink[] {
  return history.anchors.flatMap(({ request }, at, anchors): Shrink | [] => {
    const { number = -1, line, usage } = request;
    // Most histories only grow, and need no forecast.
    if ((anchors[at - 1]?.request.usage.prompt ?? 0) <= usage.prompt) return [];
    const tokens = forecastRequests(thread.whole ?? thread)[number]?.shrankBy ?? 0;
    const takenFrom = smallerPreambles?.includes(request) ? 'preamble' : 'messages';
    return isNotable(tokens, usage.prompt) ? { line, tokens, ...(method === 'usage' && { takenFrom }) } : [];
  });
}

/** With a plan's `run`, it says what the plan makes of an export, which holds the unsent text too. */
export function shrinkWarnings(shrinks: readonly Shrink[], plan?: { measured: Measured; run: Execution }): Warning[] {
  const [first] = shrinks;
  if (!first) return [];
  const where = `${shrinks.length > 1 ? 'lines' : 'line'} ${listSome(shrinks, 3, ({ line }) => String(line))}`;
  const size = plural(
    sumBy(shrinks, ({ tokens }) => tokens),
    'token',
  );
  const [ofMessages, ofPreamble] = ['messages', 'preamble'].map((part) => shrinks.some(({ takenFrom }) => takenFrom === part));
  const sizes = ofMessages
    ? `Earlier messages' sizes${ofPreamble ? " and the preamble's" : ''} are scaled down to fit`
    : ofPreamble
      ? 'The system prompt and tools are taken to have shrunk, and not the messages'
      : 'Sizes are counted from all the text';
  const exported = plan
    ? `An export holds all the messages' text: ${compareExports(plan.measured, plan.run)}`
    : ofMessages && 'So an export can be larger than its preview';
  const fall = `the history ${ofPreamble && !ofMessages ? 'may hold' : 'holds'} text that was no longer sent: the recorded prompt shrank by ${size} at ${where}, with no logged cause`;
  const message = [fall, sizes, exported].filter(Boolean).join('. ');
  return [{ code: 'unsent-text', message, line: first.line }];
}

/** Both totals are estimated from the text alone, as they will be once the export is opened. */
function compareExports({ preamble, items, counting }: Measured, run: Execution): string {
  const estimate = ({ message, texts }: SizedMessage): number => {
    const parts = message.parts.flatMap((part, at): PartInfo | [] => {
      const text = texts?.[at] === undefined && part.cleared ? CLEARED_TEXT : texts?.[at];
      return text === undefined ? { ...part, rough: false } : text === null ? [] : { kind: part.kind, chars: text.length };
    });
    return estimateMessage({ ...message, parts }, 0, counting).tokens;
  };
  const [before, after] = [sumBy([...preamble, ...items], estimate), sumBy([...preamble, ...resultOf(run)], estimate)];
  const whole = `about ${plural(before, 'token')}`;
  return before === after
    ? whole
    : `${whole} without the plan, and ${formatCount(after)} (${formatPercent(after / before)}) with it`;
}
