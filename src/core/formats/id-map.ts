/** Not fixed, so that no file can be written to make its ids collide. */
const SEED = (Math.random() * 2 ** 32) | 0;

/**
 * A map for the many ids of a session. To find that an id is new, a `Map` visits other ids all over the heap, which came to
 * a tenth of the time of indexing. This one looks at their hashes, which lie side by side.
 */
export class IdMap<Value> {
  private readonly ids: string[] = [];
  private readonly values: Value[] = [];
  /** Pairs of a hash and a position in `ids`, from 1. At most half of them are in use. */
  private slots = new Int32Array(64);
  // The same id is mostly asked for several times in a row.
  private lastId = '';
  private lastHash = hashOf('');

  get size(): number {
    return this.ids.length;
  }

  get(id: string): Value | undefined {
    const position = this.slots[this.slotOf(id) + 1];
    return position ? this.values[position - 1] : undefined;
  }

  set(id: string, value: Value): void {
    const slot = this.slotOf(id);
    this.slots[slot] = this.lastHash;
    this.values[(this.slots[slot + 1] ||= this.ids.push(id)) - 1] = value;
    if (this.ids.length * 4 > this.slots.length) this.grow();
  }

  /** Where the id stands, or would. */
  private slotOf(id: string): number {
    if (id !== this.lastId) {
      this.lastId = id;
      this.lastHash = hashOf(id);
    }
    const { slots, lastHash } = this;
    for (let slot = lastHash << 1; ; slot += 2) {
      slot &= slots.length - 1;
      const position = slots[slot + 1];
      if (!position || (slots[slot] === lastHash && this.ids[position - 1] === id)) return slot;
    }
  }

  private grow(): void {
    const old = this.slots;
    const slots = (this.slots = new Int32Array(old.length * 2));
    for (let from = 0; from < old.length; from += 2) {
      if (!old[from + 1]) continue;
      let slot = ((old[from] ?? 0) << 1) & (slots.length - 1);
      while (slots[slot + 1]) slot = (slot + 2) & (slots.length - 1);
      slots[slot] = old[from] ?? 0;
      slots[slot + 1] = old[from + 1] ?? 0;
    }
  }
}

function hashOf(id: string): number {
  let hash = SEED ^ id.length;
  // Two characters at a time, from the end. An odd one out is paired with itself.
  for (let at = id.length - 1; at >= 0; at -= 2) {
    hash = Math.imul(hash ^ id.charCodeAt(at) ^ (id.charCodeAt(Math.max(0, at - 1)) << 16), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash >> 2;
}
