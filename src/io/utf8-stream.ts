import { pipeline } from 'node:stream';
import { InputError } from '../core/common/errors';
import { LIMITS } from '../core/common/limits';
import { sniffEncoding } from '../core/text/encoding';
import { formatBytes } from '../core/text/format';

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** The input as UTF-8, however it was saved. Refuses more than `maxBytes` of output. */
export async function* toUtf8(input: Chunks, maxBytes: number): AsyncGenerator<Uint8Array> {
  let total = 0;
  for await (const chunk of decode(input, true)) {
    total += chunk.length;
    if (total > maxBytes) throw tooLarge(maxBytes);
    yield chunk;
  }
}

export async function collectUtf8(input: Chunks, maxBytes: number): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of toUtf8(input, maxBytes)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

export function tooLarge(maxBytes: number): InputError {
  return new InputError(`the file is larger than the limit of ${formatBytes(maxBytes)}`);
}

async function* decode(input: Chunks, mayUnzip: boolean): AsyncGenerator<Uint8Array> {
  const { head, all } = await peek(input);
  const encoding = sniffEncoding(head);
  if (encoding === 'utf-32') throw new InputError('the file is saved as UTF-32; save it as UTF-8 or UTF-16');
  if (encoding === 'gzip') {
    if (!mayUnzip) throw new InputError('the file is gzip inside gzip; unpack it once');
    yield* decode(unzip(all), false);
  } else if (encoding === 'utf-8') {
    yield* all;
  } else {
    const decoder = new TextDecoder(encoding);
    for await (const chunk of all) yield Buffer.from(decoder.decode(chunk, { stream: true }));
    yield Buffer.from(decoder.decode());
  }
}

async function peek(input: Chunks): Promise<{ head: Uint8Array; all: AsyncIterable<Uint8Array> }> {
  const rest = (async function* (): AsyncGenerator<Uint8Array> {
    yield* input;
  })();
  let head: Uint8Array = new Uint8Array();
  while (head.length < 4) {
    const next = await rest.next();
    if (next.done) break;
    head = head.length === 0 ? next.value : Buffer.concat([head, next.value]);
  }
  async function* all(): AsyncGenerator<Uint8Array> {
    try {
      yield head;
      yield* rest;
    } finally {
      await rest.return(undefined);
    }
  }
  return { head, all: all() };
}

async function* unzip(input: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  // Loaded on use, as it takes a plain file's command a few per cent of its time.
  const { createGunzip } = await import('node:zlib');
  const gunzip = createGunzip({ chunkSize: 1 << 18 });
  // A failure on either side destroys `gunzip`, and so surfaces in the loop below.
  pipeline(input, gunzip, () => undefined);
  let size = 0;
  for await (const chunk of gunzip as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > LIMITS.gzipFreeBytes && size > gunzip.bytesWritten * LIMITS.gzipRatio) {
      throw new InputError(
        `the gzip data grows past ${formatBytes(LIMITS.gzipFreeBytes)} and ${LIMITS.gzipRatio} times its size; if it is genuine, unpack it first`,
      );
    }
    yield chunk;
  }
}
