import assert from 'node:assert/strict';
import { session, sessionLine } from '../support/bodies';
import { twoConversations } from '../support/request-logs';
import { shown } from './support';

describe('the requests of a log with several conversations', () => {
  it('are taken one conversation at a time, and keep their numbers', async () => {
    const all = await shown(twoConversations());
    const choices = all.service.histories().filter(({ ref }) => ref.conversation !== undefined);
    assert.deepEqual(
      choices.map(({ label, description }) => `${label}: ${description}`),
      ['Conversation 0: 3 calls · claude-sonnet-4-6', 'Conversation 1: 2 calls · claude-sonnet-4-6'],
    );
    const { service, view } = await shown(twoConversations(), { history: choices[1]!.ref });
    assert.deepEqual([all.view.requests, view.requests, view.messages], [5, 2, 3]);
    const { calls, selected, notable } = await service.requests({ count: 10, selected: 3 });
    assert.deepEqual([calls.map(({ number }) => number), selected?.previous, notable], [[1, 3], 1, []]);
    const { requests, policies } = await service.replays({ job: 'replay' });
    assert.deepEqual(
      [requests, policies[0]?.tokens],
      [
        [1, 3],
        [3010, 3020],
      ],
    );
  });
});

describe('the totals of a session', () => {
  it('name the subagents that they leave out', async () => {
    const side = (turn: number): string =>
      sessionLine(turn, 'Look around', { isSidechain: true, uuid: `s${turn}`, parentUuid: turn > 10 ? 's10' : null });
    const { service } = await shown(session(4) + side(10) + side(11));
    const { count, subagents } = await service.requests({ count: 10 });
    assert.deepEqual([count, subagents.threads.map(({ thread, requests }) => [thread, requests])], [2, [[1, 1]]]);
  });
});
