/** UTF-8 bytes with random access. `size` may grow while a file is followed. */
export interface ByteSource {
  readonly size: number;
  /** With `borrow`, the result is only good until the next such call. */
  read(offset: number, length: number, borrow?: boolean): Uint8Array;
}

/** A run of bytes, and the line (from 1) on which it starts. */
export interface Span {
  offset: number;
  length: number;
  line: number;
}

export function memorySource(bytes: Uint8Array): ByteSource {
  return { size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
}

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const strictDecoder = new TextDecoder('utf-8', { ignoreBOM: true, fatal: true });

export function toText(bytes: Uint8Array, start = 0, end = bytes.length): string {
  return decoder.decode(bytes.subarray(start, end));
}

/** Nothing if the bytes are not all UTF-8. */
export function toExactText(bytes: Uint8Array, start = 0, end = bytes.length): string | undefined {
  try {
    return strictDecoder.decode(end - start === bytes.length ? bytes : bytes.subarray(start, end));
  } catch {
    return undefined;
  }
}

export function toBytes(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

export const LF = 0x0a;

export function countLines(bytes: Uint8Array, start: number, end: number): number {
  const part = bytes.subarray(start, end);
  let count = 0;
  for (let at = part.indexOf(LF); at >= 0; at = part.indexOf(LF, at + 1)) count++;
  return count;
}

/** The column (from 1, in UTF-16 units) of the byte at `at`. */
export function columnOf(bytes: Uint8Array, at: number): number {
  const lineStart = at === 0 ? 0 : bytes.lastIndexOf(LF, at - 1) + 1;
  return toText(bytes, lineStart, at).replace(/^\ufeff/, '').length + 1;
}

/** Horspool's search, since only Node's `Buffer` has one of its own. -1 if `sought` is not there. */
export function findBytes(bytes: Uint8Array, sought: Uint8Array, from: number): number {
  const last = sought.length - 1;
  const steps = new Uint32Array(256).fill(sought.length);
  sought.subarray(0, last).forEach((byte, at) => (steps[byte] = last - at));
  for (let end = from + last, byte; (byte = bytes[end]) !== undefined; end += steps[byte] ?? 1)
    if (byte === sought[last] && sought.every((own, at) => own === bytes[end - last + at])) return end - last;
  return -1;
}
