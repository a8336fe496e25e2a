import type { SizedMessage } from '../../model/tokens/sized-message';
import { isClientCall, isClientResult, type Message, type PartInfo } from '../../model/transcript/message';

/** How many open calls are tried for one result. It keeps the time linear. */
const REACH = 200;

export interface Partner {
  index: number;
  part: PartInfo;
}

/** A call that went on after its first result, or that may be answered at any later time. */
interface LongCall {
  /** The indices of the call and of its results. */
  messages: number[];
  running: boolean;
}

/** Which result answers which call, and so where a history can be cut. Indices are positions in the list. */
export class Pairing {
  private readonly partners = new Map<PartInfo, Partner>();
  private readonly origins = new Map<PartInfo, Partner>();
  private readonly long = new Map<PartInfo, LongCall>();
  private readonly later = new Set<PartInfo>();
  /** By drop count: the last message that would lose what it depends on, or -1. */
  private readonly stranded: Int32Array;

  constructor(items: readonly SizedMessage[]) {
    const reach = this.pair(items);
    tieReasoning(items, reach);
    this.stranded = new Int32Array(items.length + 1).fill(-1);
    let furthest = -1;
    for (let count = 1; count <= items.length; count++) {
      furthest = Math.max(furthest, reach[count - 1] ?? -1);
      if (furthest >= count) this.stranded[count] = furthest;
    }
  }

  /** By message: the last one that depends on it. */
  private pair(items: readonly SizedMessage[]): Int32Array {
    const reach = new Int32Array(items.length).fill(-1);
    // Some providers use an id again, so the latest part with it counts.
    const byId = new Map<string | undefined, Partner>();
    // The calls of the latest reply that have no result yet.
    const open = new Set<Partner>();
    items.forEach(({ message }, index) => {
      if (message.role === 'assistant' && items[index - 1]?.message.role !== 'assistant' && open.size > 0) open.clear();
      for (const part of message.parts) {
        const origin = part.dependsOn === undefined ? undefined : byId.get(part.dependsOn);
        if (origin) this.origins.set(part, origin);
        const call = part.kind === 'result' ? callOf(part, byId.get(part.id), open) : undefined;
        if (call) {
          open.delete(call);
          this.partners.set(part, call);
          if (!this.partners.has(call.part)) this.partners.set(call.part, { index, part });
          if (!this.goesOn(call, { index, part })) reach[call.index] = index;
        }
        if (origin) reach[origin.index] = index;
        if (part.kind === 'result' || (part.kind !== 'call' && part.id === undefined)) continue;
        const own = { index, part };
        if (part.id !== undefined) byId.set(part.id, own);
        if (part.kind === 'call') open.add(own);
        if (part.kind === 'call' && part.standsAlone) this.long.set(part, { messages: [index], running: true });
      }
    });
    return reach;
  }

  /** Notes a result of a long call. True if it may come turns later, so that a drop between the two carries the call over. */
  private goesOn(call: Partner, { index, part }: Partner): boolean {
    const long = this.long.size > 0 ? this.long.get(call.part) : undefined;
    if (!long && part.running) this.long.set(call.part, { messages: [call.index, index], running: true });
    if (!long?.running) return false;
    long.messages.push(index);
    long.running = part.running === true;
    this.later.add(part);
    return true;
  }

  get longCalls(): Iterable<LongCall> {
    return this.long.values();
  }

  isLaterResult(part: PartInfo): boolean {
    return this.later.has(part);
  }

  /** The part that this one depends on, such as the server's code that made a call. */
  originOf(part: PartInfo): Partner | undefined {
    return this.origins.get(part);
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

/** Without an id on both sides, a result answers the first open call of its name. */
function callOf(result: PartInfo, sameId: Partner | undefined, open: ReadonlySet<Partner>): Partner | undefined {
  if (sameId && open.has(sameId)) return sameId;
  let looked = 0;
  for (const call of open) {
    const { id, name } = call.part;
    if (id === undefined || result.id === undefined ? name === result.name : id === result.id) return call;
    if (++looked === REACH) break;
  }
  return sameId;
}

/** A Responses reasoning item, which stands alone in its message. */
function isReasoningItem({ parts }: Message): boolean {
  return parts.length === 1 && parts[0]?.kind === 'thinking';
}

/** A reasoning item belongs with the output that follows it, up to the last call of that reply. */
function tieReasoning(items: readonly SizedMessage[], reach: Int32Array): void {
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
