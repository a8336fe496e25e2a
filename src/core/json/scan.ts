// Finds where JSON values begin and end, in bytes and without building them. No parser library gives byte offsets,
// and those are what lets a reader keep an index and fetch bodies later. Comments and trailing commas are allowed.
import { LF, toText } from '../bytes';
import { LIMITS } from '../limits';
import { formatCount } from '../text/format';

export const QUOTE = 0x22;
export const COMMA = 0x2c;
export const OPEN_OBJECT = 0x7b;
export const OPEN_ARRAY = 0x5b;
export const CLOSE_OBJECT = 0x7d;
export const CLOSE_ARRAY = 0x5d;
const COLON = 0x3a;
const SLASH = 0x2f;
const STAR = 0x2a;
const BACKSLASH = 0x5c;
const LITERAL = /^(?:true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)$/;
const ESCAPES = new Set([...'"\\/bfnrt'].map((c) => c.charCodeAt(0)));

export interface Fault {
  at: number;
  cause: string;
  /** The bytes ran out; more of them might complete the value. */
  cutShort: boolean;
}

/** A direct member of the scanned value. `keyStart` equals `start` in an array. */
export interface Member {
  keyStart: number;
  keyEnd: number;
  start: number;
  end: number;
}

export function isSpace(byte: number | undefined): boolean {
  return byte === 0x20 || byte === LF || byte === 0x0d || byte === 0x09;
}

/** Skips white space and comments. */
export function skipBlank(bytes: Uint8Array, from: number, end: number): number {
  let at = from;
  while (at < end) {
    if (isSpace(bytes[at])) at++;
    else if (bytes[at] !== SLASH) break;
    else if (bytes[at + 1] === SLASH) while (at < end && bytes[at] !== LF) at++;
    else if (bytes[at + 1] === STAR) {
      at += 4;
      while (at < end && !(bytes[at - 2] === STAR && bytes[at - 1] === SLASH)) at++;
    } else return at + 1 === end ? end : at;
  }
  return Math.min(at, end);
}

/** Returns the end of the value that starts at `from`, or what is wrong with it. */
export function scanValue(bytes: Uint8Array, from: number, end: number, members?: Member[]): number | Fault {
  const closers: number[] = [];
  let member: Member = { keyStart: from, keyEnd: from, start: from, end: from };
  let expects: 'value' | 'member' | 'comma' = 'value';
  let at = from;
  for (let values = 0; ;) {
    at = skipBlank(bytes, at, end);
    if (at >= end) return cutShort(end);
    const byte = bytes[at] ?? 0;
    const closer = closers[closers.length - 1];
    if (expects !== 'value' && byte === closer) {
      closers.pop();
      at++;
    } else if (expects === 'comma') {
      if (byte !== COMMA) return fault(at, `expected "," or "${String.fromCharCode(closer ?? 0)}"`);
      at++;
      expects = 'member';
      continue;
    } else if (expects === 'member') {
      const keyEnd = closer === CLOSE_OBJECT ? scanKey(bytes, at, end) : at;
      if (typeof keyEnd !== 'number') return keyEnd;
      if (closers.length === 1) member = { keyStart: at, keyEnd, start: at, end: at };
      if (closer === CLOSE_OBJECT) at = skipBlank(bytes, keyEnd, end) + 1;
      expects = 'value';
      continue;
    } else {
      if (++values > LIMITS.valuesInOne)
        return fault(at, `it holds more than the limit of ${formatCount(LIMITS.valuesInOne)} values`);
      if (closers.length === 1) member.start = at;
      if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
        if (closers.push(byte + 2) > LIMITS.nesting)
          return fault(at, `it nests deeper than the limit of ${LIMITS.nesting} levels`);
        at++;
        expects = 'member';
        continue;
      }
      const next = byte === QUOTE ? scanString(bytes, at, end) : scanLiteral(bytes, at, end, closers.length > 0);
      if (typeof next !== 'number') return next;
      at = next;
    }
    if (closers.length === 0) return at;
    if (closers.length === 1) {
      member.end = at;
      members?.push(member);
    }
    expects = 'comma';
  }
}

/** Returns the end of a key, once its colon has been seen. */
function scanKey(bytes: Uint8Array, from: number, end: number): number | Fault {
  if (bytes[from] !== QUOTE) return fault(from, 'expected a key in double quotes');
  const keyEnd = scanString(bytes, from, end);
  if (typeof keyEnd !== 'number') return keyEnd;
  const colon = skipBlank(bytes, keyEnd, end);
  if (colon >= end) return cutShort(end);
  return bytes[colon] === COLON ? keyEnd : fault(colon, 'expected ":"');
}

function scanString(bytes: Uint8Array, from: number, end: number): number | Fault {
  for (let at = from + 1; at < end; at++) {
    const byte = bytes[at] ?? 0;
    if (byte > QUOTE && byte !== BACKSLASH) continue;
    if (byte === QUOTE) return at + 1;
    if (byte === LF || byte === 0x0d) return fault(at, 'a string is not closed before the line ends');
    if (byte < 0x20) return fault(at, 'a string holds a raw control character');
    if (byte !== BACKSLASH || ESCAPES.has(bytes[++at] ?? 0)) continue;
    if (at >= end || (bytes[at] === 0x75 && at + 5 > end)) break;
    if (!/^u[\da-fA-F]{4}$/.test(String.fromCharCode(...bytes.subarray(at, at + 5))))
      return fault(at - 1, 'a string holds a bad escape');
  }
  return cutShort(end);
}

function scanLiteral(bytes: Uint8Array, from: number, end: number, nested: boolean): number | Fault {
  let at = from;
  while (at < end && isWordByte(bytes[at] ?? 0)) at++;
  if (at === end && nested) return cutShort(end);
  const word = toText(bytes, from, at);
  if (LITERAL.test(word)) return at;
  return fault(from, word === '' ? 'expected a value' : `"${word.slice(0, 20)}" is no JSON value`);
}

function isWordByte(byte: number): boolean {
  const letter = byte | 0x20;
  return (letter >= 0x61 && letter <= 0x7a) || (byte >= 0x30 && byte <= 0x39) || byte === 0x2b || byte === 0x2d || byte === 0x2e;
}

function fault(at: number, cause: string): Fault {
  return { at, cause, cutShort: false };
}

function cutShort(at: number): Fault {
  return { at, cause: 'it ends in the middle of a JSON value', cutShort: true };
}
