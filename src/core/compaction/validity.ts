import type { Fix, Problem } from '../preview';
import type { Item } from '../tokens/item';
import { isClientCall, isClientResult, isInstruction, type PartInfo } from '../transcript/message';
import type { Context } from './context';
import type { Execution } from './execute';
import { hasResult } from './pairing';

const MOST_PROBLEMS = 50;

/** What the plan breaks. Rewrites keep every envelope and leave a placeholder, so only drops and thinking can. */
export function problemsOfPlan(context: Context, { dropped, thinking }: Execution): Problem[] {
  const { items, pairing } = context;
  const problems: Problem[] = [];
  const fix = pairing.isSafeDrop(dropped) ? undefined : nearestSafeDrop(context, dropped);
  for (let index = dropped; fix && index <= pairing.lastStranded(dropped) && problems.length < MOST_PROBLEMS; index++) {
    const call = items[index]?.message.parts
      .map((part) => (part.kind === 'result' ? pairing.partnerOf(part) : undefined))
      .find((partner) => partner && partner.index < dropped);
    if (call)
      problems.push({
        code: 'orphan-result',
        index,
        message: `#${index} answers a call in #${call.index}, which is dropped`,
        fix,
      });
  }
  if (fix && problems.length === 0)
    problems.push({
      code: 'reasoning-parted',
      index: dropped,
      message: `#${dropped} is parted from the reasoning that led to it`,
      fix,
    });
  if (dropped > 0 && dropped === items.length && context.dialect === 'deepstrike') {
    problems.push({
      code: 'empty-history',
      index: dropped - 1,
      message: 'no message is left',
      fix: nearestSafeDrop(context, dropped),
    });
  }
  if (thinking.first !== null && !thinking.removed) {
    problems.push({
      code: 'voided-thinking',
      index: thinking.first,
      message: `the edit voids the signed thinking from #${thinking.first} on`,
      fix: { kind: 'removeThinking' },
    });
  }
  return problems;
}

/** Not a refusal everywhere: Claude accepts it, most other models on Bedrock do not. */
export function assistantFirst(context: Context, { dropped }: Execution): Problem | undefined {
  const opens = (dropped === 0 || context.dialect === 'deepstrike') && context.items[dropped]?.message.role === 'assistant';
  return opens
    ? {
        code: 'assistant-first',
        index: dropped,
        message: `the history opens with an assistant message (#${dropped}), which some providers refuse`,
      }
    : undefined;
}

/** Later if there is such a place, as that still frees what the drop was meant to. */
function nearestSafeDrop({ items, pairing }: Context, count: number): Fix {
  let safe = count + 1;
  while (safe < items.length && !pairing.isSafeDrop(safe)) safe++;
  if (safe >= items.length) for (safe = count - 1; safe > 0 && !pairing.isSafeDrop(safe);) safe--;
  return { kind: 'moveDrop', count: safe };
}

/** What was wrong with the history before any plan. The first `accepted` messages were sent to the provider, or came from it. */
export function problemsOfFile(context: Context, accepted = 0): Problem[] {
  const { items, pairing, dialect } = context;
  const problems: Problem[] = [];
  // Calls in the last reply are still waiting for their results.
  const lastInput = items.findLastIndex(
    ({ message }) => message.role !== 'assistant' && !(hasResult(message) && dialect !== 'anthropic'),
  );
  const lastReply = items.findLastIndex(
    ({ message }, index) => message.role !== 'assistant' && items[index + 1]?.message.role === 'assistant',
  );
  const answeredUpTo = Math.max(lastInput, lastReply);

  const flawIn = (part: PartInfo, index: number, item: Item): [string, string] | undefined => {
    const partner = pairing.partnerOf(part);
    if (isClientResult(part) && !partner) return ['orphan-result', 'holds a result that answers no call'];
    if (isClientCall(part) && !partner && index < answeredUpTo) return ['unanswered-call', 'holds a call that has no result'];
    if (dialect !== 'anthropic') return undefined;
    // Models write blank blocks beside their others, and real sessions carry on with them.
    const tolerated = (): boolean => index < accepted && item.message.parts.some(({ blank }) => !blank);
    if (part.blank && item.message.origin !== 'local' && !tolerated()) return ['empty-content', 'holds an empty text block'];
    if (!isClientResult(part) || !partner) return undefined;
    const between = items
      .slice(partner.index + 1, Math.min(index, partner.index + 200))
      .some(({ message }) => message.role === 'user' && !hasResult(message));
    const afterText = item.message.parts
      .slice(0, Math.min(200, item.message.parts.indexOf(part)))
      .some(({ kind }) => kind === 'text');
    return between || afterText ? ['misplaced-result', 'holds a result that does not come straight after its call'] : undefined;
  };

  for (const [index, item] of items.entries()) {
    if (problems.length >= MOST_PROBLEMS) break;
    const { parts } = item.message;
    let flaw: [string, string] | undefined =
      parts.length === 0 && dialect === 'anthropic' && !isInstruction(item.message)
        ? ['empty-content', 'has no content']
        : undefined;
    for (let at = 0; !flaw && at < Math.min(parts.length, 200); at++) flaw = flawIn(parts[at] as PartInfo, index, item);
    if (flaw) problems.push({ code: flaw[0], index, message: `#${index} ${flaw[1]}` });
  }
  return problems;
}
