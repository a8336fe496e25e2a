import { type CompactionStep, indicesOf, kindOf } from '../compaction/step';
import { formatCount, plural } from '../text/format';
import type { Preview } from '../preview';

const LISTED_INDICES = 6;

export const STEP_COLUMNS = ['Step', 'What it does', 'Breaks at', 'Tokens freed'];

/** One row for each step, under `STEP_COLUMNS`. */
export function stepRows({ plan, steps }: Preview): string[][] {
  return plan.map((step, position) => {
    const { breaksAt = null, tokensFreed = 0 } = steps[position] ?? {};
    return [
      String(position + 1),
      describeStep(step),
      breaksAt === null ? 'prefix-safe' : `#${breaksAt}`,
      formatCount(tokensFreed),
    ];
  });
}

function describeStep(step: CompactionStep): string {
  if ('DropOldest' in step) return `DropOldest ${plural(step.DropOldest.count, 'message')}`;
  const indices = [...new Set(indicesOf(step))].sort((a, b) => a - b);
  const more = indices.length > LISTED_INDICES ? ` and ${formatCount(indices.length - LISTED_INDICES)} more` : '';
  const limit = 'Snip' in step ? ` to ${plural(step.Snip.per_msg_limit, 'token')}` : '';
  return `${kindOf(step)} ${indices.slice(0, LISTED_INDICES).join(', ') || 'nothing'}${more}${limit}`;
}
