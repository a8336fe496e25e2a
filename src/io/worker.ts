// The worker thread's entry. Whatever is slow or large happens here, and ending the thread frees all of it.
import { parentPort, resourceLimits, workerData } from 'node:worker_threads';
import { answer, type Question } from '../service/rpc';
import { limitMemory } from './worker-memory';

/** Each module exports `createHost(emit)`, which returns the API that a `WorkerClient` calls. */
const HOSTS = {
  alignment: () => import('./alignment-host'),
  diff: () => import('./diff-host'),
  transcript: () => import('./transcript-host'),
  sessions: () => import('./sessions-host'),
  spending: () => import('./spending/spending-host'),
  log: () => import('./spending/log-host'),
};

export type HostName = keyof typeof HOSTS;

limitMemory(resourceLimits.maxOldGenerationSizeMb ?? Infinity);

const emit = (event: unknown): void => parentPort?.postMessage({ event });
const load: () => Promise<{ createHost(emit: (event: unknown) => void): object }> = HOSTS[workerData as HostName];
const api = load().then((host) => host.createHost(emit));

parentPort?.on('message', ({ id, method, params }: Question) => {
  void answer(id, async () => ((await api) as Record<string, (params: unknown) => unknown>)[method]?.(params)).then((reply) =>
    parentPort?.postMessage(reply),
  );
});
