import type { Item } from '../tokens/item';
import { isClientCall, isClientResult, type Message, type PartInfo } from '../transcript/message';

export interface Partner {
  index: number;
  part: PartInfo;
}

/** Which result answers which call, and so where a history can be cut. Indices are positions in the list. */
export class Pairing {
  private readonly partners = new Map<PartInfo, Partner>();
  /** By drop count: the last message that would lose what it depends on, or -1. */
  private readonly stranded: Int32Array;

  constructor(items: readonly Item[]) {
    const calls = new Map<string, Partner>();
    const reach = new Int32Array(items.length).fill(-1);
    items.forEach(({ message }, index) => {
      for (const part of message.parts) {
        // Some providers use an id again, so a result answers the latest call with it.
        const key = part.id ?? `name ${part.name ?? ''}`;
        const call = part.kind === 'result' ? calls.get(key) : undefined;
        if (part.kind === 'call') calls.set(key, { index, part });
        if (!call) continue;
        this.partners.set(part, call).set(call.part, { index, part });
        reach[call.index] = index;
      }
    });
    tieReasoning(items, reach);
    this.stranded = new Int32Array(items.length + 1).fill(-1);
    let furthest = -1;
    for (let count = 1; count <= items.length; count++) {
      furthest = Math.max(furthest, reach[count - 1] ?? -1);
      if (furthest >= count) this.stranded[count] = furthest;
    }
  }

  partnerOf(part: PartInfo): Partner | undefined {
    return this.partners.get(part);
  }

  toolOf(part: PartInfo): string | undefined {
    return part.kind === 'call'
      ? part.name
      : part.kind === 'result'
        ? (this.partners.get(part)?.part.name ?? part.name)
        : undefined;
  }

  isSafeDrop(count: number): boolean {
    return this.stranded[count] === -1;
  }

  /** The last message that a drop of `count` would leave without its call or reasoning. */
  lastStranded(count: number): number {
    return this.stranded[count] ?? -1;
  }
}

/** A Responses reasoning item, which stands alone in its message. */
function isReasoningItem({ parts }: Message): boolean {
  return parts.length === 1 && parts[0]?.kind === 'thinking';
}

/** A reasoning item belongs with the output that follows it, up to the last call of that reply. */
function tieReasoning(items: readonly Item[], reach: Int32Array): void {
  let reasoning = -1;
  items.forEach(({ message }, index) => {
    if (message.role !== 'assistant') reasoning = -1;
    else if (isReasoningItem(message)) reasoning = index;
    else if (reasoning >= 0 && (index === reasoning + 1 || message.parts.some(isClientCall))) reach[reasoning] = index;
  });
}

export function hasResult({ parts }: Message): boolean {
  return parts.some(isClientResult);
}
