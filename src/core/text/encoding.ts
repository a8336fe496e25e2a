export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'utf-32' | 'gzip';

/** Tells how a file was saved from its first bytes. Our formats start in ASCII, so zero bytes give UTF-16 away. */
export function sniffEncoding([a, b, c, d]: Uint8Array): Encoding {
  if (a === 0x1f && b === 0x8b) return 'gzip';
  if ((a === 0xff && b === 0xfe && c === 0 && d === 0) || (a === 0 && b === 0 && c === 0xfe && d === 0xff)) return 'utf-32';
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return 'utf-16le';
  if ((a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d)) return 'utf-16be';
  return 'utf-8';
}
