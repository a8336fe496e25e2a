import { fstatSync, type Stats } from 'node:fs';
import { InputError } from '../core/common/errors';
import { DescriptorSource } from './descriptor-source';

const PROBE_BYTES = 4096;
const SETTLE_MS = 20;

/** A file that is read in place while its writer may append to it. After any other change, reading it is an error. */
export class GrowingFile extends DescriptorSource {
  /** Both ends of what has been read. If they still stand in a longer file, it was appended to and not rewritten. */
  private ends: Buffer;
  private rewritten = false;

  /** `seen` is the last state in which the file was found intact. */
  constructor(
    descriptor: number,
    private seen: Stats,
  ) {
    super(descriptor, seen.size);
    this.ends = this.probe();
  }

  override read(offset: number, length: number, borrow?: boolean): Uint8Array {
    const bytes = super.read(offset, length, borrow);
    if (!this.isIntact()) throw new InputError('the file has changed since it was read');
    return bytes;
  }

  isIntact(): boolean {
    this.checkOpen();
    if (this.rewritten) return false;
    let now = fstatSync(this.descriptor);
    if (isUntouched(this.seen, now)) return true;
    if (now.size === this.seen.size) {
      // A write sets the time before the size, so for a moment an append looks like a rewrite.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, SETTLE_MS);
      now = fstatSync(this.descriptor);
    }
    this.rewritten = now.size <= this.seen.size || !this.probe().equals(this.ends);
    this.seen = now;
    return !this.rewritten;
  }

  growTo(size: number): void {
    this.size = size;
    this.ends = this.probe();
  }

  private probe(): Buffer {
    const length = Math.min(PROBE_BYTES, this.size);
    return Buffer.concat([super.read(0, length), super.read(this.size - length, length)]);
  }
}

export function isUntouched(before: Stats, now: Stats): boolean {
  return now.ino === before.ino && now.size === before.size && now.mtimeMs === before.mtimeMs;
}
