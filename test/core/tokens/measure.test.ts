import assert from 'node:assert/strict';
import fc from 'fast-check';
import { LIMITS } from '../../../src/core/base/common/limits';
import { measure, type Measured, type MeasureOptions } from '../../../src/core/model/tokens/measure';
import type { Transcript } from '../../../src/core/model/transcript/transcript';
import { fixture, read, readRecords } from '../formats/support';

function sized({ threads }: Transcript, options?: MeasureOptions): Promise<Measured> {
  return measure(threads[0].head, options);
}

const tokensOf = ({ items }: Measured): number[] => items.map(({ tokens }) => tokens);

interface Round {
  prompt: number;
  chars?: number;
  model?: string;
  thinks?: boolean;
  clears?: boolean;
}

/** A session whose rounds are a call, sent with this prompt size, and its result. */
function session(...rounds: Round[]): Transcript {
  const records = rounds.flatMap(({ prompt, chars = 285, model = 'claude-sonnet-4-6', thinks, clears }, at) => {
    const thinking = thinks ? [{ type: 'thinking', thinking: '' }] : [];
    const content = [...thinking, { type: 'tool_use', id: `c${at}`, name: 'Read', input: {} }];
    const clearing = { type: 'system', subtype: 'microcompact_boundary', microcompactMetadata: { compactedToolIds: [`c${at}`] } };
    return [
      { type: 'assistant', message: { id: `m${at}`, model, content, usage: { input_tokens: prompt } } },
      { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: `c${at}`, content: 'x'.repeat(chars) }] } },
      ...(clears ? [clearing] : []),
    ];
  });
  const all = [{ type: 'user', message: { content: 'x'.repeat(40) } }, ...records];
  return readRecords(...all.map((record, at) => ({ ...record, uuid: `r${at}`, parentUuid: at === 0 ? null : `r${at - 1}` })));
}

describe('sizes from recorded usage', () => {
  it('infer the unlogged preamble, and share each growth among its own messages', async () => {
    const measured = await sized(session({ prompt: 10_020 }, { prompt: 10_220 }));
    const [prompt, call = 0, result = 0] = tokensOf(measured);
    assert.deepEqual([measured.method, measured.unlogged, prompt, call + result], ['usage', 10_000, 20, 200]);
    assert.ok(result > 3 * call);
  });

  it('estimate what follows the last request, and say so', async () => {
    const { tokens, measuredTokens } = await sized(session({ prompt: 10_020 }));
    assert.deepEqual([measuredTokens, tokens], [10_020, 10_020 + 43 + 142]);
  });

  it('give growth that no text explains to no part, or to hidden thinking', async () => {
    const plain = await sized(session({ prompt: 10_020 }, { prompt: 15_020 }));
    assert.deepEqual(plain.items[2]?.sizes, [150]);
    const thoughtful = await sized(session({ prompt: 10_020, thinks: true }, { prompt: 15_020 }));
    assert.ok((thoughtful.items[1]?.sizes[0] ?? 0) > 4700);
  });

  it('call nothing measured between a clearing and the next request', async () => {
    const measured = await sized(session({ prompt: 10_020, chars: 28_500, clears: true }));
    assert.deepEqual([measured.measuredTokens, measured.items[2]?.sizes], [0, [9]]);
  });

  it("add up to the provider's figure at every request, whatever the figures are", async () => {
    const round = fc.record({
      prompt: fc.oneof(fc.integer({ min: 1, max: 300 }), fc.integer({ min: 1, max: 200_000 })),
      chars: fc.nat(5000),
      model: fc.constantFrom('claude-sonnet-4-6', 'claude-sonnet-4-6', 'claude-opus-4-7'),
      thinks: fc.boolean(),
      clears: fc.boolean(),
    });
    const property = fc.asyncProperty(fc.array(round, { minLength: 1, maxLength: 6 }), async (rounds) => {
      const { threads } = session(...rounds);
      for (const request of threads[0].requests) {
        const { tokens, items, unlogged } = await measure(request);
        assert.equal(tokens, request.usage.prompt);
        assert.ok([unlogged, ...items.flatMap(({ sizes, extra }) => [...sizes, extra])].every((size) => size >= 0));
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('do not stretch the end of a history that the server holds', async () => {
    const request = { model: 'gpt-5', input: 'Go on', previous_response_id: 'r' };
    const measured = await sized(readRecords({ request, response: { usage: { input_tokens: 50_000 } } }));
    assert.deepEqual([measured.tokens, tokensOf(measured)], [50_000, [6]]);
  });
});

describe('sizes without usage', () => {
  const saying = (content: string, model?: string): Transcript => readRecords({ model, messages: [{ role: 'user', content }] });

  it("come from the tokenizer for OpenAI's models, and from an estimate for others", async () => {
    const exact = await sized(saying('hello world', 'gpt-4o'));
    assert.deepEqual([exact.method, exact.items[0]?.sizes], ['o200k', [2]]);
    assert.equal((await sized(saying('hello world', 'claude-opus-4-7'))).method, 'estimate');
    assert.equal((await sized(saying('hello world'), { model: 'gpt-5' })).method, 'o200k');
  });

  it('are estimated where the tokenizer would take too long', async () => {
    assert.equal((await sized(saying('x'.repeat(LIMITS.tokenizedChars + 1), 'gpt-4o'))).method, 'estimate');
  });

  it('count a token for each CJK character in an estimate, and code points in chars4', async () => {
    assert.deepEqual((await sized(saying('水'.repeat(100), 'claude-sonnet-4-6'))).items[0]?.sizes, [100]);
    assert.equal((await sized(saying('💧'.repeat(11)), { tokenizer: 'chars4' })).tokens, 2);
  });

  it("take DeepStrike's own counts first", async () => {
    const measured = await sized(read(fixture('deepstrike-list.json')));
    assert.deepEqual([measured.method, tokensOf(measured)], ['chars4', [5, 1, 300, 3]]);
  });
});
