/** A 53-bit hash for telling texts apart, chained through `seed`. It is not cryptographic. */
export function hashText(text: string, seed = 0): number {
  let low = (seed >>> 0) ^ 0x811c9dc5;
  let high = Math.floor(seed / 2 ** 32) ^ text.length;
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high ^ low, 0x85ebca6b) ^ (high >>> 13);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}
