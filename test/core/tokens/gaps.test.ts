import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { applyPlan } from '../../../src/core/analysis/apply';
import { type HistoryAnalysis, openAnalysis } from '../../../src/core/analysis/history-analysis';
import { buildOverview } from '../../../src/core/analysis/overview';
import { loadPrices } from '../../../src/core/model/providers/prices';
import { buildPlan } from '../../../src/core/plan/steps/step';
import { priceExpiry } from '../../../src/core/run/cost/expiry';
import { Spending } from '../../../src/core/spending/spending';
import { summarize } from '../../../src/core/spending/summarize';
import { describeCost, describeSpending } from '../../../src/core/spending/words';
import { describeTimeline, describeUsage } from '../../../src/core/words/session';
import { shown } from '../../service/support';
import { describeCorpus } from '../../support/corpus';
import { assertNear, drop, excerpt, filler, type Json, text, user } from '../../support/histories';
import { jsonLines, Session, timeline } from '../../support/sessions';
import { codesOf, outline, read, readAmong, totalsOf } from '../formats/support';
import { breakEven } from '../../../src/core/run/cost/break-even';
import { estimateRisks } from '../../../src/core/plan/risk/risk';

const open = (log: Session | string, thread = 0): Promise<HistoryAnalysis> => openAnalysis(read(String(log)), { thread });
const recordsOf = (log: Session): Json[] =>
  String(log)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const LINES = Array.from({ length: 200 }, (_, at) => `const total${at} = addUp(items${at}, ${at});`).join('\n');

async function spendingOf(log: string): Promise<ReturnType<Spending['report']>> {
  const spending = new Spending();
  spending.add({ path: 'a', modified: 0, summary: summarize(read(log), await loadPrices()) });
  return spending.report();
}

describe('a session that began in another file', () => {
  const whole = recordsOf(new Session().ask().repeat(10, 9000).reply().ask().repeat(3, 1000).reply());
  const [earlier, later] = [jsonLines(whole.slice(0, 22)), jsonLines(whole.slice(22))];

  it('has its history from that file, whose calls it does not count', async () => {
    const [first, second] = [jsonLines(whole.slice(0, 8)), jsonLines(whole.slice(8, 22))];
    const other = String(new Session().ask());
    const transcript = readAmong(
      { 'p/x.jsonl': other.replace('u0', 'x0'), 'p/a.jsonl': first, 'p/b.jsonl': second, 'p/c.jsonl': later },
      'p/c.jsonl',
    );
    assert.deepEqual([outline(transcript), codesOf(transcript)], [outline(read(earlier + later)), []]);
    assert.deepEqual(totalsOf(transcript), totalsOf(read(later)));
    const [own, expected] = [(await openAnalysis(transcript)).measured, (await open(earlier + later)).measured];
    assert.deepEqual([own.preambleTokens, own.tokens, own.missing], [expected.preambleTokens, expected.tokens, 0]);
  });

  it('is not cut as if it were of no use', async () => {
    const risks = estimateRisks((await open(later)).sized).map(({ dropped }) => dropped);
    assert.ok((risks[0] ?? 0) > 5 * Math.max(...risks.slice(1)));
  });

  it('otherwise has a gap, which has its own name and which a drop frees', async () => {
    const { view } = await shown(later);
    const { preamble = 0, missing = 0 } = view.contents.totals;
    assert.ok(preamble <= 35_000 && missing > 70_000, `${preamble} and ${missing}`);
    const { tokensBefore, tokensAfter } = (await open(later)).preview([drop(3)]);
    assert.ok(tokensBefore - tokensAfter > missing);
    assert.equal((await spendingOf(later)).byPart[0]?.kind, 'missing');
  });
});

