import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { type PolicyResult, runBacktest } from '../../../src/core/backtest/backtest';
import { type Clearing, contextManagementSetting, DEFAULT_CLEARING } from '../../../src/core/backtest/clearing';
import { loadPrices, type PriceList } from '../../../src/core/model/providers/prices';
import { assertNear, body, example, filler, text, transcriptOf, user } from '../../support/histories';
import { eventfulSessions, Session, groupSessions } from '../../support/sessions';

let prices: PriceList;

function replay(input: unknown, window: number, clearing: Partial<Clearing> = {}, model?: string) {
  const { threads } = transcriptOf(input instanceof Session ? String(input) : input);
  const found = runBacktest(threads[0], prices, { window, clearing: { ...DEFAULT_CLEARING, ...clearing }, model });
  const policy = (name: string): PolicyResult => found.policies.find((result) => result.name === name) ?? assert.fail(name);
  return { ...found, policy };
}

/** 40 requests, from 20,100 to 98,100 tokens. */
const steady = (): Session => new Session().ask().repeat(40, 2000);

describe('the backtest', () => {
  before(async () => (prices = await loadPrices()));

  it('replays a steady session at its recorded cost, under every policy that never fires', () => {
    const { policies, recordedInputCost } = replay(steady(), 1e6);
    for (const { cost, compactions, peakTokens, costs } of policies.filter(
      ({ kind, name }) => kind !== 'setting' && name !== 'observation-masking',
    )) {
      assertNear(cost, recordedInputCost ?? NaN);
      assert.deepEqual([compactions, peakTokens, costs.length, costs.at(-1)], [0, 98_100, 40, cost]);
    }
  });

  it('sends the recorded prompts under "none" when the client never compacted', () => {
    const check = (input: unknown): void => {
      const [recorded, none] = runBacktest(transcriptOf(input).threads[0], prices, { window: 1e6, only: ['none'] }).policies;
      assert.deepEqual([none.name, none.tokens], ['none', recorded.tokens]);
    };
    fc.assert(fc.property(groupSessions('talk', 'pause', 'switch', 'rewind'), check), { seed: 5, numRuns: 100 });
  });

  it('charges every policy for the pauses, and for a changed system prompt or tool', () => {
    for (const input of [
      steady().work(2000, { read: 0, after: 900 }).reply(),
      readFileSync(example('requests.transcript.jsonl')),
    ]) {
      const { policy, recordedInputCost } = replay(input, 1e6);
      assertNear(policy('none').cost, recordedInputCost ?? NaN, 1e-4);
    }
  });

  it("undoes the client's own compactions", () => {
    const cleared = replay(steady().clear('c1', 'c2').work(2000, { read: 12_000, prompt: 96_100 }).reply(), 1e6);
    const summarised = replay(steady().compact().work(2000, { read: 12_000 }).reply(), 1e6);
    for (const { policy } of [cleared, summarised]) {
      assert.deepEqual([policy('recorded').compactions, policy('none').compactions], [1, 0]);
      assertNear(policy('none').tokens.at(-1), 102_100, 500);
      assertNear(policy('none').hitRate, 0.965, 0.005);
    }
  });

  it('says where a policy overflows the window', () => {
    const { policy } = replay(steady(), 80_000);
    assert.deepEqual([policy('none').overflowsAt, policy('latest').overflowsAt], [30, null]);
  });

  it('fires latest above 70% and aims at 65%', () => {
    const { tokens, compactions } = replay(steady(), 100_000).policy('latest');
    const shrunk = tokens.filter((size, at) => size < (tokens[at - 1] ?? 0));
    assert.deepEqual([tokens[24], shrunk.length], [68_100, compactions]);
    assert.ok(compactions > 1 && Math.max(...tokens) <= 70_000 && shrunk.every((size) => size <= 65_000 && size > 62_000));
  });

  it('makes a deep break cheaper with a marker', () => {
    const { policy } = replay(new Session().ask().repeat(80, 700), 100_000);
    assert.deepEqual(policy('latest-with-marker').tokens, policy('latest').tokens);
    assert.ok(policy('latest-with-marker').hitRate > policy('latest').hitRate);
  });

  it('lets the cascade excerpt a result only once', () => {
    const session = new Session().ask().repeat(30, 1000).work(34_000).repeat(20, 60);
    const { policy } = replay(session, 90_000);
    assert.equal(policy('cascade').compactions, 1);
    const heavy = new Session().ask(50_000).repeat(12, 1000).repeat(20, 60);
    assert.equal(replay(heavy, 90_000).policy('cascade').compactions, 1);
  });

  it('clears all but the newest results above the trigger, by its parameters', () => {
    const session = new Session().ask().work(2000, { tool: 'plan' }).repeat(10, 2000).reply();
    const lastSize = (clearing: Partial<Clearing>): number =>
      replay(session, 1e6, { trigger: 41_000, ...clearing })
        .policy('clear-tool-uses')
        .tokens.at(-1) ?? NaN;
    const each = (42_100 - lastSize({})) / 8;
    assertNear(each, 2000, 150);
    assertNear(lastSize({ keep: 0 }), 42_100 - 11 * each, 11);
    assertNear(lastSize({ excludeTools: ['plan'] }), 42_100 - 7 * each, 11);
    assert.deepEqual([{ clearAtLeast: 17_000 }, { keep: 11 }, { trigger: 42_100 }].map(lastSize), [42_100, 42_100, 42_100]);
    assert.equal(lastSize({ clearAtLeast: 14_000 }), lastSize({}));
  });

  it('clears the arguments of the cleared calls too, if asked to', () => {
    const session = new Session().ask();
    for (let at = 0; at < 11; at++) session.work(2000, { input: { text: filler(500) } });
    const [without, cleared] = [false, true].map(
      (clearToolInputs) =>
        replay(session.reply(), 1e6, { trigger: 41_000, clearToolInputs }).policy('clear-tool-uses').tokens[11]!,
    );
    // Each of the eight cleared calls has about a quarter of its turn's 2,000 tokens.
    assertNear((without! - cleared!) / 8, 500, 100);
  });

  it('masks on every request once there are ten observations, which breaks the cache', () => {
    const { policy } = replay(steady(), 1e6);
    assert.equal(policy('observation-masking').compactions, 29);
    assert.ok(policy('observation-masking').hitRate < 0.5);
  });

  it('gives sound figures for any order of events', () => {
    const property = fc.property(eventfulSessions, (session) => {
      for (const { cost, hitRate, tokens, costs } of replay(session, 50_000, { trigger: 30_000, keep: 1 }).policies) {
        assert.ok(cost !== null && cost > 0 && hitRate >= 0 && hitRate <= 1);
        assert.ok(
          tokens.every((size) => Number.isInteger(size) && size > 0) && costs.every((sum, at) => sum > (costs[at - 1] ?? 0)),
        );
      }
    });
    fc.assert(property, { seed: 6, numRuns: 100 });
  });

  it('has sizes but no cost without a price, and refuses a file without requests', () => {
    const { cost, peakTokens } = replay(steady(), 1e6, {}, 'house-model').policy('none');
    assert.deepEqual([cost, peakTokens], [null, 98_100]);
    assert.throws(() => replay(body([user(text(5))]), 1000), /records no model calls/);
  });

  it('writes the clearing as a context_management setting', () => {
    assert.deepEqual(
      contextManagementSetting({ trigger: 5, keep: 2, clearAtLeast: 7, excludeTools: ['a'], clearToolInputs: true }),
      {
        context_management: {
          edits: [
            {
              type: 'clear_tool_uses_20250919',
              trigger: { type: 'input_tokens', value: 5 },
              keep: { type: 'tool_uses', value: 2 },
              clear_at_least: { type: 'input_tokens', value: 7 },
              exclude_tools: ['a'],
              clear_tool_inputs: true,
            },
          ],
        },
      },
    );
  });
});
