import { readSync } from 'node:fs';
import type { ByteSource } from '../core/bytes';
import { InputError } from '../core/errors';

/** A buffer above this size is not kept for the next read, so one huge line does not pin its memory. */
const KEPT_BYTES = 16 << 20;

/** Positional reads from an open file. */
export class DescriptorSource implements ByteSource {
  private spare = Buffer.alloc(0);

  constructor(
    private readonly descriptor: number,
    public size: number,
  ) {}

  read(offset: number, length: number, borrow = false): Uint8Array {
    const lend = borrow && length <= KEPT_BYTES;
    if (lend && this.spare.length < length) this.spare = Buffer.allocUnsafe(length);
    const bytes = lend ? this.spare.subarray(0, length) : Buffer.allocUnsafe(length);
    for (let done = 0; done < length;) {
      const count = readSync(this.descriptor, bytes, done, length - done, offset + done);
      if (count === 0) throw new InputError('the file has become shorter since it was opened');
      done += count;
    }
    return bytes;
  }
}
