// Keeps each file's summary between runs. An entry counts only if it is whole, and was made from this very state of the file, by
// this very program, at these prices. So the folder may be deleted or damaged at any time.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import type { Machine } from '../../core/read/reader/storage';
import type { PackedSummary } from '../../core/spending/packed-summary';
import { hashText } from '../../core/base/text/hash';
import { areCurrent, type FileStates } from './file-witness';
import type { ReplayedFile } from '../../core/spending/savings';

const KEPT_MS = 60 * 86_400_000;

export interface CacheSettings {
  folder: string;
  /** Stands for the program and the prices. */
  basis: string;
}

/** What is kept of a file, each in an entry of its own. */
interface Kept {
  /** Null for a file that is no transcript. */
  summary: PackedSummary | null;
  replay: ReplayedFile;
}

interface Entry<Kind extends keyof Kept> {
  states: FileStates;
  value: Kept[Kind];
}

export function cacheFolderOf({ platform, home, env }: Machine): string {
  const usual = platform === 'darwin' ? 'Library/Caches' : platform === 'win32' ? 'AppData/Local' : '.cache';
  const named = platform === 'win32' ? env.LOCALAPPDATA : env.XDG_CACHE_HOME;
  return join(named || join(home, usual), 'transcript-lens', 'summaries');
}

export class SummaryCache {
  constructor(private readonly settings: CacheSettings) {}

  get<Kind extends keyof Kept>(kind: Kind, path: string): Kept[Kind] | undefined {
    try {
      const bytes = readFileSync(this.entryOf(kind, path));
      const body = bytes.subarray(bytes.indexOf('\n') + 1);
      if (bytes.toString('utf8', 0, bytes.length - body.length) !== this.headOf(path, body)) return undefined;
      const { states, value } = deserialize(body) as Entry<Kind>;
      return areCurrent(states) ? value : undefined;
    } catch {
      return undefined;
    }
  }

  set<Kind extends keyof Kept>(kind: Kind, path: string, entry: Entry<Kind>): void {
    const [file, body] = [this.entryOf(kind, path), serialize(entry)];
    const temporary = `${file}.${Math.random()}`;
    try {
      mkdirSync(this.settings.folder, { recursive: true, mode: 0o700 });
      writeFileSync(temporary, Buffer.concat([Buffer.from(this.headOf(path, body)), body]), { mode: 0o600 });
      renameSync(temporary, file);
    } catch {
      // The next run reads the file again.
    }
  }

  /** Agents delete their old logs, whose entries nobody would ask for again. */
  removeOld(): void {
    const { folder } = this.settings;
    try {
      for (const entry of readdirSync(folder).map((name) => join(folder, name)))
        if (Date.now() - statSync(entry).mtimeMs > KEPT_MS) rmSync(entry);
    } catch {
      // There is no folder yet, or another run is doing the same.
    }
  }

  private entryOf(kind: keyof Kept, path: string): string {
    return join(this.settings.folder, `${hashText(path).toString(36)}.${kind}`);
  }

  private headOf(path: string, body: Uint8Array): string {
    return `${JSON.stringify([path, this.settings.basis, crc32(body)])}\n`;
  }
}
