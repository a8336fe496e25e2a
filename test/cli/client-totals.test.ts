import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { run } from '../../src/cli/run';
import type { SpendingReport } from '../../src/core/spending/report';
import { SessionList } from '../../src/io/sessions';
import { fixture, jsonLines, outline, readRecords } from '../core/formats/support';
import { assertNear } from '../support/histories';
import { home } from '../support/home';

/** A million of its input tokens cost $3. */
const MODEL = 'claude-sonnet-4-6';
const message = (id: string, input_tokens: number) => ({
  id,
  role: 'assistant',
  model: MODEL,
  content: id,
  usage: { input_tokens },
});
const streamed = (id: string, tokens = 1000, fields = {}) => ({
  type: 'assistant',
  uuid: id,
  session_id: 's',
  message: message(id, tokens),
  ...fields,
});
const result = (uuid: string, inputTokens: number, model = MODEL) => ({
  type: 'result',
  uuid,
  session_id: 's',
  total_cost_usd: (inputTokens * 3) / 1e6,
  modelUsage: { [model]: { inputTokens } },
});
const logged = (id: string, fields = {}) => ({
  type: 'assistant',
  uuid: id,
  sessionId: 's',
  cwd: '/p',
  message: message(id, 100_000),
  ...fields,
});

function save(files: Record<string, object[]>): void {
  for (const [name, records] of Object.entries(files)) {
    mkdirSync(dirname(join(home.path, name)), { recursive: true });
    writeFileSync(join(home.path, name), jsonLines(records));
  }
}

async function cost(files: Record<string, object[]>): Promise<SpendingReport & { text: string }> {
  save(files);
  const print = async (...flags: string[]) => (await run(['cost', home.path, ...flags], '0')).stdout;
  return { ...JSON.parse(await print('--json')), text: await print() };
}

describe("a client's own totals", () => {
  home.forEachTest();

  it("count once in a stream's running total, and again after a clear or a new run", async () => {
    const reset = { type: 'conversation_reset', uuid: 'x', session_id: 's', trigger: 'clear' };
    const records = [streamed('a'), result('1', 5000), streamed('b'), result('2', 7000), reset];
    const report = await cost({ 'a.jsonl': [...records, streamed('c'), result('3', 9000), streamed('d'), result('4', 2000)] });
    assert.deepEqual([report.requests, report.usage.input], [4, 18_000]);
    assertNear(report.unshownCost, 0.042);
    assert.match(report.text, /\$0\.042 of the cost is known only from the client's totals[^]*is \$0\.054, which agrees/);
  });

  it('leave out the earlier run that a resumed stream carries, and a copy of a stream', async () => {
    const first = [streamed('a'), result('1', 5000)];
    const report = await cost({ 'a.jsonl': first, 'b.jsonl': [streamed('b'), result('2', 8000)], 'c.jsonl': first });
    assert.equal(report.usage.input, 8000);
  });

  it('are matched to the calls of a model under another name, and are not free without a price', async () => {
    assert.equal((await cost({ 'a.jsonl': [streamed('a'), result('1', 1000, `${MODEL}[1m]`)] })).usage.input, 1000);
    assert.equal((await cost({ 'a.jsonl': [streamed('a'), result('1', 3000, 'house-model')] })).cost, null);
  });

  it('are held against a session with its subagents, as far as they reach', async () => {
    const state = { type: 'cost-state', sessionId: 's', startTime: 1, totalCostUSD: 0.75 };
    const report = await cost({
      's.jsonl': [logged('a'), { ...state, totalCostUSD: 0.3 }, state, logged('later')],
      's/subagents/agent-1.jsonl': [logged('b', { isSidechain: true, agentId: '1' })],
    });
    assertNear(report.cost, 0.9);
    assert.match(report.text, /own total is \$0\.75, which is \$0\.15 more than is counted here/);
  });

  it('are a lower bound where a chat records only output', async () => {
    const requests = [{ requestId: 'r', message: 'Hi', modelId: MODEL, completionTokens: 100_000 }];
    const report = await cost({ 'chat.json': [{ responderUsername: 'Copilot', requests }] });
    assert.deepEqual([report.gaps.map(({ gap }) => gap), /cost over \$1\.50/.test(report.text)], [['no-input'], true]);
  });
});

describe("a stream's history", () => {
  it('loses what a fallback takes back, in whichever way it says so', () => {
    const notice = { type: 'system', subtype: 'model_refusal_fallback', uuid: 'n', retracted_message_uuids: ['b'] };
    for (const rest of [
      [streamed('c', 9, { supersedes: ['b'] }), notice],
      [notice, streamed('c')],
      [streamed('c'), notice],
    ]) {
      const transcript = readRecords(streamed('a'), streamed('b'), ...rest);
      assert.deepEqual([outline(transcript), transcript.threads[0].requests.length], [['assistant: a', 'assistant: c'], 3]);
    }
  });

  it('keeps what a compaction preserves', () => {
    const compact_metadata = { preserved_messages: { anchor_uuid: 'u', uuids: ['b'] } };
    const boundary = { type: 'system', subtype: 'compact_boundary', uuid: 'x', compact_metadata };
    const summary = { type: 'user', uuid: 'u', session_id: 's', message: { role: 'user', content: 'So far' } };
    assert.deepEqual(outline(readRecords(streamed('a'), streamed('b'), boundary, summary)), ['user: So far', 'assistant: b']);
  });
});

describe('the sessions of a machine', () => {
  home.forEachTest();
  const find = (env = {}) => new SessionList().find({ machine: { platform: 'linux', home: home.path, env } });

  it('are one project under any spelling of a Windows path', async () => {
    const report = await cost({
      '.claude/projects/p/a.jsonl': [logged('a', { cwd: 'C:\\Work\\App' })],
      '.claude/projects/p/b.jsonl': [logged('b', { cwd: 'c:/work/app/', sessionId: 't' })],
    });
    assert.deepEqual([report.byProject.length, (await find()).projects.length], [1, 1]);
  });

  it('have changed when only a subagent has written', async () => {
    const subagent = (...ids: string[]) => ({ '.claude/projects/p/s/subagents/agent-1.jsonl': ids.map((id) => logged(id)) });
    save({ '.claude/projects/p/s.jsonl': [logged('a')], ...subagent('b') });
    const before = await find();
    save(subagent('b', 'c'));
    assert.notEqual((await find()).state, before.state);
  });

  it('are found where a variable or a sandbox has moved them', async () => {
    save({
      'pi/a.jsonl': [
        { type: 'session', id: 's', cwd: '/p' },
        { type: 'message', message: { role: 'user', content: 'Hi' } },
      ],
      '.cache/.gemini/tmp/p/chats/session-1.jsonl': [
        { sessionId: 's', projectHash: 'h' },
        { id: '1', type: 'user', content: 'Hi' },
      ],
    });
    mkdirSync(join(home.path, 'cline/sessions/1'), { recursive: true });
    writeFileSync(join(home.path, 'cline/sessions/1/1.messages.json'), fixture('cline-session.json'));
    const { projects } = await find({ PI_CODING_AGENT_SESSION_DIR: '~/pi', CLINE_DATA_DIR: '~/cline' });
    assert.equal(projects.flatMap(({ sessions }) => sessions).length, 3);
  });
});
