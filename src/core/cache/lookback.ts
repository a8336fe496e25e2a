import type { CacheRule } from '../providers/profile';
import type { Message, PartKind } from '../transcript/message';

/**
 * How many of the positions that a marker searches a message takes up. For Anthropic that is its blocks, where
 * adjacent calls share one, as do adjacent results. For OpenAI it is the end of a user message or of a group of results.
 */
export function positionsIn(rule: CacheRule, message: Message, next: Message | undefined, texts?: readonly unknown[]): number {
  if (rule.kind !== 'blocks') return endsInput(message, next) ? 1 : 0;
  let positions = 0;
  let previous: PartKind | undefined;
  message.parts.forEach(({ kind }, index) => {
    if (texts?.[index] === null) return;
    if (kind !== previous || (kind !== 'call' && kind !== 'result')) positions++;
    previous = kind;
  });
  return positions;
}

/** Whether a request would end here, which is where clients and providers put their markers. */
export function endsInput({ role }: Message, next: Message | undefined): boolean {
  return role === 'user' || (role === 'tool' && next?.role !== 'tool');
}
