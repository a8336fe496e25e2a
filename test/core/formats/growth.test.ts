import assert from 'node:assert/strict';
import { sessionBytes } from '../../../bench/generate';
import type { ByteSource } from '../../../src/core/base/bytes/bytes';
import { TranscriptIndexer } from '../../../src/core/read/formats/read';
import { checkGrowth } from '../../fuzz/checks';
import { fixture, FIXTURES, jsonLines, meaningOf, read } from './support';

function everySplit(text: string, step = 1): void {
  const bytes = Buffer.from(text);
  checkGrowth(bytes, ...[...bytes.keys()].filter((size) => size % step === 0).map((size) => [size]));
}

describe('a growing file', () => {
  for (const name of FIXTURES) {
    it(`${name} reads as it does whole, wherever it was split`, () => {
      everySplit(fixture(name), 13);
      const bytes = Buffer.from(fixture(name));
      // One document is scanned from its start at each step, which takes seconds.
      if (name.endsWith('.jsonl')) checkGrowth(bytes, [...bytes.keys()]);
    });
  }

  it('does so with a title, prefixes, comments, damage and split characters', () => {
    const message = '{"role":"user","content":"é💧"}';
    everySplit(
      `\ufeffTitle\nINFO ${message}\n/* a\nb */${message}${message}\n{"role":,}\n[\n  ${message},\n]\r\n{\n  "role": x\n}\n${message}`,
    );
  });

  it('does so when a parent comes after its child', () => {
    const user = (uuid: string, parentUuid: string | null): unknown => ({
      type: 'user',
      uuid,
      parentUuid,
      message: { content: uuid },
    });
    everySplit(jsonLines([user('a', null), user('c', 'b'), user('b', 'a'), user('d', 'c')]));
  });

  it('does so when a reply that waits for its parent gets its usage from a later line', () => {
    const reply = (uuid: string, parentUuid: string | null, input_tokens: number): unknown => ({
      type: 'assistant',
      uuid,
      parentUuid,
      message: { id: uuid, content: uuid, usage: { input_tokens } },
    });
    everySplit(jsonLines([reply('a', null, 1), reply('c', 'b', 0), reply('b', 'a', 2), reply('c', 'b', 3)]));
  });

  it('does so with bad bytes in a field that is not read', () => {
    const user = (uuid: string): unknown => ({ type: 'user', uuid, message: { content: uuid }, toolUseResult: 'é'.repeat(3000) });
    checkGrowth(Buffer.from(jsonLines([user('a'), user('b')]).replace('é'.repeat(3000), ''), 'latin1'), [1000]);
  });

  it('names the same place in a line that stays unfinished', () => everySplit('{"a":1} {"role":"us'));

  it('is followed by reading only the new bytes and the half-written line', () => {
    const bytes = sessionBytes({ messages: 200 });
    const lastLine = bytes.lastIndexOf(10, -2) + 1;
    let bytesRead = 0;
    const source = {
      size: lastLine + 20,
      read: (offset, length) => {
        bytesRead += length;
        return bytes.subarray(offset, offset + length);
      },
    } satisfies ByteSource;
    const indexer = new TranscriptIndexer(source);
    assert.equal(indexer.read().warnings[0]?.code, 'cut-tail');
    [source.size, bytesRead] = [bytes.length, 0];
    assert.deepEqual(indexer.read().warnings, []);
    assert.equal(bytesRead, bytes.length - lastLine);
  });

  it('can go on after it was stopped from the progress callback', () => {
    const bytes = sessionBytes({ messages: 20 });
    const indexer = new TranscriptIndexer({
      size: bytes.length,
      read: (offset, length) => bytes.subarray(offset, offset + length),
    });
    const onProgress = (done: number): void => assert.ok(done < bytes.length / 2, 'cancelled');
    assert.throws(() => indexer.read({ chunkBytes: 4096, onProgress }), /cancelled/);
    assert.deepEqual(meaningOf(indexer.read()), meaningOf(read(bytes)));
  });
});
