import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, fsyncSync, openSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../core/common/errors';
import { fileError } from './file-errors';

export interface WriteOptions {
  /** The file that was read, or `-` for standard input. It is never replaced, under whatever name or link. */
  source: string;
  overwrite: boolean;
}

/** Readers see the old file or the whole new one, never a part. */
export function writeAtomically(path: string, text: string, { source, overwrite }: WriteOptions): void {
  const temporary = join(dirname(path), `.${basename(path).slice(0, 100)}.${randomUUID()}.tmp`);
  try {
    const existing = statSync(path, { bigint: true, throwIfNoEntry: false });
    const original = source === '-' ? fstatSync(0, { bigint: true }) : statSync(source, { bigint: true, throwIfNoEntry: false });
    if (existing && existing.dev === original?.dev && existing.ino === original.ino) {
      throw new InputError('this is the transcript itself, which is never changed; choose another name');
    }
    if (existing && !existing.isFile()) throw new InputError('this is not a regular file');
    if (existing && !overwrite) throw new InputError('the file exists; pass --force to replace it');
    // A copy of a private transcript stays private.
    const descriptor = openSync(temporary, 'wx', original?.isFile() ? Number(original.mode & 0o666n) | 0o600 : 0o666);
    try {
      try {
        writeFileSync(descriptor, text);
        fsyncSync(descriptor);
      } finally {
        closeSync(descriptor);
      }
      renameSync(temporary, path);
    } finally {
      rmSync(temporary, { force: true });
    }
  } catch (error) {
    throw fileError(error, path);
  }
}