describe('a prompt that falls sharply with no record', () => {
  const look = { input: { file_path: 'a.ts' } };
  const before = (): Session => new Session().ask().work(3000, look).repeat(9, 9000);
  const log = before()
    .work(3000, { ...look, prompt: 26_000, read: 12_000 })
    .reply();

  for (const [where, more] of [
    ['the main thread', {}],
    ['a subagent', { isSidechain: true, agentId: 'a' }],
  ] as const)
    it(`is a compaction in ${where}`, async () => {
      const records = jsonLines(recordsOf(log).map((record) => ({ ...record, ...more })));
      const analysis = await open(records);
      const { items, missing, preambleTokens } = analysis.measured;
      assert.equal(items.length, 4);
      assertNear(preambleTokens + missing, 26_000, 10);
      assertNear(preambleTokens, 20_000, 100);
      assert.deepEqual(
        analysis.findings().filter(({ code }) => code === 'file-reread'),
        [],
      );
      assert.equal((await timeline(records)).requests[10]?.compaction?.kind, 'summary');
      assert.equal((await openAnalysis(read(records), { at: 9 })).measured.items.length, 19);
      assert.equal(analysis.preview([]).validity, 'accepted');
    });

  it('starts at the summary, where the file has that', () => {
    const summary = { type: 'user', isCompactSummary: true, message: user(text(1)) };
    assert.equal(outline(read(String(before().add(summary).reply({ prompt: 24_000, read: 0 })))).length, 2);
  });

  it('is none if the messages still fit, or if the count cannot be right', () => {
    const overstated = new Session().ask().work(1000).work(1000, { prompt: 150_000 }).reply({ prompt: 22_100, read: 0 });
    assert.equal(outline(read(String(overstated))).length, 6);
    assert.equal(outline(read(String(before().reply({ prompt: 12, read: 0 })))).length, 22);
  });
});

