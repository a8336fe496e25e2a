import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { listSessions } from '../../../src/core/model/transcript/sessions';
import { describeCorpus } from '../../support/corpus';
import { read, readRecords, recordsOf } from './support';

describe('the context window', () => {
  it("is that of the main thread's model in a stream", () => {
    const usage = { input_tokens: 10, output_tokens: 1 };
    const figures = (contextWindow: number, inputTokens: number) => ({ inputTokens, outputTokens: 1, contextWindow });
    const { window } = readRecords(
      {
        type: 'assistant',
        session_id: 's',
        parent_tool_use_id: null,
        uuid: 'a',
        message: { id: 'm', role: 'assistant', model: 'claude-opus-4-6', content: [{ type: 'text', text: 'Hi' }], usage },
      },
      {
        type: 'result',
        session_id: 's',
        usage,
        modelUsage: { 'claude-haiku-4-5': figures(200_000, 900), 'claude-opus-4-6[1m]': figures(1_000_000, 10) },
      },
    );
    assert.equal(window, 1_000_000);
  });

  it('is read from what Cline tells the model, in any language', () => {
    const windows = {
      200: 200_000,
      '1,000': 1e6,
      '1.000': 1e6,
      '1,024': 1_024_000,
      '131.072': 131_072,
      '163,84': 163_840,
      '1\u202f048,576': 1_048_576,
    };
    for (const [stated, window] of Object.entries(windows)) {
      const text = `<environment_details>\n# Context Window Usage\n9,100 / ${stated}K tokens used (5%)\n</environment_details>`;
      assert.equal(readRecords([{ role: 'user', content: [{ type: 'text', text }] }]).window, window, stated);
    }
  });

  it("is read from OpenHands' usage, or else its settings, and is unknown where it is 0", () => {
    const run = (context_window: number, max_input_tokens?: number) => ({
      history: [{ id: 'e', kind: 'MessageEvent', source: 'user', llm_message: { role: 'user', content: 'Go.' } }],
      agent: { llm: { model: 'm', max_input_tokens } },
      metrics: { token_usages: [{ model: 'm', prompt_tokens: 9, context_window }] },
    });
    assert.deepEqual(
      [run(64_000, 9000), run(0, 9000), run(0)].map((each) => readRecords(each).window),
      [64_000, 9000, undefined],
    );
  });
});

describe('a file of several trajectories', () => {
  it('has a session for each', () => {
    const [first] = recordsOf('atif.json');
    assert.equal(listSessions(readRecords(first, { ...first, session_id: 'other', trajectory_id: 'other' })).length, 2);
  });
});

describeCorpus('the context window of real logs', (corpus) => {
  const WINDOWS = {
    'samples/claude-stream/subagent.jsonl': 200_000,
    'samples/cline/api_conversation_history.json': 200_000,
    'samples/codex/short-session.jsonl': 258_400,
    'samples/copilot-chat/operation-log.jsonl': 63_805,
    'samples/copilot-cli/compaction.jsonl': 128_000,
    'samples/deepstrike/golden-checkpoint-agent-turn.json': 128_000,
    'samples-2/qwen-code/tools-and-retry.jsonl': 262_144,
  };
  for (const [name, window] of Object.entries(WINDOWS))
    it(`is read from ${name}`, () => assert.equal(read(readFileSync(corpus(name))).window, window));
});
