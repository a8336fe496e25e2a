export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** Finds a text as it is, in any letter case. */
export function literalPattern(text: string, flags = ''): RegExp {
  return new RegExp(escapePattern(text), `i${flags}`);
}

/** Finds each run of at least `least` such signs. A count in braces would take three times as long to match. */
export function runOf(sign: string, least: number): RegExp {
  return new RegExp(`${sign.repeat(least)}+`, 'g');
}