describe('the sizes of a growing session', () => {
  const shrunk = (): Session => new Session().ask().repeat(8, 9000).work(500, { prompt: 60_000, read: 12_000 });
  const freed = async (log: Session): Promise<number> => {
    const { tokensBefore, tokensAfter } = (await open(log)).preview([excerpt(6, 8, 10)]);
    return tokensBefore - tokensAfter;
  };

  it('stay when a clearing is logged after a shrink, and after the next request', async () => {
    const expected = await freed(shrunk());
    assert.equal(await freed(shrunk().clear('c0')), expected);
    assert.equal(await freed(shrunk().clear('c0').reply({ prompt: 90_000, read: 12_000 })), expected);
  });

  it('grow no more than the prompt when another model counts it', async () => {
    const log = (): Session => new Session().ask().repeat(5, 4000).reply().ask();
    const ratio = (await freed(log().reply({ model: 'claude-opus-4-7', prompt: 52_000, read: 0 }))) / (await freed(log()));
    assertNear(ratio, 1.3, 0.1);
  });

  it('shrink no more than the prompt when another model counts it', async () => {
    const log = (): Session => new Session().ask().repeat(5, 4000).reply().ask();
    const ratio = (await freed(log().reply({ model: 'claude-haiku-4-5', prompt: 32_000, read: 0 }))) / (await freed(log()));
    assertNear(ratio, 0.8, 0.05);
  });

  it('stay when the client is started again with fewer tools', async () => {
    const log = (): Session => new Session().ask().repeat(5, 2000).reply().ask();
    const resumed = log().reply({ prompt: 23_000, read: 0 });
    assert.equal(await freed(resumed), await freed(log()));
    assertNear((await open(resumed)).measured.preambleTokens, 13_000, 300);
    const warn = async (session: Session, tokenizer?: 'chars4'): Promise<string> =>
      (await openAnalysis(read(String(session)), { tokenizer })).preview([]).warnings.find(({ code }) => code === 'unsent-text')
        ?.message ?? '';
    assert.match(await warn(resumed), /may hold .* system prompt and tools are taken to have shrunk/);
    assert.match(await warn(shrunk()), /messages' sizes are scaled down/);
    assert.match(await warn(shrunk(), 'chars4'), /counted from all the text/);
  });

  it('come with the totals of an export, which holds text that was no longer sent', async () => {
    const analysis = await open(shrunk());
    const plan = buildPlan({ excerpt: [2, 4, 6] });
    const { message = '' } = analysis.preview(plan).warnings.find(({ code }) => code === 'unsent-text') ?? {};
    const stated = /about ([\d,]+) tokens without the plan, and ([\d,]+)/.exec(message)?.slice(1) ?? [];
    for (const [at, steps] of [[], plan].entries()) {
      const { tokens } = (await open(applyPlan(analysis, steps).text)).measured;
      assertNear(Number(stated[at]?.replaceAll(',', '')), tokens, tokens / 100);
    }
  });
});

describe('the risk of a cut', () => {
  it('counts what the client attached as held', async () => {
    const result = { type: 'tool_result', tool_use_id: 'r', content: LINES };
    const read = { type: 'tool_use', id: 'r', name: 'Read', input: { file_path: 'a.ts' } };
    const log = (): Session =>
      new Session()
        .ask()
        .reply({ blocks: [read] })
        .add({ type: 'user', message: user(result) })
        .reply({ prompt: 23_000 })
        .ask();
    const attached = { type: 'attachment', attachment: { type: 'file', filename: 'a.ts' }, rendered: [{ content: LINES }] };
    const [alone, repeated] = await Promise.all(
      [log(), log().add(attached)].map(async (each) => estimateRisks((await open(each.reply({ prompt: 26_000 }))).sized)[2]),
    );
    assert.ok(alone && repeated && alone.unique > 100);
    assert.deepEqual([alone.repeatedAt, repeated.repeatedAt, repeated.unique], [undefined, 4, 0]);
    assert.ok(repeated.shortened < alone.shortened / 10);
  });
});

describe("the price of the client's own compaction", () => {
  it('counts what the client attaches again', async () => {
    const skills = { type: 'attachment', attachment: { type: 'skill_listing', content: filler(15_000) } };
    const log = new Session().ask().add(skills).repeat(5, 9000).reply();
    const { thread, measured } = await open(log);
    const { savingPerRequest = NaN, summaryTokens = NaN } = priceExpiry(thread, measured, await loadPrices())?.prices ?? {};
    // All of the first request stays, and reading a token costs $0.30 a million.
    assertNear(savingPerRequest / 0.3e-6, measured.tokens - 20_000 - summaryTokens, 150);
  });
});

describe('output without its final count', () => {
  const log = String(new Session().ask().reply({ blocks: [text(1000)] }));

  it('keeps the logged figure as a lower bound, beside an estimate of the rest', async () => {
    const { usage, unloggedOutput = 0 } = await buildOverview(read(log));
    assert.equal(usage.output, 10);
    assertNear(unloggedOutput, 1100, 300);
    const calls = await timeline(log);
    assert.match(describeTimeline(calls).join(' '), /lower bound/);
    assert.match(calls.requests.map(describeUsage).join(), /at least 10 of output/);
    assert.match(describeSpending(await spendingOf(log)).join(' '), /lower bound.* more tokens, or \$0\.0[12]/);
  });

  it('marks the cost of each session, day, project and model', async () => {
    const costs = async (text: string): Promise<string[]> => {
      const { bySession, byDay, byProject, byModel } = await spendingOf(text);
      return [...bySession, ...byDay, ...byProject, ...byModel].map((totals) => describeCost(totals).replace(/[\d.]+/, ''));
    };
    assert.deepEqual(await costs(log), Array(4).fill('over $'));
    assert.deepEqual(await costs(log.replace('"usage"', '"stop_reason":"end_turn","usage"')), Array(4).fill('$'));
  });

  it('is not suspected of a reply whose end is logged', async () => {
    const ended = log.replace('"usage"', '"stop_reason":"end_turn","usage"');
    assert.equal((await buildOverview(read(ended))).unloggedOutput, undefined);
  });
});

describeCorpus('what real sessions lack', (corpus) => {
  it('prices a compaction by the whole history, and blames the system prompt for none of it', async () => {
    const log = `${readFileSync(corpus('samples/claude-code/auto-compaction.jsonl'), 'utf8').split('\n').slice(0, 147).join('\n')}\n`;
    const { thread, measured } = await open(log);
    const prices = priceExpiry(thread, measured, await loadPrices())?.prices;
    assertNear(prices && breakEven(prices.warm.compact - prices.warm.carryOn, prices.savingPerRequest), 5, 3);
    const { byPart, pricedCost } = await spendingOf(log);
    assert.ok((byPart.find(({ kind }) => kind === 'preamble')?.cost ?? NaN) < pricedCost / 4);
  });

  it('does not call 252 tokens for 125 replies measured', async () => {
    const { usage, unloggedOutput = 0 } = await buildOverview(
      read(gunzipSync(readFileSync(corpus('corpus/claude-code-04.jsonl.gz')))),
    );
    assert.ok(usage.output === 252 && unloggedOutput > 10_000);
  });
});
