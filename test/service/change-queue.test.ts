import assert from 'node:assert/strict';
import { setImmediate as turn } from 'node:timers/promises';
import { ChangeQueue } from '../../src/service/transcript/host/change-queue';

describe("a document's changes", () => {
  let queue: ChangeQueue;
  let done: string[];
  beforeEach(() => ([queue, done] = [new ChangeQueue(), []]));
  const work = (name: string) => () => turn().then(() => void done.push(name));
  const slowly = (name: string) => turn().then(turn).then(turn).then(work(name));

  it('keep their order, also after one has failed', async () => {
    const [slow, failed] = [queue.add(() => slowly('first')), queue.add(() => Promise.reject(new Error('no')))];
    await Promise.all([slow, assert.rejects(failed, /no/), queue.add(work('last'))]);
    assert.deepEqual(done, ['first', 'last']);
  });

  it('leave out a proposal that the next one replaces, but not one that has begun or is undone', async () => {
    const first = queue.add(() => slowly('10k'), 'proposal');
    await turn();
    const later = ['20k', '30k', 'undo', '40k'].map((name) => queue.add(work(name), name === 'undo' ? undefined : 'proposal'));
    await Promise.all([first, ...later]);
    assert.deepEqual(done, ['10k', '30k', 'undo', '40k']);
  });

  it('wait for a reading that the change before them starts', async () => {
    await Promise.all([queue.add(async () => queue.waitFor(slowly('reading'))), queue.add(work('change'))]);
    assert.deepEqual(done, ['reading', 'change']);
  });

  it('wait for the reading that replaces a cancelled one', async () => {
    queue.waitFor(turn().then(() => Promise.reject(new Error('cancelled'))));
    const changed = queue.add(work('change'));
    await Promise.resolve();
    queue.waitFor(slowly('reading'));
    await changed;
    assert.deepEqual(done, ['reading', 'change']);
  });
});
