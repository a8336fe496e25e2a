import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { session, sessionLine } from '../support/bodies';
import { loggedCall, twoConversations } from '../support/request-logs';
import { example, shown } from './support';

describe('the requests of a log with several conversations', () => {
  it('are taken one conversation at a time, and keep their numbers', async () => {
    const all = await shown(twoConversations());
    const choices = all.service.histories().filter(({ ref }) => ref.conversation !== undefined);
    assert.deepEqual(
      choices.map(({ label, description }) => `${label}: ${description}`),
      ['Conversation 0: 3 calls · from line 1 · claude-sonnet-4-6', 'Conversation 1: 2 calls · from line 2 · claude-sonnet-4-6'],
    );
    assert.match(choices[1]?.detail ?? '', /^“Revi turn 0” · Last: “Revi turn 2” · System: “Review it\./);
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

describe('a miss', () => {
  it('is grouped by its cause with a remedy, and a change of spacing shows in its diff', async () => {
    const { service } = await shown(twoConversations());
    const { causes, notable } = await service.requests({ count: 10 });
    assert.deepEqual(
      causes.map(({ cause, misses, costliest }) => [cause, misses, costliest]),
      [['system-changed', 1, 4]],
    );
    assert.match(causes[0]!.advice, /Keep the system prompt fixed/);
    const { before, after, line, title } = await service.compareRequests({ request: 4, previous: notable[0]!.previous! });
    assert.deepEqual(
      [title, before.split('\n')[line], after.split('\n')[line]],
      ['request 2 ↔ 4', 'Code·for·me.', 'Code·for·me.·'],
    );
    assert.ok(after.includes('Code turn 0'));
  });
});

describe('calls without usage', () => {
  it('are compared by their prompts, and nothing is said of their cost', async () => {
    const log = ['Time: 10:01', 'Time: 10:02'].map((system, at) => loggedCall({ system, turns: at + 1, metered: false }));
    const { service, view } = await shown(log.join(''));
    const { summary, changed } = await service.requests({ count: 10 });
    assert.deepEqual([view.requests, view.hasCallsWithoutUsage, changed[0]?.change.cause], [0, true, 'system-changed']);
    assert.doesNotMatch(summary.join(), /\$|no miss/);
    assert.equal((await service.compareRequests({ unmetered: changed[0]!.position })).title, 'line 1 ↔ 2');
  });

  it('are explained where the format records only totals', async () => {
    const { service, view } = await shown(readFileSync(join(__dirname, '../fixtures/formats/copilot-cli.jsonl'), 'utf8'));
    assert.deepEqual([view.requests, view.hasCallsWithoutUsage], [0, true]);
    assert.match(
      (await service.requests({ count: 10 })).limits.join(' '),
      /only as totals.* it gives only a sum: [\d,]+ prompt tokens/,
    );
  });
});

describe('the report', () => {
  const query = { name: 'session', includeText: false };

  it('has the backtest with its settings, once they are chosen', async () => {
    assert.doesNotMatch(await (await shown(session(6))).service.report(query), /Backtest/);
    const { service } = await shown(session(6), { backtest: { window: 77_000, compactAt: 33_000 } });
    assert.match(await service.report(query), /## Backtest[^]*window is 77,000 tokens[^]*Compact at 33,000 tokens/);
  });

  it("does not call another model's prices recorded", async () => {
    const { service } = await shown(example('requests.transcript.jsonl'), { model: 'claude-opus-4-6', backtest: {} });
    const report = await service.report(query);
    assert.match(report, /The prices are those of claude-opus-4-6, not what the recorded calls were billed/);
    assert.match(report, /All rows are at the prices of claude-opus-4-6/);
  });
});

describe('the totals of a session', () => {
  it('name the subagents that they leave out', async () => {
    const side = (turn: number): string =>
      sessionLine(turn, 'Look around', { isSidechain: true, uuid: `s${turn}`, parentUuid: turn > 10 ? 's10' : null });
    const { service } = await shown(session(4) + side(10) + side(11));
    const { count, subagents } = await service.requests({ count: 10 });
    assert.deepEqual([count, subagents.threads.map(({ thread, requests }) => [thread, requests])], [2, [[1, 1]]]);
    assert.match(await service.report({ name: 'session', includeText: false }), /leave out 1 subagent\./);
  });
});

describe('a break that is too small to count as a miss', () => {
  const call = (turns: number, read: number): string => loggedCall({ system: 'Code for me.', turns, read });
  const start = call(1, 0) + call(2, 3010) + call(3, 3020);

  it('is listed and explained all the same', async () => {
    const { service } = await shown(start + call(4, 3020).replace('Code turn 4', 'Code step 4'));
    const { notable, causes, summary } = await service.requests({ count: 10 });
    const [{ number, miss, smallBreak } = assert.fail('nothing is listed')] = notable;
    assert.deepEqual([number, miss, causes], [3, undefined, []]);
    assert.deepEqual(
      [smallBreak?.cause, smallBreak?.divergesAt, smallBreak?.repaidTokens, smallBreak?.quote?.after],
      ['message-changed', 4, 10, 'Code step 4'],
    );
    assert.match(summary.join(' '), /no miss\. 1 request broke the cache by too little/);
  });

  it('is not claimed where the prompt only grew', async () => {
    assert.deepEqual((await (await shown(start + call(4, 3020))).service.requests({ count: 10 })).notable, []);
  });
});
