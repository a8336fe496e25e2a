import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type ByteSource, memorySource } from '../core/bytes';
import { LIMITS } from '../core/limits';
import { DescriptorSource } from './descriptor-source';
import { type Chunks, toUtf8 } from './utf8-stream';

const IN_MEMORY_BYTES = 16 << 20;

/** Gives a stream random access, as UTF-8: in memory while it is small, else in a temporary file. */
export async function spool(input: Chunks): Promise<{ source: ByteSource; close: () => void }> {
  const held: Uint8Array[] = [];
  let size = 0;
  let descriptor: number | undefined;
  const close = (): void => (descriptor === undefined ? undefined : closeSync(descriptor));
  try {
    for await (const chunk of toUtf8(input, LIMITS.fileBytes)) {
      held.push(chunk);
      size += chunk.length;
      if (size <= IN_MEMORY_BYTES) continue;
      descriptor ??= openNameless();
      for (const bytes of held.splice(0)) writeFileSync(descriptor, bytes);
    }
  } catch (error) {
    close();
    throw error;
  }
  return { source: descriptor === undefined ? memorySource(Buffer.concat(held)) : new DescriptorSource(descriptor, size), close };
}

/** It loses its name at once, so no copy of a transcript outlives the process, however that ends. */
function openNameless(): number {
  const folder = mkdtempSync(join(tmpdir(), 'transcript-lens-'));
  const descriptor = openSync(join(folder, 'spool'), 'wx+', 0o600);
  rmSync(folder, { recursive: true, force: true });
  return descriptor;
}
