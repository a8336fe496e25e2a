import { availableParallelism } from 'node:os';
import type { RemoteCall } from '../service/rpc';
import { WorkerClient, type WorkerOptions } from './worker-client';

/** Each thread has a heap of its own, so very many would take more memory than they save time. */
const THREADS = Math.min(availableParallelism(), 16);

/** Spreads calls over the machine's cores. Threads start as they are needed, and one that dies fails only its own call. */
export class WorkerPool<Api> {
  private readonly idle: WorkerClient<Api>[] = [];
  private readonly all = new Set<WorkerClient<Api>>();
  private readonly waiting: (() => void)[] = [];

  constructor(private readonly options: Pick<WorkerOptions<never>, 'script' | 'host' | 'memoryMb'>) {}

  readonly call: RemoteCall<Api> = async (method, ...params) => {
    while (this.idle.length === 0 && this.all.size >= THREADS) await new Promise<void>((wake) => this.waiting.push(wake));
    const worker = this.idle.pop() ?? this.start();
    try {
      return await worker.call(method, ...params);
    } finally {
      if (this.all.has(worker)) this.idle.push(worker);
      this.waiting.shift()?.();
    }
  };

  get hasWorked(): boolean {
    return this.all.size > 0;
  }

  dispose(): void {
    this.waiting.length = 0;
    for (const worker of this.all) worker.dispose();
  }

  private start(): WorkerClient<Api> {
    const worker: WorkerClient<Api> = new WorkerClient({ ...this.options, onDeath: () => this.all.delete(worker) });
    this.all.add(worker);
    return worker;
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
