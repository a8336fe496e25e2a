/** Finds a text as it is, in any letter case. */
export function literalPattern(text: string, flags = ''): RegExp {
  return new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), `i${flags}`);
}
