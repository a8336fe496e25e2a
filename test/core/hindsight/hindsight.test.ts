import assert from 'node:assert/strict';
import fc from 'fast-check';
import { describeCompactionLoss, describeLosses } from '../../../src/core/analysis/harm-words';
import { finished } from '../../../src/core/base/common/interruptible';
import type { Plan } from '../../../src/core/plan/steps/step';
import { compactedRequests } from '../../../src/core/run/compactions/detect';
import { QuoteFinder } from '../../../src/core/model/tools/quote-finder';
import { findQuotes } from '../../../src/core/model/tools/quotes';
import { edit, type Exchange, buildHistory, idle, lineOf, read, said, sessionOf } from '../../support/agent-run';
import { body, drop, excerpt, open } from '../../support/histories';
import { jsonLines, logged } from '../../support/sessions';

async function laterUse(exchanges: Exchange[], at: number, plan: Plan) {
  return (await open(sessionOf(exchanges), { at })).preview(plan, { hindsight: true }).laterUse;
}

describe('what a call quotes', () => {
  const quotes = (input: unknown): string[] =>
    findQuotes({ text: typeof input === 'string' ? input : JSON.stringify(input) }).map(({ kind, text }) => `${kind} ${text}`);

  it('is the long lines that an edit must match, and not those that it writes', () => {
    const input = { old_string: '  first line of the old text\nshort', new_string: 'first line of the new text' };
    assert.deepEqual(quotes(input), ['line first line of the old text']);
  });

  it('is a path with backslashes or letters of any script, and a name beside an escape or such prose', () => {
    for (const path of [
      'src\\net\\retry.ts',
      'app\\Models\\User',
      'docs/übersicht.md',
      'данные/отчёт.txt',
      '文档/设计说明/接口定义.md',
    ])
      assert.deepEqual(quotes({ path }), [`name ${path}`]);
    assert.deepEqual(quotes({ pattern: 'send_with_retry\\(' }), ['name send_with_retry']);
    assert.ok(quotes({ prompt: '请修改src/net/retry.ts文件' }).includes('name src/net/retry.ts'));
  });

  it("is a patch's context and removed lines", () => {
    const patch =
      '*** Update File: a.ts\n@@\n context that must match\n-a line that is removed\n+a line that is added here\n*** End Patch';
    assert.deepEqual(quotes(patch), ['line context that must match', 'line a line that is removed']);
  });

  it("is a removed comment that starts with dashes, but not the next file's heading", () => {
    const patch = '@@\n--- all of the active users\n context that must match\n--- the name of the next file\n+++ the same';
    assert.deepEqual(quotes(patch), ['line -- all of the active users', 'line context that must match']);
  });

  it('is names and paths of twelve characters that look like code', () => {
    const command = 'grep uploadChunks src/up/send.ts short_one internationalization MAX_PART_BYTES.';
    assert.deepEqual(quotes({ command }), ['name uploadChunks', 'name src/up/send.ts', 'name MAX_PART_BYTES']);
  });

  it('is found wherever a plain search finds it', () => {
    const word = (minLength: number): fc.Arbitrary<string> =>
      fc.string({ unit: fc.constantFrom('a', 'b'), minLength, maxLength: minLength * 2 });
    const property = fc.property(fc.array(word(12), { maxLength: 40 }), word(2000), (wanted, text) => {
      const expected = new Set(wanted.filter((quote) => text.includes(quote)));
      assert.deepEqual(new QuoteFinder(new Set(wanted)).quotesIn([text]), expected);
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });
});

describe('hindsight of a plan', () => {
  const opening = [read('send'), read('queue')];

  it('names the call, its line, its quote and the message that held it', async () => {
    assert.deepEqual(await laterUse([...opening, ...idle(1), edit('send')], 2, [excerpt(2, 4)]), {
      calls: 2,
      stranded: [{ line: 8, tool: 'Edit', quote: lineOf('send', 100), from: [2], edit: true, request: 3, callId: 'c3' }],
    });
  });

  it('strands nothing that the plan leaves, in the message or in its excerpt', async () => {
    assert.deepEqual((await laterUse([...opening, edit('send')], 2, [excerpt(4)]))?.stranded, []);
    assert.deepEqual((await laterUse([...opening, edit('send', 0)], 2, [excerpt(2)]))?.stranded, []);
    assert.equal((await laterUse([...opening, edit('send', 0)], 2, [drop(3)]))?.stranded.length, 1);
  });

  it('strands a call only if every copy goes', async () => {
    const twice = [read('send'), read('send'), edit('send')];
    assert.deepEqual((await laterUse(twice, 2, [excerpt(2)]))?.stranded, []);
    assert.deepEqual((await laterUse(twice, 2, [excerpt(2, 4)]))?.stranded[0]?.from, [2, 4]);
  });

  it('strands nothing that a later message supplies first, or that the history never held', async () => {
    assert.deepEqual((await laterUse([...opening, read('send'), edit('send'), edit('other')], 2, [excerpt(2, 4)]))?.stranded, []);
    assert.equal((await laterUse([...opening, edit('send'), read('send')], 2, [excerpt(2)]))?.stranded.length, 1);
  });

  it('is null without later calls, and absent unless asked for', async () => {
    assert.equal(await laterUse(opening, 2, [excerpt(2)]), null);
    assert.equal((await open(sessionOf(opening))).preview([excerpt(2)], { hindsight: true }).laterUse, null);
    assert.ok(!('laterUse' in (await open(sessionOf(opening), { at: 1 })).preview([excerpt(2)])));
  });

  it('works on a request log', async () => {
    const messages = buildHistory([...opening, edit('send')]);
    const log = jsonLines([5, 7].map((length) => logged(body(messages.slice(0, length)), [0, 9000])));
    const { laterUse: found } = (await open(log, { at: 0 })).preview([excerpt(2)], { hindsight: true });
    assert.deepEqual(
      found?.stranded.map(({ quote, from }) => [quote, from]),
      [[lineOf('send', 100), [2]]],
    );
  });
});

describe('hindsight of a real compaction', () => {
  const SUMMARY = said('Summary of the conversation so far: two files were read.');
  const before = [
    ...buildHistory([read('send', 400)]),
    said('And the queue.'),
    ...buildHistory([...idle(1), read('queue')]).slice(3),
  ];
  for (const [title, kept] of [
    ['all of a logged history', []],
    ['all but its task', [before[0]!]],
    ["all but the user's prompts", [before[0]!, before[3]!]],
  ] as const)
    it(`follows a summary that replaces ${title}, as the miss does`, async () => {
      const opening = [...kept, SUMMARY];
      const after = [...opening, ...buildHistory([...idle(2), read('send')]).slice(5)];
      // The call after the summary is sent twice.
      const prompts = [before.slice(0, 1), before.slice(0, 4), before, opening, opening, after];
      const log = prompts.map((messages, at) => logged(body(messages), at === 4 ? [2000, 0] : [0, at === 3 ? 2000 : 9000]));
      const analysis = await open(jsonLines(log));
      const { requests } = analysis.timeline();
      assert.deepEqual(
        requests.map(({ previous }) => previous),
        [null, 0, 1, 2, 3, 4],
      );
      assert.equal(requests[3]?.miss?.cause, 'compacted');
      assert.deepEqual(compactedRequests(analysis.thread), [3]);
      const { kind, lost, readAgain } = finished(analysis.compactionLoss(3));
      assert.deepEqual([kind, lost.map(({ file }) => file)], ['cut', ['send.ts', 'queue.ts']]);
      assert.deepEqual(
        readAgain.map(({ file }) => file),
        ['send.ts'],
      );
    });

  it('says so where it removed no tool result', async () => {
    const talk = [before[0]!, { role: 'assistant', content: 'Which one?' }, said('The old one.')];
    const analysis = await open(jsonLines([talk, [SUMMARY]].map((messages) => logged(body(messages), [0, 9000]))));
    const loss = finished(analysis.compactionLoss(1));
    assert.deepEqual(
      [describeLosses([loss]), describeCompactionLoss(loss)],
      ['1 compaction removed no tool result.', 'The cut removed no tool result.'],
    );
  });

  it('lists what it removed, what was read again once, and what was quoted without reading', async () => {
    const exchanges = [read('send', 400), read('queue'), read('fresh'), read('send'), read('send'), edit('queue')];
    const analysis = await open(sessionOf(exchanges, { summaryAt: 2 }));
    assert.deepEqual(compactedRequests(analysis.thread), [2]);
    const { kind, lost, readAgain, laterUse: later } = finished(analysis.compactionLoss(2));
    assert.deepEqual([kind, lost.map(({ index, file }) => `${index} ${file}`)], ['summary', ['2 send.ts', '4 queue.ts']]);
    assert.deepEqual(
      readAgain.map(({ file, from, request }) => [file, from, request]),
      [['send.ts', 2, 3]],
    );
    assert.deepEqual(
      later?.stranded.map(({ from, request }) => [from, request]),
      [[[4], 5]],
    );
    assert.throws(() => finished(analysis.compactionLoss(3)), /no compaction came right before request 3/);
  });

  it('ends the count of stranded calls for a plan before it', async () => {
    const exchanges = [read('send'), ...idle(2), edit('send', 100), ...idle(1), edit('send', 120)];
    const strandedIn = async (options: object): Promise<number[] | undefined> =>
      (await open(sessionOf(exchanges, options), { at: 2 }))
        .preview([excerpt(2)], { hindsight: true })
        .laterUse?.stranded.map(({ request }) => request);
    assert.deepEqual([await strandedIn({}), await strandedIn({ summaryAt: 5 })], [[3, 5], [3]]);
  });
});
