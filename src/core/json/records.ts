import { type ByteSource, columnOf, countLines, LF, toText } from '../bytes';
import { InputError } from '../errors';
import { LIMITS } from '../limits';
import { formatBytes, oneLine } from '../text/format';
import type { WarningLog } from '../warnings';
import { type Located, parseScanned } from './locate';
import {
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COMMA,
  type Fault,
  isSpace,
  type Member,
  OPEN_ARRAY,
  OPEN_OBJECT,
  scanValue,
  skipBlank,
} from './scan';
import { isObject, type JsonObject, tryParse } from './value';

/** One top-level object, or one object in a top-level array. `bytes` are only good during the callback. */
export interface JsonRecord extends Located {
  value: JsonObject;
}

export interface SplitOptions {
  chunkBytes?: number;
  /** Called between chunks with the number of bytes done. It may throw to stop the work. */
  onProgress?: (done: number) => void;
}

const CHUNK_BYTES = 1 << 20;
/** Longer lines are scanned before they are parsed, as the parser has no limits of its own. */
const UNCHECKED_BYTES = 1 << 20;
const DATA_IN_TEXT = /\{\s*(?:"|$)|\[\s*(?:\{|$)/;

/** Splits JSON Lines, pretty-printed and concatenated JSON into objects. It can go on where it stopped when the source grows. */
export class RecordSplitter {
  /** Bytes dealt with, which leaves out a half-written last line. */
  offset = 0;
  /** The top-level arrays that were met. */
  readonly arrays: { offset: number; length: number; line: number; members: number; whole: boolean }[] = [];
  /** The first JSON that could not be read: the likely cause, if the file turns out to hold no transcript. */
  firstFault?: InputError;
  /** False once a value of several lines was cut short: more bytes would change what has been reported. */
  canResume = true;

  private line = 1;
  private bytes: Uint8Array = new Uint8Array();
  private base = 0;
  /** After a failure, no value may span lines before this offset. That keeps the work linear. */
  private singleLinesUntil = 0;
  private insideDamage = false;
  /** A throwing parser is slow, so after a bad line the scanner goes first. */
  private wary = false;

  constructor(
    private readonly source: ByteSource,
    private readonly warnings: WarningLog,
    private readonly emit: (record: JsonRecord) => void,
  ) {}

  run({ chunkBytes = CHUNK_BYTES, onProgress }: SplitOptions = {}): void {
    this.warnings.remove('cut-tail');
    let want = chunkBytes;
    while (this.offset < this.source.size) {
      this.base = this.offset;
      const length = Math.min(want, this.source.size - this.base);
      this.bytes = this.source.read(this.base, length, true);
      const last = this.base + length === this.source.size;
      while (this.offset < this.base + length && this.step(last));
      if (last) break;
      if (this.offset > this.base) want = chunkBytes;
      else if (want < LIMITS.valueBytes) want = Math.min(want * 4, LIMITS.valueBytes);
      else
        throw new InputError(`one line or JSON value is longer than the limit of ${formatBytes(LIMITS.valueBytes)}`, {
          line: this.line,
        });
      onProgress?.(this.offset);
    }
    this.bytes = new Uint8Array();
  }

  /** Deals with one line or value. False if that needs bytes which are not there. */
  private step(last: boolean): boolean {
    const { bytes } = this;
    const start = this.offset - this.base;
    const newline = bytes.indexOf(LF, start);
    if (newline < 0 && !last) return false;
    const lineEnd = newline < 0 ? bytes.length : newline;

    if (bytes[start] === OPEN_OBJECT && !this.wary && lineEnd - start < UNCHECKED_BYTES) {
      const text = bytes.subarray(start, bytes[lineEnd - 1] === 0x0d ? lineEnd - 1 : lineEnd);
      const value = text[text.length - 1] === CLOSE_OBJECT ? tryParse(toText(text)) : undefined;
      if (value !== undefined) {
        this.insideDamage = false;
        this.emit({ value: value as JsonObject, offset: this.offset, length: text.length, line: this.line, bytes: text });
        return this.endLine(lineEnd);
      }
    }
    if (this.insideDamage && (isSpace(bytes[start]) || bytes[start] === CLOSE_OBJECT || bytes[start] === CLOSE_ARRAY))
      return this.endLine(lineEnd);
    this.insideDamage = false;
    return this.untidyLine(start, lineEnd, last);
  }

  /** Takes the values of a line one by one, however many there are and whatever stands around them. */
  private untidyLine(start: number, lineEnd: number, last: boolean): boolean {
    const { bytes } = this;
    for (let at = start; ;) {
      while (at < lineEnd && isFiller(bytes, at)) at += bytes[at] === 0xef ? 3 : 1;
      if (at >= lineEnd) return this.endLine(lineEnd);
      this.offset = this.base + at;
      const end =
        bytes[at] === OPEN_OBJECT || bytes[at] === OPEN_ARRAY ? this.value(at, lineEnd, last) : this.text(at, lineEnd, last);
      if (end === undefined) return false;
      if (end > lineEnd) {
        this.line += countLines(bytes, at, end);
        this.offset = this.base + end;
        return true;
      }
      at = end;
    }
  }

  /** This and the next two return where to go on, or nothing if more bytes are needed. */
  private value(at: number, lineEnd: number, last: boolean): number | undefined {
    const { bytes } = this;
    const limit = this.base + at < this.singleLinesUntil ? lineEnd : bytes.length;
    const members: Member[] | undefined = bytes[at] === OPEN_ARRAY ? [] : undefined;
    const end = scanValue(bytes, at, limit, members);
    this.wary = typeof end !== 'number';
    if (typeof end === 'number') {
      if (members) this.array(at, end, members, true);
      else this.record(at, end, this.line);
      return end;
    }
    if (end.cutShort && limit === bytes.length && !last) return undefined;
    if (members && !/^\[\s*(?:[[{/]|$)/.test(toText(bytes, at, Math.min(lineEnd, at + 80))))
      return this.text(at + 1, lineEnd, last);
    return this.damage(at, lineEnd, end, members);
  }

  private damage(at: number, lineEnd: number, fault: Fault, members?: Member[]): number | undefined {
    const { bytes } = this;
    const faultLine = this.line + countLines(bytes, at, fault.at);
    this.firstFault ??= new InputError(`not valid JSON: ${fault.cause}`, { line: faultLine, column: columnOf(bytes, fault.at) });
    if (fault.cutShort && lineEnd === bytes.length && !members) {
      this.warnings.add('cut-tail', 'skipped, because the file ends in the middle of this line', this.line);
      return undefined;
    }
    if (fault.cutShort && fault.at === bytes.length) this.canResume = false;
    const prettyPrinted =
      fault.at > lineEnd &&
      (skipBlank(bytes, at + 1, lineEnd) === lineEnd || bytes[lineEnd + 1] === 0x20 || bytes[lineEnd + 1] === 0x09);
    if (members?.length || prettyPrinted) {
      if (members?.length) this.array(at, fault.at, members, false);
      const lost = members?.length ? 'the rest of the list' : `the value that starts on line ${this.line}`;
      this.warnings.add('bad-line', `not valid JSON (${fault.cause}), so ${lost} is skipped`, faultLine);
      this.insideDamage = true;
      const next = bytes.indexOf(LF, fault.at);
      return fault.at > lineEnd && bytes[fault.at - 1] === LF ? fault.at : next < 0 ? bytes.length : next + 1;
    }
    this.singleLinesUntil = Math.max(this.singleLinesUntil, this.base + fault.at - 1);
    this.warnings.add(
      'bad-line',
      `skipped, because it is not valid JSON (${fault.at > lineEnd ? 'it is cut short' : fault.cause})`,
      this.line,
    );
    // A writer that crashed leaves half a record, with the next whole one straight after it.
    const next = bytes[fault.at] === OPEN_OBJECT ? fault.at : fault.at - 2;
    const whole = next > at && next < lineEnd && bytes[next] === OPEN_OBJECT && scanValue(bytes, next, lineEnd);
    return typeof whole === 'number' && skipBlank(bytes, whole, lineEnd) === lineEnd ? next : lineEnd;
  }

  /** A comment, a title, or a log prefix with data after it. */
  private text(at: number, lineEnd: number, last: boolean): number | undefined {
    const { bytes } = this;
    if (bytes[at] === 0x2f && this.base + at >= this.singleLinesUntil) {
      const end = skipBlank(bytes, at, bytes.length);
      if (end === bytes.length && !last) return undefined;
      if (end > at && (end < bytes.length || !toText(bytes, at, end).includes('{'))) return end;
      this.singleLinesUntil = this.base + end;
    }
    const head = toText(bytes, at, Math.min(lineEnd, at + 400));
    const data = DATA_IN_TEXT.exec(head);
    const dataAt = data ? findByte(bytes, at, data[0].charCodeAt(0), head.slice(0, data.index)) : lineEnd;
    const end = dataAt < lineEnd && this.base + at >= this.singleLinesUntil ? scanValue(bytes, dataAt, bytes.length) : undefined;
    if (typeof end === 'object' && end.cutShort && !last) return undefined;
    if (typeof end === 'object') this.singleLinesUntil = this.base + end.at - 1;
    // The end of a record whose start was lost also holds objects, but they do not run to the end of the line.
    const whole = typeof end === 'number' && (end > lineEnd || skipBlank(bytes, end, lineEnd) === lineEnd);
    const skipped = oneLine(whole ? head.slice(0, data?.index) : head, 40);
    this.warnings.add('not-json', `skipped text that is not JSON: "${skipped}"`, this.line);
    return whole ? dataAt : lineEnd;
  }

  private array(start: number, end: number, members: Member[], whole: boolean): void {
    this.arrays.push({ offset: this.base + start, length: end - start, line: this.line, members: members.length, whole });
    let { line } = this;
    let counted = start;
    for (const member of members) {
      line += countLines(this.bytes, counted, member.start);
      counted = member.start;
      this.record(member.start, member.end, line);
    }
  }

  private record(start: number, end: number, line: number): void {
    const bytes = this.bytes.subarray(start, end);
    const value = bytes[0] === OPEN_OBJECT ? parseScanned(bytes) : undefined;
    if (isObject(value)) this.emit({ value, offset: this.base + start, length: bytes.length, line, bytes });
    else this.warnings.add('not-an-object', 'skipped a value that is not a JSON object', line);
  }

  private endLine(lineEnd: number): true {
    const ended = lineEnd < this.bytes.length;
    this.offset = this.base + lineEnd + (ended ? 1 : 0);
    if (ended) this.line++;
    return true;
  }
}

/** What may stand between records: white space, commas, record separators, and the byte order marks of joined files. */
function isFiller(bytes: Uint8Array, at: number): boolean {
  const byte = bytes[at];
  return isSpace(byte) || byte === COMMA || byte === 0x1e || (byte === 0xef && bytes[at + 1] === 0xbb && bytes[at + 2] === 0xbf);
}

/** The offset of the `byte` that follows `before`, which was decoded from the bytes at `from`. */
function findByte(bytes: Uint8Array, from: number, byte: number, before: string): number {
  let at = bytes.indexOf(byte, from);
  for (const char of before) if (char.charCodeAt(0) === byte) at = bytes.indexOf(byte, at + 1);
  return at;
}
