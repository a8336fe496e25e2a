import { closeSync, createReadStream, fstatSync, openSync, statSync, type Stats } from 'node:fs';
import type { ByteSource } from '../core/base/bytes/bytes';
import { LIMITS } from '../core/base/common/limits';
import { fileError } from './file-errors';
import { readFileState } from './file-state';
import { GrowingFile, isUntouched } from './growing-file';
import { spool } from './spool';
import { HEAD_BYTES, isPlainUtf8, tooLarge } from './utf8-stream';
import { isContainer, logBeside, openContainer, MAGIC_BYTES } from './containers';

/** A file's content as UTF-8, with random access. */
export interface Input {
  source: ByteSource;
  /** Looks at the file again. After `grown` the source is longer; after `replaced` it must not be read any more. */
  refresh(): 'same' | 'grown' | 'replaced';
  close(): void;
}

export interface InputOptions {
  /** For a file that stays on show: it is not held open, so reading fails once it has been moved or replaced. */
  closeWhenIdle?: boolean;
}

/** `-` is standard input. Plain UTF-8 is read in place; anything else is converted first. */
export async function openInput(path: string, options: InputOptions = {}): Promise<Input> {
  try {
    if (path === '-') return { ...(await spool(process.stdin)), refresh: () => 'same' };
    const stats = statSync(path);
    const plain = stats.isFile() ? openPlain(path, options) : undefined;
    const unpacked = plain && (await unpackContainer(path, plain));
    if (plain) return unpacked ?? plain;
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

/** Closes `raw` unless it is to be read as it is. */
async function unpackContainer(path: string, raw: Input): Promise<Input | undefined> {
  const state = (): string => [path, logBeside(path)].map((file) => readFileState(file).state).join();
  let isKept = false;
  try {
    const head = raw.source.read(0, Math.min(MAGIC_BYTES, raw.source.size));
    const before = isContainer(head) ? state() : undefined;
    const chunks = before && (await openContainer(path, head));
    isKept = !chunks;
    return chunks ? { ...(await spool(chunks)), refresh: () => (state() === before ? 'same' : 'replaced') } : undefined;
  } finally {
    if (!isKept) raw.close();
  }
}

function openPlain(path: string, { closeWhenIdle }: InputOptions): Input | undefined {
  const descriptor = openSync(path, 'r');
  let input: Input | undefined;
  try {
    const stats = fstatSync(descriptor);
    if (stats.size > LIMITS.fileBytes) throw tooLarge(LIMITS.fileBytes);
    const file = new GrowingFile(descriptor, stats);
    if (isPlainUtf8(file.read(0, Math.min(HEAD_BYTES, file.size))))
      input = { source: file, refresh: () => follow(file, stats.ino, path), close: () => file.close() };
    if (input && closeWhenIdle) file.closeWhenIdle(path);
    return input;
  } finally {
    if (!input) closeSync(descriptor);
  }
}

function follow(file: GrowingFile, inode: number, path: string): ReturnType<Input['refresh']> {
  const { ino, size } = statOf(path);
  if (ino !== inode || size < file.size || !file.isIntact()) return 'replaced';
  if (size === file.size) return 'same';
  if (file.size < HEAD_BYTES) return 'replaced';
  if (size > LIMITS.fileBytes) throw fileError(tooLarge(LIMITS.fileBytes), path);
  file.growTo(size);
  return 'grown';
}

function statOf(path: string): Stats {
  try {
    return statSync(path);
  } catch (error) {
    throw fileError(error, path);
  }
}
