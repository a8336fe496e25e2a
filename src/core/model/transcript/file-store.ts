import { type ByteSource, columnOf, LF, type Span } from '../../base/bytes/bytes';
import type { Decoder, MessageRef } from './message';
import type { MessageStore, Ref, SourcePlace } from '../../base/store/store';

interface FileRef extends Ref {
  offset: number;
  length: number;
}

const DRAWN_COLUMNS = 9000;
const READ_AHEAD_BYTES = 1 << 18;

/**
 * JSON that stands in a file as it is. Its references stay good while the file grows, so the file can be followed, and they
 * give the very bytes, so an export can leave all that it does not edit alone.
 */
export class FileStore implements MessageStore {
  private ahead: { offset: number; bytes: Uint8Array } = { offset: 0, bytes: new Uint8Array() };

  constructor(private readonly source: ByteSource) {}

  ref({ offset, length, line }: Span): Ref {
    const ref: FileRef = { store: this, offset, length, line };
    return ref;
  }

  messageRef({ offset, length, line }: Span, decoder: Decoder): MessageRef {
    const ref: FileRef & MessageRef = { store: this, offset, length, line, decoder };
    return ref;
  }

  json({ offset, length }: FileRef, readAhead = false): Uint8Array {
    const { source } = this;
    if (!readAhead) return source.read(offset, length);
    if (offset < this.ahead.offset || offset + length > this.ahead.offset + this.ahead.bytes.length)
      this.ahead = { offset, bytes: source.read(offset, Math.max(length, Math.min(READ_AHEAD_BYTES, source.size - offset))) };
    const start = offset - this.ahead.offset;
    return this.ahead.bytes.subarray(start, start + length);
  }

  sizeOf({ length }: FileRef): number {
    return length;
  }

  placeOf({ offset, line }: FileRef): SourcePlace {
    const start = Math.max(0, offset - DRAWN_COLUMNS);
    const bytes = this.source.read(start, offset - start);
    return start === 0 || bytes.includes(LF) ? { line, column: columnOf(bytes, bytes.length) } : { line };
  }
}

/** The editor can show only the transcript's own file, so these messages are placed at the line that points to them. */
export class OtherFileStore extends FileStore {
  override placeOf({ line }: { line: number }): SourcePlace {
    return { line };
  }
}
