import { estimateMessage, framingOf } from '../../model/tokens/estimate';
import { type SizedMessage, newSizedMessage, opensReply, startsOf } from '../../model/tokens/sized-message';
import { indexPart, newMessage, type PartInfo, type Role } from '../../model/transcript/message';
import type { MessageShape } from '../../model/transcript/shape';
import { FILLER } from '../../model/transcript/stand-in';
import { Drops } from './drops';
import { type EarlierSummary, findSummary } from './keys';
import { Pairing } from './pairing';
import { type Rewriter, withChanges } from './rewrite';
import { SummaryWriter } from './summary';

const REMEMBERED_PINS = 4;

/** A sized history that plans run on, with what is worth working out once for all of them. */
export class SizedHistory {
  /** Tokens in front of each message, the preamble included; the last entry is the total. */
  readonly starts: Float64Array;
  readonly summaries: SummaryWriter;
  private paired?: Pairing;
  private earlier?: [EarlierSummary | undefined];
  private readonly dropsByPins = new Map<string, Drops>();
  private readonly unthought = new WeakMap<SizedMessage, SizedMessage>();

  constructor(
    readonly items: readonly SizedMessage[],
    readonly preambleTokens: number,
    readonly shape: MessageShape,
    readonly rewriter: Rewriter,
  ) {
    this.starts = startsOf(items, preambleTokens);
    this.summaries = new SummaryWriter(this);
  }

  get pairing(): Pairing {
    return (this.paired ??= new Pairing(this.items));
  }

  get tokens(): number {
    return this.tokensBefore(this.items.length);
  }

  tokensBefore(index: number): number {
    return this.starts[index] ?? 0;
  }

  /** With a `limit`, each result keeps that many tokens. */
  excerpt(item: SizedMessage, limit?: number): SizedMessage {
    return this.rewriter.excerpt(item, (result) => this.findTool(item, result), this.shape.ownCounting === true, limit);
  }

  /** A result nearly always answers the reply before it, so the rest of the history need not be paired. */
  private findTool(item: SizedMessage, result: PartInfo): string | undefined {
    const at = this.paired ? -1 : this.items.lastIndexOf(item);
    let start = at;
    while (start > 0 && !opensReply(this.items, start)) start--;
    const near = at < 0 ? undefined : new Pairing(this.items.slice(start, at + 1));
    return (near?.partnerOf(result) ? near : this.pairing).toolOf(result);
  }

  drops(kept: Iterable<number> = [], givenUp: Iterable<number> = []): Drops {
    const sets = [new Set(kept), new Set(givenUp)] as const;
    const key = sets.map((indices) => [...indices].sort().join()).join('/');
    let drops = this.dropsByPins.get(key);
    if (drops) return drops;
    if (this.dropsByPins.size >= REMEMBERED_PINS) this.dropsByPins.clear();
    this.dropsByPins.set(key, (drops = new Drops(this, ...sets)));
    return drops;
  }

  /** The summary that an earlier drop left in this history. */
  get earlierSummary(): EarlierSummary | undefined {
    return (this.earlier ??= [findSummary(this.items, (item) => this.rewriter.partsOf(item))])[0];
  }

  /** Without the signed thinking from part `from` on. */
  withoutThinking(item: SizedMessage, from = 0): SizedMessage {
    const known = from === 0 ? this.unthought.get(item) : undefined;
    if (known) return known;
    const signed = item.message.parts.flatMap((part, at) =>
      at >= from && part.kind === 'thinking' && part.opaque && !part.unbound && item.texts?.[at] !== null ? [at] : [],
    );
    const result = withChanges(
      item,
      signed.map((at) => [at, null, 0]),
    );
    if (from === 0) this.unthought.set(item, result);
    return result;
  }

  /** A message that a drop writes. It has the index -1, and no tokens if the model does not see it. */
  written(role: Role, text: string, isUnseen = false): SizedMessage {
    const parts = [indexPart({ kind: 'text', text, block: [] })];
    const message = newMessage(text.split('\n', 1).join(), role, parts, [], text === FILLER ? 'client' : 'summary');
    const { counter, counting, method } = this.rewriter.sizing;
    const item = isUnseen
      ? newSizedMessage(message, -1, [0], 0)
      : counter
        ? newSizedMessage(message, -1, [counter.count(text)], method === 'chars4' ? 0 : framingOf(message, counting))
        : estimateMessage(message, -1, counting);
    return newSizedMessage(message, -1, item.sizes, item.extra, [text]);
  }

  /** Whether the first `count` messages stand before the provider's own summary, where the model sees nothing. */
  ignoresFirst(count: number): boolean {
    return this.items[count - 1]?.message.parts.at(-1)?.ignored === true;
  }
}
