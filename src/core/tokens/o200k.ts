import { countTokens, decode, encode } from 'gpt-tokenizer/encoding/o200k_base';
import { sumBy } from '../numbers';
import { firstCodePoints, lastCodePoints } from '../text/code-points';
import type { Counter } from './counter';

/** A transcript may quote a special token, and there it is plain text. */
const AS_TEXT = { disallowedSpecial: new Set<string>() };
/** No token is longer. */
const LONGEST_TOKEN = 128;

/** Merging is quadratic in an unbroken run, so runs far longer than any word are counted in pieces. */
function pieces(text: string): string[] {
  const found: string[] = [];
  let start = 0;
  for (const { index, 0: run } of text.matchAll(/\S{1,1000}|\s{1,1000}/gu)) {
    if (run.length < 1000) continue;
    found.push(text.slice(start, index + run.length));
    start = index + run.length;
  }
  return [...found, text.slice(start)];
}

function tokenize(text: string): number[] {
  return pieces(text).flatMap((piece) => encode(piece, AS_TEXT));
}

/** Tokens may split a character, whose remains decode as U+FFFD. */
function decodedLength(tokens: number[], remains: RegExp): number {
  // The full stop ends a split character, which the library's decoder would carry into its next call.
  return decode([...tokens, ...encode('.')])
    .slice(0, -1)
    .replace(remains, '').length;
}

export const O200K: Counter = {
  count: (text) => sumBy(pieces(text), (piece) => countTokens(piece, AS_TEXT)),
  head: (text, tokens) =>
    text.slice(0, decodedLength(tokenize(firstCodePoints(text, tokens * LONGEST_TOKEN)).slice(0, tokens), /\ufffd$/)),
  tail: (text, tokens) =>
    tokens === 0
      ? ''
      : text.slice(
          text.length - decodedLength(tokenize(lastCodePoints(text, tokens * LONGEST_TOKEN)).slice(-tokens), /^\ufffd+/),
        ),
};
