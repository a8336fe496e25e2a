import assert from 'node:assert/strict';
import { type BacktestOptions, type PolicyResult, runBacktest } from '../../../src/core/backtest/backtest';
import { DEFAULT_CLEARING } from '../../../src/core/backtest/clearing';
import { loadPrices, type PriceList } from '../../../src/core/model/providers/prices';
import { describeBacktest } from '../../../src/core/backtest/words';
import { edit, idle, read, said, sessionOf } from '../../support/agent-run';
import { assertNear, assistant, body, call, MARK, result, transcriptOf, user } from '../../support/histories';
import { jsonLines, logged, Session } from '../../support/sessions';

/** Dollars a token, for the model of these sessions. */
const [READ, WRITE, LONG_WRITE, OUTPUT] = [0.3e-6, 3.75e-6, 6e-6, 15e-6];
let prices: PriceList;

function replay(session: unknown, options: Partial<BacktestOptions> = {}) {
  const found = runBacktest(transcriptOf(String(session)).threads[0], prices, { window: 1e6, ...options });
  const policy = (name: string): PolicyResult => found.policies.find((each) => each.name === name) ?? assert.fail(name);
  return { ...found, policy };
}

describe('an honest backtest', () => {
  before(async () => (prices = await loadPrices()));
  const clearing = { ...DEFAULT_CLEARING, trigger: 0, keep: 1 };

  it('charges a stranded call one more request, after which the result is back', () => {
    const { policy } = replay(sessionOf([read('send'), ...idle(2), edit('send'), ...idle(1)]), {
      clearing: { ...clearing, keep: 2 },
    });
    const { strandedCalls, rereadCost, tokens, cost, total, saving } = policy('clear-tool-uses');
    assert.equal(strandedCalls, 1);
    assertNear(rereadCost, tokens[3]! * READ);
    assert.ok(tokens[4]! - tokens[3]! > 4000);
    assertNear(total, cost! + rereadCost!);
    assertNear(saving, policy('recorded').total! - total!);
    assert.deepEqual([policy('none').strandedCalls, policy('none').rereadCost], [0, 0]);
  });

  it('charges nothing where the agent read the text again anyway', () => {
    const session = sessionOf([read('send'), ...idle(2), read('send'), edit('send'), ...idle(1)]);
    assert.equal(replay(session, { clearing }).policy('clear-tool-uses').strandedCalls, 0);
  });

  it('clears in batches with clear_at_least', () => {
    const { policy } = replay(new Session().ask().repeat(80, 2000));
    assert.ok(policy('clear-at-least').compactions > 0 && policy('clear-at-least').cost! <= policy('clear-tool-uses').cost!);
    const often = replay(new Session().ask().repeat(40, 2000), { clearing: { ...DEFAULT_CLEARING, trigger: 25_000 } }).policy;
    assert.ok(often('clear-at-least').compactions * 3 < often('clear-tool-uses').compactions);
  });

  it('keeps parallel results together', () => {
    const parallel = [assistant(call('a'), call('b')), user(result('a', 3000), result('b', 3000))];
    const log = jsonLines([logged(body([said('Go.'), ...parallel], MARK), [0, 8000])]);
    const cuts = [1, 0].map((keep) => replay(log, { clearing: { ...clearing, keep } }).policy('clear-tool-uses').compactions);
    assert.deepEqual(cuts, [0, 1]);
  });

  it("prices the summary's call when it compacts at a chosen size, unless it replaces one of the client's", () => {
    const { compactions, summaryCost, peakTokens } = replay(new Session().ask().repeat(20, 2000), { compactAt: 50_000 }).policy(
      'compact-at',
    );
    assert.deepEqual([compactions, peakTokens], [1, 48_100]);
    assertNear(summaryCost, 48_100 * READ + 2000 * WRITE + 4000 * OUTPUT);
    const compacted = new Session().ask().repeat(20, 2000).compact().work(100, { read: 12_000 });
    const { policy } = replay(compacted, { compactAt: 50_000 });
    assert.deepEqual([policy('recorded').summaryCost, policy('none').summaryCost], [0, 0]);
    assertNear(policy('compact-at').summaryCost, summaryCost! - (58_100 * READ + 4000 * OUTPUT));
  });

  it('takes a smaller preamble off every request', () => {
    const session = new Session().ask().work(2000, { read: 0 }).repeat(9, 2000);
    assertNear(replay(session, { preambleCut: 5000 }).policy('smaller-preamble').saving, 5000 * (WRITE + 9 * READ));
  });

  it('holds a long lifetime against a short one, in both directions', () => {
    const paused = (long: boolean): Session =>
      new Session()
        .ask()
        .work(2000, { read: 0, long })
        .work(2000, { after: 900, long, ...(!long && { read: 0 }) });
    const gain = 20_100 * (WRITE - READ) - 22_100 * (LONG_WRITE - WRITE);
    const [short, long] = [replay(paused(false)), replay(paused(true))];
    assertNear(short.policy('long-cache').saving, gain);
    assertNear(long.policy('short-cache').saving, -gain);
    assert.deepEqual([short.policy('short-cache').saving, long.policy('long-cache').saving], [0, 0]);
  });

  it('leads with the cheapest policy that fits, and with none where nothing saves', () => {
    const found = replay(new Session().ask().repeat(80, 2000), { window: 100_000 });
    const fitting = found.policies.filter(({ kind, overflowsAt }) => kind === 'harness' && overflowsAt === null);
    assert.equal(found.policy(found.best ?? '').total, Math.min(...fitting.map(({ total }) => total!)));
    assert.match(describeBacktest(found)[0] ?? '', /^Best compaction policy for this session: .* saved about \$\d/);
    assert.match(
      describeBacktest(replay(new Session().ask().repeat(5, 2000)))[0] ?? '',
      /^No compaction policy for a harness would have beaten/,
    );
  });

  it('replays only the policies that are asked for, with the same result', () => {
    const session = new Session().ask().repeat(40, 2000);
    const [all, one] = [replay(session, { window: 60_000 }), replay(session, { window: 60_000, only: ['least-harm'] })];
    assert.deepEqual(one.policies, [all.policy('recorded'), all.policy('least-harm')]);
  });
});
