import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { WorkerPool } from '../../src/io/worker-pool';
import { home } from '../support/home';

const WORKER = `
  const { parentPort } = require('node:worker_threads');
  parentPort.on('message', ({ id, params }) => (params === 'die' ? process.exit(3) : parentPort.postMessage({ id, result: params })));
`;

describe('the pool of threads', () => {
  home.forEachTest();
  let pool: WorkerPool<{ echo(text: string): string }>;
  const texts = Array.from({ length: 100 }, (_, at) => String(at));
  const run = (text: string, isShort = true): Promise<string> =>
    pool.run((call) => call('echo', text), isShort ? async () => `${text} here` : undefined);

  beforeEach(() => {
    const script = join(home.path, 'echo.cjs');
    writeFileSync(script, WORKER);
    pool = new WorkerPool({ script, host: 'log', memoryMb: 64 });
  });
  afterEach(() => pool.dispose());

  it('shares short work with the calling thread, and keeps long work from it', async () => {
    const results = await Promise.all(texts.map((text, at) => run(text, at % 2 === 0)));
    assert.deepEqual(
      results.map((result) => result.replace(' here', '')),
      texts,
    );
    assert.equal(results[0], '0 here');
    assert.deepEqual(
      results.filter((result, at) => at % 2 === 1 && result.endsWith('here')),
      [],
    );
  });

  it('fails only the call of which a thread dies, and not the one that waited behind it', async function () {
    if (availableParallelism() === 1) this.skip();
    const results = await Promise.allSettled(['first', 'die', ...texts].map((text) => run(text)));
    const failed = results.flatMap((result, at) => (result.status === 'rejected' ? [[at, result.reason.message]] : []));
    assert.deepEqual(failed, [[1, 'the background reader stopped: it exited with status 3']]);
  });
});
