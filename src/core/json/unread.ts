import { toBytes, toExactText } from '../bytes';
import { scanValue } from './scan';
import { isObject, type JsonObject, tryParse } from './value';

/** Below this, leaving a field out costs more than parsing it. */
const WORTH_BYTES = 1500;
const MARK = '(unread)';

/**
 * A large top-level field that a format's reader never looks at. Checking its bytes takes a third of the time of building
 * its value, and a Claude Code session is four tenths such bytes.
 */
export class UnreadField {
  private readonly key: Uint8Array;
  /** Horspool's table: how far the search may move on, by the byte under the key's end. */
  private readonly shifts: Uint8Array;

  constructor(private readonly name: string) {
    const key = (this.key = toBytes(`"${name}":`));
    this.shifts = new Uint8Array(256).fill(key.length);
    key.subarray(0, -1).forEach((byte, at) => (this.shifts[byte] = key.length - 1 - at));
  }

  /** The object in `bytes` without this field's value. Nothing where the caller has to parse all of it. */
  parseAround(bytes: Uint8Array): JsonObject | undefined {
    const start = bytes.length < WORTH_BYTES ? -1 : this.findValue(bytes);
    const end = start < 0 ? undefined : scanValue(bytes, start, bytes.length);
    if (typeof end !== 'number') return undefined;
    const [before, after] = [toExactText(bytes.subarray(0, start)), toExactText(bytes.subarray(end))];
    const value = before && after && tryParse(`${before}"${MARK}"${after}`);
    // The key may also have been met further in, where it is content.
    return isObject(value) && value[this.name] === MARK ? value : undefined;
  }

  private findValue(bytes: Uint8Array): number {
    const { key, shifts } = this;
    for (let last = key.length - 1; last < bytes.length; last += shifts[bytes[last] ?? 0] ?? 1) {
      let matched = 0;
      while (matched < key.length && bytes[last - matched] === key[key.length - 1 - matched]) matched++;
      if (matched === key.length) return last + 1;
    }
    return -1;
  }
}
