/** A text is looked at in steps of one block, each time through a window of two. A quote of three blocks holds such a window, wherever it starts. */
const BLOCK = 4;
const WINDOW = 2 * BLOCK;
/** The filter has about this many slots for each quote, up to a size that fits the processor's cache. */
const [SLOTS_FOR_EACH, MOST_BITS] = [1024, 20];

interface Anchor {
  quote: string;
  /** Where in the quote its window begins. */
  offset: number;
}

/**
 * Finds which of many quotes a text holds, in one pass over the text. For each way in which the steps can fall on it, a quote is
 * filed under its rarest stretch: what many quotes share, such as the start of a path, is all over the text too.
 */
export class QuoteFinder {
  private readonly anchors = new Map<number, Anchor[]>();
  /** Rules out most steps without a look into the map. It has a bit for each slot. */
  private readonly filter: Uint8Array;
  private readonly bits: number;

  /** No quote may be shorter than three blocks, as no name is. */
  constructor(quotes: ReadonlySet<string>) {
    const bits = (this.bits = Math.min(MOST_BITS, Math.ceil(Math.log2((quotes.size + 1) * SLOTS_FOR_EACH))));
    this.filter = new Uint8Array(2 ** bits / 8);
    const counts = new Uint32Array(2 ** bits);
    for (const quote of quotes)
      for (let offset = 0; offset + WINDOW <= quote.length; offset++) {
        const slot = slotAt(quote, offset, bits);
        counts[slot] = (counts[slot] ?? 0) + 1;
      }
    for (const quote of quotes)
      for (let first = 0; first < BLOCK; first++) {
        let best = { slot: 0, offset: 0, count: Infinity };
        for (let offset = first; offset + WINDOW <= quote.length; offset += BLOCK) {
          const slot = slotAt(quote, offset, bits);
          const count = counts[slot] ?? 0;
          if (count < best.count) best = { slot, offset, count };
        }
        const { slot, offset } = best;
        if (!this.anchors.get(slot)?.push({ quote, offset })) this.anchors.set(slot, [{ quote, offset }]);
        this.filter[slot >> 3] = (this.filter[slot >> 3] ?? 0) | (1 << (slot & 7));
      }
  }

  quotesIn(texts: readonly string[]): Set<string> {
    const found = new Set<string>();
    const { filter, anchors, bits } = this;
    for (const text of texts)
      for (let at = 0, first = text.length < WINDOW ? 0 : blockAt(text, 0); at + WINDOW <= text.length; at += BLOCK) {
        const second = blockAt(text, at + BLOCK);
        const slot = toSlot(first, second, bits);
        first = second;
        if (((filter[slot >> 3] ?? 0) & (1 << (slot & 7))) === 0) continue;
        for (const { quote, offset } of anchors.get(slot) ?? [])
          if (at >= offset && text.startsWith(quote, at - offset)) found.add(quote);
      }
    return found;
  }
}

function blockAt(text: string, at: number): number {
  return text.charCodeAt(at) ^ (text.charCodeAt(at + 1) << 8) ^ (text.charCodeAt(at + 2) << 16) ^ (text.charCodeAt(at + 3) << 24);
}

function toSlot(first: number, second: number, bits: number): number {
  return Math.imul(Math.imul(first, 0x85ebca6b) + second, 0x9e3779b1) >>> (32 - bits);
}

function slotAt(text: string, at: number, bits: number): number {
  return toSlot(blockAt(text, at), blockAt(text, at + BLOCK), bits);
}
