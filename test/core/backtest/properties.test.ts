import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { identifyAgent } from '../../../src/core/backtest/agent';
import { type BacktestOptions, type PolicyResult, runBacktest } from '../../../src/core/backtest/backtest';
import { DEFAULT_CLEARING } from '../../../src/core/backtest/clearing';
import { sumBy } from '../../../src/core/base/common/numbers';
import { loadPrices, type PriceList } from '../../../src/core/model/providers/prices';
import { compactedRequests } from '../../../src/core/run/compactions/detect';
import { computeBill, promptCost, ratesFor } from '../../../src/core/run/cost/bill';
import { edit, idle, read, sessionOf } from '../../support/agent-run';
import { describeCorpus } from '../../support/corpus';
import { transcriptOf } from '../../support/histories';
import { eventfulSessions, Session } from '../../support/sessions';

let prices: PriceList;

function checkProperties(input: string | Buffer, options: BacktestOptions) {
  const transcript = transcriptOf(input);
  const [thread] = transcript.threads;
  const { requests } = thread;
  const found = runBacktest(thread, prices, { ...options, agent: identifyAgent(transcript, thread) });
  const recorded = found.policies[0]!;
  const bills = requests.map((request) => computeBill(prices, request));
  if (bills.includes(undefined)) return void assert.equal(recorded.total, null);
  assert.equal(
    recorded.total,
    sumBy(bills, (bill) => promptCost(bill!)),
    'what happened is not the bill',
  );

  /** The least and the most that it can have paid for again of the prompt before, by what it cost. */
  const repaid = ({ tokens, costs }: PolicyResult, at: number): number[] => {
    const { input, cacheRead, cacheWrite, cacheWriteLong } = ratesFor(prices, requests[at]!, undefined, tokens[at])!;
    const surcharge = (costs[at]! - costs[at - 1]!) * 1e6 - tokens[at]! * cacheRead;
    const { cacheWrite: written, longWrite } = requests[at]!.usage;
    const rates = [
      longWrite > 0 || written === 0 ? cacheWriteLong : cacheWrite,
      longWrite === written && written > 0 ? cacheWriteLong : input,
    ];
    return rates.map((rate) => surcharge / (rate - cacheRead) - Math.max(0, tokens[at]! - tokens[at - 1]!));
  };
  const compacted = compactedRequests(thread);
  for (const policy of found.policies.filter(({ kind, name }) => kind === 'harness' || /^(compact-at|resume)/.test(name))) {
    const { name, cutsAt, costs, tokens, saving } = policy;
    const firstCut = (name === 'none' ? compacted[0] : cutsAt[0]) ?? Infinity;
    assert.deepEqual(costs.slice(0, firstCut), recorded.costs.slice(0, firstCut), `${name} differs before its first cut`);
    if (firstCut === Infinity) assert.equal(saving, 0, `${name} saves without a cut`);

    for (let at = 1; at < requests.length; at++) {
      if (cutsAt.includes(at) || compacted.includes(at) || requests[at]!.usage.passes) continue;
      const [[own = 0], [, real = 0]] = [repaid(policy, at), repaid(recorded, at)];
      const isLarger = [at - 1, at].some((each) => tokens[each]! > recorded.tokens[each]!);
      const allowed = isLarger && real > 1000 ? Infinity : Math.max(0, real) + 2000;
      assert.ok(own <= allowed, `${name} pays for ${own} tokens again at request ${at}, where the session paid for ${real}`);
    }
  }
  for (const best of found.policies.filter(({ name }) => name === found.best || name === found.bestSetting)) {
    assert.equal(best.overflowsAt, null);
    assert.ok(best.kind !== 'harness' || best.cutsAt.length > 0, `${best.name} is best without a cut`);
  }
  return found;
}

const PROPERTIES = 'is the bill, saves nothing without a cut, and misses only where the session did';

describe('the backtest of any session', () => {
  before(async () => (prices = await loadPrices()));

  it(PROPERTIES, () => {
    const options = { window: 60_000, clearing: { ...DEFAULT_CLEARING, trigger: 35_000 } };
    fc.assert(
      fc.property(eventfulSessions, (session) => void checkProperties(session, options)),
      { seed: 7, numRuns: 60 },
    );
  });

  it('gives a policy the same result alone as beside those that it shares work with', () => {
    const [thread] = transcriptOf(
      String(
        sessionOf(
          ['a', 'b', 'c', 'd', 'e', 'f']
            .map((name) => read(name))
            .concat(
              idle(3),
              ['a', 'f', 'c'].map((name) => edit(name)),
              idle(2),
            ),
        ),
      ),
    ).threads;
    const replay = (only?: string[]) => runBacktest(thread, prices, { window: 25_000, only }).policies;
    const together = replay();
    assert.ok(together.find(({ name }) => name === 'latest-with-marker')!.strandedCalls > 0);
    for (const policy of together.slice(1)) assert.deepEqual(replay([policy.name])[1], policy, policy.name);
  });

  it('pays once for a prompt that shrank at a resume', () => {
    for (const prompt of [15_000, 45_000, 80_000]) {
      const session = new Session()
        .ask()
        .repeat(40, 2000)
        .reply()
        .ask()
        .work(500, { prompt, read: 0, after: 7200 })
        .repeat(13, 500);
      const { policies } = checkProperties(String(session), { window: 120_000 })!;
      assert.equal(policies.find(({ name }) => name === 'none')?.saving, 0);
    }
  });

  it("lets the client's compaction take place, unless a policy has made it needless", () => {
    const session = String(new Session().ask().repeat(40, 2000).compact().work(2000, { read: 12_000 }).repeat(3, 2000));
    const lastSize = (trigger: number): number | undefined =>
      checkProperties(session, {
        window: 1e6,
        clearing: { ...DEFAULT_CLEARING, trigger },
        only: ['clear-tool-uses'],
      })?.policies[1]?.tokens.at(-1);
    assert.equal(lastSize(1e6), 27_000);
    assert.ok(lastSize(90_000)! > 35_000);
  });
});

describeCorpus('the backtest of a real session', (corpus) => {
  before(async () => (prices = await loadPrices()));
  const only = ['none', 'least-harm', 'clear-tool-uses', 'compact-at', 'resume-smaller'];

  for (const name of readdirSync(corpus('corpus')).filter((file) => file.endsWith('.gz')))
    it(`${PROPERTIES}: ${name}`, () =>
      void checkProperties(gunzipSync(readFileSync(corpus(`corpus/${name}`))), { window: 200_000, only }));
});
