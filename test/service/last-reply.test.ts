import assert from 'node:assert/strict';
import { buildOverview, inspectRun } from '../../src/core/analysis/overview';
import { joinRun } from '../../src/core/model/conversations/run';
import { findSecrets } from '../../src/core/model/secrets/find';
import { listEntries } from '../../src/core/share/entries';
import { loadPrices } from '../../src/core/model/providers/prices';
import { diffRuns, textOfRun } from '../../src/core/run/diff/diff';
import { runOf } from '../../src/core/run/diff/run';
import { searchSession } from '../../src/service/search-session';
import { fixture, jsonLines, read } from '../core/formats/support';
import { shown } from './support';

const user = (content: unknown) => ({ role: 'user', content });
const call = (messages: object[], text: string, fields = {}) => ({
  request: { model: 'claude-sonnet-4-6', max_tokens: 100, messages, ...fields },
  response: {
    type: 'message',
    role: 'assistant',
    content: [{ type: 'text', text }],
    usage: { input_tokens: 9, output_tokens: 2 },
  },
});
const loop = (answer: string, first = {}, last = {}) =>
  jsonLines([
    call([user('Tides?')], 'Which port?', first),
    call([user('Tides?'), { role: 'assistant', content: 'Which port?' }, user('Dover')], answer, last),
  ]);

describe('the last reply of a request log', () => {
  it('follows the messages as a row that no plan or selection takes in', async () => {
    const { service, view, rows } = await shown(loop('High at noon.'));
    const last = (await rows()).at(-1);
    assert.deepEqual([view.messages, last?.isReply, last?.headline, last?.above], [3, true, 'High at noon.', ['reply']]);
    assert.equal((await service.body({ index: 3, raw: true, whole: true, query: '' })).parts[0]?.clip.text, 'High at noon.');
    assert.deepEqual(await service.indicesBetween({ filter: {}, from: 0, to: 9 }), [0, 1, 2]);
  });

  it('is in a shared copy and in the list of a request, and its secrets are known', async () => {
    const token = `ghp_${'Ab3'.repeat(12)}`;
    const log = loop(`Use ${token}`);
    const { overview, quoted } = await inspectRun(joinRun(read(log)), {});
    assert.doesNotMatch((await findSecrets(read(log))).maskAll(overview).reply ?? token, /Ab3Ab3/);
    assert.ok([...quoted].some(({ id }) => id === 'reply 1'));
    assert.deepEqual(
      listEntries(read(log), 0).map(({ kind }) => kind),
      ['user', 'assistant', 'user', 'assistant'],
    );
    const { stretch } = await (await shown(log)).service.sentMessages({ request: 0 });
    assert.deepEqual(
      stretch.map(({ isReply, headline }) => [isReply, headline]),
      [
        [false, 'Tides?'],
        [true, 'Which port?'],
      ],
    );
  });

  it('is given for every kind of recording', async () => {
    for (const name of ['har.json', 'otel.json', 'request-log-anthropic.jsonl', 'request-log-openai.jsonl'])
      assert.match((await buildOverview(read(fixture(name)))).reply ?? '', /\w/, name);
  });

  it("is found by a search, as is a side call's, and one that was sent back only once", async () => {
    const log = jsonLines([call([user('A title?')], 'Noon tides')]) + loop('High at noon.');
    const found = await (await shown(log)).service.search({ query: 'noon', filter: {}, job: 'search' });
    assert.deepEqual([found.indices, found.elsewhere.map(({ ref }) => ref.at)], [[3], [0]]);
    assert.deepEqual(
      [(await searchSession(read(log), 'noon')).count, (await searchSession(read(log), 'Which port')).count],
      [2, 1],
    );
  });
});

describe('diff of two request logs', () => {
  const sections = async (a: string, b: string) => {
    const runs = { a: runOf(read(a), 'a'), b: runOf(read(b), 'b') };
    return diffRuns(runs, await loadPrices()).differences.map(({ section }) => section);
  };
  const marked = { system: [{ type: 'text', text: 'Be brief.', cache_control: { type: 'ephemeral' } }] };
  const plain = { system: 'Be brief.' };

  it('sees the answer, also in the text of the whole run', async () => {
    assert.deepEqual(await sections(loop('Noon'), loop('Midnight')), ['reply']);
    assert.match(textOfRun(runOf(read(loop('Noon')), 'a')), /max_tokens: 100\n[^]*Noon\n$/);
  });

  it('sees any setting, in whichever call it differs', async () => {
    for (const fields of [{ temperature: 0 }, { max_tokens: 5 }, { stop_sequences: ['END'] }, { some_new: { option: 1 } }]) {
      assert.deepEqual(await sections(loop('Noon'), loop('Noon', {}, fields)), ['settings']);
      assert.deepEqual(await sections(loop('Noon'), loop('Noon', fields)), ['settings']);
    }
  });

  it('sees where the markers stand, and how long they last', async () => {
    assert.deepEqual(await sections(loop('Noon', plain, plain), loop('Noon', marked, marked)), ['markers']);
    const automatic = (ttl: string) => loop('Noon', {}, { cache_control: { type: 'ephemeral', ttl } });
    assert.deepEqual(await sections(automatic('5m'), automatic('1h')), ['markers']);
  });

  it('sees a call that the last one does not go on from', async () => {
    const log = (answer: string) => jsonLines([call([user('A title?')], answer)]) + loop('Noon');
    assert.deepEqual(await sections(log('Tides'), log('Ports')), ['reply']);
  });

  it('passes over what names a call or says how it is delivered', async () => {
    assert.deepEqual(
      await sections(loop('Noon'), loop('Noon', {}, { stream: true, metadata: { user_id: 'x' }, session_id: 'y' })),
      [],
    );
  });
});
