import { closeSync, createReadStream, fstatSync, openSync, statSync, type Stats } from 'node:fs';
import type { ByteSource } from '../core/bytes';
import { LIMITS } from '../core/limits';
import { sniffEncoding } from '../core/text/encoding';
import { DescriptorSource } from './descriptor-source';
import { fileError } from './file-errors';
import { spool } from './spool';
import { tooLarge } from './utf8-stream';

const PROBE_BYTES = 4096;

/** A file's content as UTF-8, with random access. */
export interface Input {
  source: ByteSource;
  /** Looks at the file again. After `grown` the source is longer; after `replaced` it must not be read any more. */
  refresh(): 'same' | 'grown' | 'replaced';
  close(): void;
}

/** `-` is standard input. Plain UTF-8 is read in place; anything else is converted first. */
export async function openInput(path: string): Promise<Input> {
  try {
    if (path === '-') return { ...(await spool(process.stdin)), refresh: () => 'same' };
    const stats = statSync(path);
    const plain = stats.isFile() ? openPlain(path) : undefined;
    if (plain) return plain;
    const refresh = (): 'same' | 'replaced' => (stats.isFile() && !isUntouched(stats, statOf(path)) ? 'replaced' : 'same');
    return { ...(await spool(createReadStream(path, { highWaterMark: 1 << 20 }))), refresh };
  } catch (error) {
    throw fileError(error, path);
  }
}

/** For content that is on no disk; `name` is for error messages. */
export async function inputFromBytes(bytes: Uint8Array, name: string): Promise<Input> {
  try {
    return { ...(await spool([bytes])), refresh: () => 'same' };
  } catch (error) {
    throw fileError(error, name);
  }
}

function openPlain(path: string): Input | undefined {
  const descriptor = openSync(path, 'r');
  let stats = fstatSync(descriptor);
  const source = new DescriptorSource(descriptor, stats.size);
  if (stats.size > LIMITS.fileBytes || sniffEncoding(source.read(0, Math.min(4, stats.size))) !== 'utf-8') {
    closeSync(descriptor);
    if (stats.size > LIMITS.fileBytes) throw tooLarge(LIMITS.fileBytes);
    return undefined;
  }
  // Both ends of what has been read. If they still stand, the file was appended to and not rewritten.
  const probe = (): Buffer => {
    const length = Math.min(PROBE_BYTES, source.size);
    return Buffer.concat([source.read(0, length), source.read(source.size - length, length)]);
  };
  let ends = probe();

  const refresh = (): 'same' | 'grown' | 'replaced' => {
    const now = statOf(path);
    if (isUntouched(stats, now)) return 'same';
    if (now.ino !== stats.ino || now.size <= stats.size || stats.size < 4 || !probe().equals(ends)) return 'replaced';
    if (now.size > LIMITS.fileBytes) throw fileError(tooLarge(LIMITS.fileBytes), path);
    stats = now;
    source.size = now.size;
    ends = probe();
    return 'grown';
  };
  return { source, refresh, close: () => closeSync(descriptor) };
}

function statOf(path: string): Stats {
  try {
    return statSync(path);
  } catch (error) {
    throw fileError(error, path);
  }
}

function isUntouched(before: Stats, now: Stats): boolean {
  return now.ino === before.ino && now.size === before.size && now.mtimeMs === before.mtimeMs;
}
