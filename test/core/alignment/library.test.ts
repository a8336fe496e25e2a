import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { align, readTranscript, type StoredHistory } from '../../../src';

describe('align in the library', () => {
  const log = readFileSync('examples/requests.transcript.jsonl');

  it('takes the history that was read, such as an earlier request', async () => {
    const [stored, replay] = [await readTranscript(log, { at: 1 }), await readTranscript(log)];
    const { matchAt, newFrom } = align(stored, replay, 'complete');
    assert.deepEqual([matchAt, newFrom], [0, stored.messages]);
  });

  it('refuses to go without a shape', async () => {
    const transcript = await readTranscript(log);
    assert.throws(
      () => align(transcript, transcript, undefined as unknown as StoredHistory),
      /shape must be one of complete, window/,
    );
  });
});
