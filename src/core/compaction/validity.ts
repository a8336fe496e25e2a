import type { Fix, Problem } from '../analysis/preview';
import type { SizedHistory } from './sized-history';
import type { Execution } from './execute';

export const MOST_PROBLEMS = 50;

/** What the plan breaks. Rewrites keep every envelope and leave a placeholder, so only drops and thinking can. */
export function problemsOfPlan(sized: SizedHistory, { dropped, thinking }: Execution): Problem[] {
  const { items, pairing } = sized;
  const problems: Problem[] = [];
  const fix = pairing.isSafeDrop(dropped) ? undefined : nearestSafeDrop(sized, dropped);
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
  if (dropped > 0 && dropped === items.length && sized.dialect === 'deepstrike') {
    problems.push({
      code: 'empty-history',
      index: dropped - 1,
      message: 'no message is left',
      fix: nearestSafeDrop(sized, dropped),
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
export function assistantFirst(sized: SizedHistory, { dropped }: Execution): Problem | undefined {
  const opens = (dropped === 0 || sized.dialect === 'deepstrike') && sized.items[dropped]?.message.role === 'assistant';
  return opens
    ? {
        code: 'assistant-first',
        index: dropped,
        message: `the history opens with an assistant message (#${dropped}), which some providers refuse`,
      }
    : undefined;
}

/** Later if there is such a place, as that still frees what the drop was meant to. */
function nearestSafeDrop({ items, pairing }: SizedHistory, count: number): Fix {
  let safe = count + 1;
  while (safe < items.length && !pairing.isSafeDrop(safe)) safe++;
  if (safe >= items.length) for (safe = count - 1; safe > 0 && !pairing.isSafeDrop(safe);) safe--;
  return { kind: 'moveDrop', count: safe };
}
