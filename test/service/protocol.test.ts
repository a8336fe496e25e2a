import assert from 'node:assert/strict';
import { InputError } from '../../src/core/base/common/errors';
import { parseAmount } from '../../src/core/base/text/amount';
import { formatIndices, parseIndices } from '../../src/core/base/text/index-list';
import { checkedAnswer } from '../../src/service/checked-answer';
import { answer, Caller } from '../../src/service/rpc';
import { pageSchemas } from '../../src/service/transcript/protocol';

describe('messages from the page', () => {
  const ran: unknown[] = [];
  const handlers = new Proxy({}, { get: (_target, method) => (params: unknown) => ran.push([method, params]) });
  const send = (message: unknown) => checkedAnswer(message, pageSchemas(), handlers as never);
  beforeEach(() => (ran.length = 0));

  it('run when they are well-formed, without fields that nobody asked for', async () => {
    await send({ id: 1, method: 'assume', params: { cold: true, model: 'smuggled' } });
    assert.deepEqual(ran, [['assume', { cold: true }]]);
  });

  it('are refused otherwise, with a reply where there is an id', async () => {
    const refused = [
      ['constructor', undefined],
      ['__proto__', undefined],
      ['exportTo', { path: 'somewhere' }],
      ['act', 'workbench.action.terminal.new'],
      ['rows', { filter: {}, from: 0, count: 1e9 }],
      ['rows', { filter: {}, from: -1, count: 1 }],
      ['edit', { add: { kind: 'Snip', indices: [1.5], limit: 1 } }],
      ['openSource', { path: 'somewhere' }],
    ];
    for (const [method, params] of refused) assert.ok('error' in (await send({ id: 7, method, params }))!, String(method));
    for (const message of [null, 'text', { method: 'state' }]) assert.equal(await send(message), undefined);
    assert.deepEqual(ran, []);
  });
});

describe('calls over a channel', () => {
  it('end in a result or an error, and all fail once the other side is gone', async () => {
    const caller: Caller<{ half(n: number): number; hang(): void }, never> = new Caller(({ id, method, params }) => {
      const half = () => ((params as number) % 2 ? Promise.reject(new InputError('odd')) : (params as number) / 2);
      if (method === 'half') void answer(id, half).then((reply) => caller.receive(reply));
    }, assert.fail);
    assert.equal(await caller.call('half', 8), 4);
    await assert.rejects(caller.call('half', 7), /odd/);
    const hanging = caller.call('hang');
    caller.close(new Error('gone'));
    await assert.rejects(hanging, /gone/);
    await assert.rejects(caller.call('half', 2), /gone/);
  });
});

describe('what people type into fields', () => {
  it('is an amount in its usual forms', () => {
    assert.deepEqual(
      ['120000', '120,000', ' 120 K', '1.1k', '1.5M', '60%'].map((text) => parseAmount(text, 1000)),
      [120_000, 120_000, 120_000, 1100, 1_500_000, 600],
    );
    for (const text of ['', '-1', '1.5', '1,5k', '60%', '1e9', '9'.repeat(20)]) assert.equal(parseAmount(text), undefined, text);
  });

  it('is a list of indices with ranges', () => {
    assert.equal(formatIndices([9, 3, 7, 8, 3, 11, 12]), '3, 7-9, 11, 12');
    assert.deepEqual(parseIndices('#3, 7 - 9 3', 10), [3, 7, 8, 9]);
    for (const text of ['10', '5-3', 'a', '1-99999999999']) assert.equal(parseIndices(text, 10), undefined, text);
  });
});
