// Works through many logs in order, on all cores, and takes from the cache what has been read before.
import { existsSync, readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { InputError, nameFile } from '../../core/base/common/errors';
import type { Machine } from '../../core/read/reader/storage';
import type { UserPrices } from '../../core/model/providers/prices';
import type { PackedSummary } from '../../core/spending/packed-summary';
import type { Params, Result } from '../../service/rpc';
import type { SpendingProgress } from '../../service/spending/protocol';
import type { SessionFile } from '../session-files';
import { inOrder, WorkerPool } from '../worker-pool';
import type { LogApi } from './log-host';
import { cacheFolderOf, type CacheSettings, SummaryCache } from './summary-cache';
import type { ReplayedFile } from '../../core/spending/savings';

/** Up to here, reading takes less time than starting a thread. */
const LOCAL_BYTES = 4 << 20;
/** A larger file is never read in the calling thread, which it could hold up for long or run out of memory. */
const SHORT_BYTES = 8 << 20;

export interface ReaderSettings {
  /** The path of the built worker. */
  script: string;
  memoryMb: number;
  version: string;
  /** Whose cache folder to use. */
  machine: Machine;
  prices: UserPrices;
}

export type FileResult<T> = { file: SessionFile } & ({ value: T; error?: undefined } | { error: InputError });

export class LogReader {
  private readonly prices: UserPrices;
  private readonly pool: WorkerPool<LogApi>;
  private readonly cache: CacheSettings;
  private local?: Promise<LogApi>;
  private askedBytes = 0;

  constructor(
    { script, memoryMb, version, machine, prices }: ReaderSettings,
    private readonly onProgress?: (progress: SpendingProgress) => void,
  ) {
    this.prices = prices;
    this.pool = new WorkerPool({ script, memoryMb, host: 'log' });
    // Two builds may have one version. Run from its source, the program has no build.
    const build = existsSync(script) ? crc32(readFileSync(script)) : 0;
    this.cache = { folder: cacheFolderOf(machine), basis: JSON.stringify([version, build, prices]) };
  }

  /** Whether enough has been asked for to be worth other threads. */
  get hasMuchWork(): boolean {
    return this.askedBytes > LOCAL_BYTES;
  }

  /** Null for a file that is no transcript. */
  async summaryOf(file: SessionFile, isNamed: boolean): Promise<PackedSummary | null> {
    const { prices, cache } = this;
    const known = new SummaryCache(cache).get('summary', file.path);
    if (known !== undefined && (known?.subagents || !isNamed)) return known;
    return this.call(file, 'summarize', { path: file.path, prices, cache, isNamed });
  }

  async replay(file: SessionFile, sessions: readonly number[]): Promise<ReplayedFile> {
    const { prices, cache } = this;
    const known = new SummaryCache(cache).get('replay', file.path);
    if (known && sessions.every((session) => known.sessions.includes(session)) && sessions.length === known.sessions.length)
      return known;
    return this.call(file, 'replay', { path: file.path, prices, cache, sessions });
  }

  async call<Name extends keyof LogApi>(
    file: SessionFile,
    method: Name,
    ...params: Params<LogApi, Name>
  ): Promise<Result<LogApi, Name>> {
    const here = async (): Promise<Result<LogApi, Name>> => {
      const host = await (this.local ??= import('./log-host').then(({ createHost }) => createHost()));
      return (host[method] as (job: unknown) => Promise<unknown>)(params[0]) as Promise<Result<LogApi, Name>>;
    };
    this.askedBytes += file.bytes;
    if (file.bytes === 0 || !this.hasMuchWork) return here();
    return this.pool.run((call) => call(method, ...params), file.bytes <= SHORT_BYTES ? here : undefined);
  }

  /** A file that cannot be read fails alone. */
  async *each<T>(files: readonly SessionFile[], work: (file: SessionFile) => Promise<T>): AsyncGenerator<FileResult<T>> {
    const attempt = async (file: SessionFile): Promise<FileResult<T>> => {
      try {
        return { file, value: await work(file) };
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        return { file, error: nameFile(error, file.path) as InputError };
      }
    };
    let done = 0;
    for await (const result of inOrder(files, attempt)) {
      this.onProgress?.({ done: ++done, total: files.length });
      yield result;
    }
  }

  dispose(): void {
    new SummaryCache(this.cache).removeOld();
    this.pool.dispose();
  }
}
