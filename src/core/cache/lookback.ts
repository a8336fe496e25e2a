// Where markers stand, and how far they search.
import type { CacheRule } from '../providers/profile';
import type { Message, PartKind } from '../transcript/message';
import type { Markers } from '../transcript/transcript';

/** Whether the provider puts a marker of its own at the end of the prompt. */
export function marksEnd({ kind }: CacheRule, markers: Markers | undefined): boolean {
  return kind === 'blocks' ? markers?.automatic !== undefined : !markers?.onlyExplicit;
}

/** For Anthropic, adjacent calls share one position, as do adjacent results. */
export function sharesPosition(kind: PartKind, previous: PartKind | undefined): boolean {
  return kind === previous && (kind === 'call' || kind === 'result');
}

/**
 * How many of the positions that a marker searches a message takes up. For Anthropic those are its blocks.
 * For OpenAI it is the end of a user message or of a group of results.
 */
export function positionsIn(rule: CacheRule, message: Message, next: Message | undefined, texts?: readonly unknown[]): number {
  if (rule.kind !== 'blocks') return endsInput(message, next) ? 1 : 0;
  let positions = 0;
  let previous: PartKind | undefined;
  message.parts.forEach(({ kind }, index) => {
    if (texts?.[index] === null) return;
    if (!sharesPosition(kind, previous)) positions++;
    previous = kind;
  });
  return positions;
}

/** Whether a request would end here, which is where clients and providers put their markers. */
export function endsInput({ role }: Message, next: Message | undefined): boolean {
  return role === 'user' || (role === 'tool' && next?.role !== 'tool');
}
