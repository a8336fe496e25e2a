import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import type { RemoteCall } from '../service/rpc';
import { WorkerClient, type WorkerOptions } from './worker-client';

/** Each thread has a heap of its own, so very many would take more memory than they save time. */
const THREADS = Math.min(availableParallelism(), 16);

/** The calling thread works too and cannot hand out calls meanwhile, so each of the others has its next ones waiting. */
const CALLS_FOR_EACH = 4;

/** Spreads calls over the machine's cores. Threads start as they are needed, and one that dies fails only its own call. */
export class WorkerPool<Api> {
  /** With the number of calls that each has been given. */
  private readonly workers = new Map<WorkerClient<Api>, number>();
  private readonly waiting: (() => void)[] = [];
  private isBusyHere = false;

  constructor(private readonly options: Pick<WorkerOptions<never>, 'script' | 'host' | 'memoryMb'>) {}

  /** `here` does the same work in the calling thread. Without it, the work waits for another one. */
  async run<T>(there: (call: RemoteCall<Api>) => Promise<T>, here?: () => Promise<T>): Promise<T> {
    for (;;) {
      if (here && !this.isBusyHere) return this.runHere(here);
      const worker = this.freeWorker(here !== undefined);
      if (!worker) {
        await new Promise<void>((wake) => this.waiting.push(wake));
        continue;
      }
      const before = this.workers.get(worker) ?? 0;
      this.workers.set(worker, before + 1);
      try {
        return await there(worker.call);
      } catch (error) {
        // The thread may have died of the call before this one.
        if (before === 0 || this.workers.has(worker)) throw error;
      } finally {
        const calls = this.workers.get(worker);
        if (calls) this.workers.set(worker, calls - 1);
        this.wake();
      }
    }
  }

  dispose(): void {
    this.waiting.length = 0;
    for (const worker of this.workers.keys()) worker.dispose();
  }

  private async runHere<T>(work: () => Promise<T>): Promise<T> {
    this.isBusyHere = true;
    try {
      // First the other threads' replies are taken, and they are given more.
      await setImmediate();
      return await work();
    } finally {
      this.isBusyHere = false;
      this.wake();
    }
  }

  /** Work that this thread could do leaves a core for it. Longer work waits for a thread of its own. */
  private freeWorker(isShort: boolean): WorkerClient<Api> | undefined {
    const withFewer = (most: number): WorkerClient<Api> | undefined => [...this.workers].find(([, calls]) => calls < most)?.[0];
    const canStart = this.workers.size < (isShort ? THREADS - 1 : THREADS);
    return withFewer(1) ?? (canStart ? this.start() : isShort ? withFewer(CALLS_FOR_EACH) : undefined);
  }

  private start(): WorkerClient<Api> {
    const worker: WorkerClient<Api> = new WorkerClient({ ...this.options, onDeath: () => this.workers.delete(worker) });
    return worker;
  }

  private wake(): void {
    for (const wake of this.waiting.splice(0)) wake();
  }
}

/** The results of `work` in the order of `items`, with at most `ahead` of them under way or waiting. */
export async function* inOrder<Item, Result>(
  items: Iterable<Item>,
  work: (item: Item) => Promise<Result>,
  ahead = 8 * THREADS,
): AsyncGenerator<Result> {
  const started: Promise<Result>[] = [];
  for (const item of items) {
    const result = work(item);
    // Its failure is thrown when its turn comes.
    result.catch(() => undefined);
    if (started.push(result) >= ahead) for (const first of started.splice(0, 1)) yield await first;
  }
  yield* started;
}
