// Passes over the ordinary bytes of a JSON string, several at a time. Most of a transcript is such text.
// `| 0` keeps the loops in 32-bit integers, which makes them a third faster.

export const QUOTE = 0x22;
export const BACKSLASH = 0x5c;
/** By the byte after a backslash. `\u` is not among them. */
export const IS_ESCAPE = Uint8Array.from({ length: 256 }, (_, byte) => Number('"\\/bfnrt'.includes(String.fromCharCode(byte))));

// A state is also the place of its five bits in an entry of `NEXT`, and a shift looks at only five bits of its count.
const IN_TEXT = 0;
const IN_ESCAPE = 5;
const STOPPED = 10;
const STATE_BITS = 31;

function stateAfter(state: number, byte: number): number {
  if (state === IN_ESCAPE) return IS_ESCAPE[byte] ? IN_TEXT : STOPPED;
  if (state === STOPPED || byte === QUOTE || byte < 0x20) return STOPPED;
  return byte === BACKSLASH ? IN_ESCAPE : IN_TEXT;
}

/** By two bytes: the state after them, for each state before them. */
const NEXT = new Uint16Array(1 << 16);
const rows = new Map<number, Uint16Array>();
for (let second = 0; second < 256; second++) {
  const kind = stateAfter(IN_TEXT, second) | (stateAfter(IN_ESCAPE, second) << IN_ESCAPE) | (STOPPED << STOPPED);
  const entryFor = (_: number, first: number): number =>
    (((kind >> stateAfter(IN_TEXT, first)) & STATE_BITS) << IN_TEXT) |
    (((kind >> stateAfter(IN_ESCAPE, first)) & STATE_BITS) << IN_ESCAPE) |
    (STOPPED << STOPPED);
  const row = rows.get(kind) ?? new Uint16Array(256).map(entryFor);
  rows.set(kind, row);
  NEXT.set(row, second << 8);
}

/** Passes over text and its short escapes, to just before a quote, a control character, another escape or `end`. */
export function skipText(words: DataView, from: number, end: number): number {
  let at = from | 0;
  let state = IN_TEXT;
  for (const last = (end - 16) | 0; at <= last; at = (at + 16) | 0) {
    const a = words.getInt32(at, true);
    const b = words.getInt32((at + 4) | 0, true);
    const c = words.getInt32((at + 8) | 0, true);
    const d = words.getInt32((at + 12) | 0, true);
    let next = NEXT[a >>> 16]! >> (NEXT[a & 0xffff]! >> state);
    next = NEXT[b >>> 16]! >> (NEXT[b & 0xffff]! >> next);
    next = NEXT[c >>> 16]! >> (NEXT[c & 0xffff]! >> next);
    next = (NEXT[d >>> 16]! >> (NEXT[d & 0xffff]! >> next)) & STATE_BITS;
    if (next === STOPPED) break;
    state = next;
  }
  for (const last = (end - 2) | 0; at <= last; at = (at + 2) | 0) {
    const next = (NEXT[words.getUint16(at, true)]! >> state) & STATE_BITS;
    if (next === STOPPED) break;
    state = next;
  }
  return state === IN_ESCAPE ? at - 1 : at;
}

/** Passes over ASCII and its short escapes, up to anything else or the last few bytes. */
export function skipAscii(words: DataView, from: number, end: number): { at: number; escapes: number } {
  let at = from | 0;
  let escapes = 0;
  for (const last = (end - 5) | 0; at <= last;) {
    const word = words.getInt32(at, true);
    // A byte's top bit is set where it borrows. The first flip brings a quote next to the control characters.
    const found = (((word ^ 0x02020202) - 0x21212121) | ((word ^ 0x5c5c5c5c) - 0x01010101) | word) & ~0x7f7f7f7f;
    if (found === 0) {
      at = (at + 4) | 0;
      continue;
    }
    at = (at + ((31 - Math.clz32(found & (~found + 1))) >> 3)) | 0;
    const pair = words.getUint16(at, true);
    if ((pair & 0xff) !== BACKSLASH || !IS_ESCAPE[pair >> 8]) break;
    at = (at + 2) | 0;
    escapes++;
  }
  return { at, escapes };
}
