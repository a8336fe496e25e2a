// The positions that a marker searches.
import type { CacheRule } from '../../model/providers/provider';
import type { Message, PartInfo, PartKind } from '../../model/transcript/message';
import { takesPosition } from './provider-cache';

/** How many positions the blocks of a message take. Without `parts`, all of them. */
export function positionsIn(
  rule: CacheRule,
  message: Message,
  next: Message | undefined,
  parts: readonly PartInfo[] = message.parts,
): number {
  const ends = endsInput(message, next);
  // A client puts most of what it attaches inside a result.
  let last = parts.length - 1;
  while (last >= 0 && parts[last]?.kind === 'context') last--;
  let positions = 0;
  for (let at = 0, before: PartKind | undefined; at <= last; at++) {
    const { kind } = parts[at] as PartInfo;
    if (kind === 'context') continue;
    if (takesPosition(rule, kind, before, ends && at === last)) positions++;
    before = kind;
  }
  return positions;
}

/** Whether a request would end here, which is where clients and providers put their markers. */
export function endsInput({ role }: Message, next: Message | undefined): boolean {
  return role === 'user' || (role === 'tool' && next?.role !== 'tool');
}
