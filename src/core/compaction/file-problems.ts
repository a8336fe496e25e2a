// What was wrong with a history before any plan.
import type { Problem } from '../analysis/preview';
import { isClientCall, isClientResult, isInstruction, type Message } from '../transcript/message';
import type { SizedHistory } from './sized-history';
import { hasResult } from './pairing';
import { MOST_PROBLEMS } from './validity';

/** How many parts of a message, and messages between a call and its result, are looked at. It keeps the time linear. */
const REACH = 200;

interface Flaw {
  code: string;
  text: string;
}

const FLAWS = {
  orphan: { code: 'orphan-result', text: 'holds a result that answers no call' },
  unanswered: { code: 'unanswered-call', text: 'holds a call that has no result' },
  noContent: { code: 'empty-content', text: 'has no content' },
  blankText: { code: 'empty-content', text: 'holds an empty text block' },
  misplaced: { code: 'misplaced-result', text: 'holds a result that does not come straight after its call' },
} satisfies Record<string, Flaw>;

/** The first `accepted` messages were sent to the provider, or came from it. */
export function problemsOfFile(sized: SizedHistory, accepted = 0): Problem[] {
  const awaitedFrom = firstAwaited(sized);
  const problems: Problem[] = [];
  for (const [index, { message }] of sized.items.entries()) {
    const flaw = flawOf(sized, message, index, index >= awaitedFrom, index < accepted);
    if (flaw) problems.push({ code: flaw.code, index, message: `#${index} ${flaw.text}` });
    if (problems.length === MOST_PROBLEMS) break;
  }
  return problems;
}

/** Calls from this index on are in the last reply, and still wait for their results. */
function firstAwaited({ items, dialect }: SizedHistory): number {
  const isReply = (index: number): boolean => items[index]?.message.role === 'assistant';
  // Anthropic takes all of a reply's results in one message. Elsewhere more may follow.
  const closesReply = (message: Message): boolean => dialect === 'anthropic' || !hasResult(message);
  return items.findLastIndex(({ message }, index) => !isReply(index) && (closesReply(message) || isReply(index + 1)));
}

function flawOf(sized: SizedHistory, message: Message, index: number, awaited: boolean, accepted: boolean): Flaw | undefined {
  const strict = sized.dialect === 'anthropic';
  const { parts, origin } = message;
  if (parts.length === 0) return strict && !isInstruction(message) ? FLAWS.noContent : undefined;
  // Models write blank blocks beside their others, and real sessions carry on with them.
  const mayBeBlank = !strict || origin === 'local' || (accepted && parts.some(({ blank }) => !blank));
  let afterText = false;
  for (const part of parts.slice(0, REACH)) {
    const partner = sized.pairing.partnerOf(part);
    if (isClientCall(part) && !partner && !awaited) return FLAWS.unanswered;
    if (part.blank && !mayBeBlank) return FLAWS.blankText;
    if (isClientResult(part)) {
      if (!partner) return FLAWS.orphan;
      if (strict && (afterText || hasPromptBetween(sized, partner.index, index))) return FLAWS.misplaced;
    }
    afterText ||= part.kind === 'text';
  }
  return undefined;
}

function hasPromptBetween({ items }: SizedHistory, call: number, result: number): boolean {
  return items
    .slice(call + 1, Math.min(result, call + REACH))
    .some(({ message }) => message.role === 'user' && !hasResult(message));
}
