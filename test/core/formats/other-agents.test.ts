import assert from 'node:assert/strict';
import { openAnalysis } from '../../../src/core/analysis/history-analysis';
import { asList, asObject, type JsonObject } from '../../../src/core/base/json/value';
import { measure } from '../../../src/core/model/tokens/measure';
import { buildHistory } from '../../../src/core/model/transcript/history';
import { type Prompt, type Transcript, turnsTo } from '../../../src/core/model/transcript/transcript';
import { totalUsage } from '../../../src/core/model/transcript/usage';
import { codesOf, fixture, outline, partsAt, preambleOf, read, readAmong, readRecords, recordsOf, totalsOf } from './support';

const usageOf = (input: number, cacheRead: number, cacheWrite: number, output: number): unknown => ({
  input,
  cacheRead,
  cacheWrite,
  output,
});
const sentWith = (transcript: Transcript, request: number): string[] =>
  outline(transcript, transcript.threads[0].requests.at(request));
const isCompacted = ({ tip }: Prompt): boolean => turnsTo(tip).some(({ replaces }) => replaces);
const findBranches = (transcript: Transcript): string[][] => {
  const [{ head, leaves }] = transcript.threads;
  return leaves
    .list()
    .filter((tip) => tip !== head.tip)
    .map((tip) => outline(transcript, { ...head, tip }));
};

describe('pi sessions', () => {
  const transcript = read(fixture('pi.jsonl'));
  const HEADER = { type: 'session', id: 's', cwd: '/p' };
  const entry = (message: JsonObject): JsonObject => ({ type: 'message', message });
  const user = (content: string): JsonObject => entry({ role: 'user', content });

  it('count each message of a printed run once', () => {
    const reply = { role: 'assistant', content: [{ type: 'text', text: 'Hi.' }], usage: { input: 9, output: 2 } };
    const printed = readRecords(
      HEADER,
      ...['message_start', 'message_update', 'message_end', 'turn_end'].map((type) => ({ type, message: reply })),
    );
    assert.deepEqual([outline(printed), totalsOf(printed).requests], [['assistant: Hi.'], 1]);
  });

  it('follow the last branch through a compaction, and count every call', () => {
    assert.deepEqual(outline(transcript), [
      'user: Tides are an hour off',
      'user: Calais',
      'assistant: [thinking] [call c1]',
      'tool: [result c1]',
      'user: $ date\nnoon',
      'assistant: Summer time',
    ]);
    assert.deepEqual(totalsOf(transcript), { format: 'pi', requests: 4, toolCalls: 2, usage: usageOf(20, 5900, 2260, 60) });
    assert.deepEqual(findBranches(transcript)[0], ['user: Fix the tides', 'assistant: Which port?', 'user: Dover']);
    assert.deepEqual([partsAt(transcript, 2)[0]?.opaque, partsAt(transcript, 3)[0]?.isError], [4, true]);
    assert.deepEqual([transcript.title, transcript.folder, transcript.warnings], ['Fix the tides', '/home/dev/ferry', []]);
  });

  it('keep entries by their place in version 1', () => {
    const compaction = { type: 'compaction', summary: 'S', firstKeptEntryIndex: 2 };
    assert.deepEqual(outline(readRecords(HEADER, user('a'), user('b'), compaction, user('c'))), [
      'user: S',
      'user: b',
      'user: c',
    ]);
  });

  it('answer a call that was left open, as pi does', () => {
    const call = entry({ role: 'assistant', content: [{ type: 'toolCall', id: 'c', name: 'ls' }] });
    assert.deepEqual(outline(readRecords(HEADER, call, user('stop'))), ['assistant: [call c]', 'tool: [result c]', 'user: stop']);
  });

  it('take cached tokens out of an input that includes them', () => {
    const usages = [1010, 1810].map((totalTokens) => {
      const reply = entry({ role: 'assistant', content: [], usage: { input: 1000, cacheRead: 800, output: 10, totalTokens } });
      return totalsOf(readRecords(HEADER, user('a'), reply)).usage;
    });
    assert.deepEqual(usages, [usageOf(200, 800, 0, 10), usageOf(1000, 800, 0, 10)]);
  });

  it("give a fork's copy of a call the same id", () => {
    const fork = readRecords({ ...HEADER, parentSession: 'pi.jsonl' }, ...recordsOf('pi.jsonl').slice(1));
    const [own, copied] = [transcript, fork].map(({ threads }) => threads[0].requests.map(({ id }) => id));
    assert.deepEqual([copied, new Set(own).size], [own, 4]);
  });
});

describe('OpenCode exports', () => {
  const transcript = read(fixture('opencode.json'));
  const [session = {}] = recordsOf('opencode.json');

  it('put the summary before the tail that a compaction kept', () => {
    assert.deepEqual(outline(transcript), [
      'user: What did we do so far?',
      'assistant: Tides are an hour off',
      'user: Calais',
      'assistant: [call c2]',
      'tool: [result c2]',
      'assistant: Summer time',
    ]);
    assert.deepEqual([transcript.title, transcript.folder, transcript.warnings], ['Tides', '/home/dev/ferry', []]);
  });

  it('have a request for each step, with reasoning added only where the total shows it apart', () => {
    assert.deepEqual(totalsOf(transcript), { format: 'opencode', requests: 5, toolCalls: 2, usage: usageOf(4640, 5760, 0, 74) });
    assert.deepEqual(sentWith(transcript, 1), ['user: Fix the tides', 'assistant: [call c1]', 'tool: [result c1]']);
  });

  it('empty a pruned result only from the time of the pruning', () => {
    const cleared = transcript.threads[0].requests
      .slice(1, 3)
      .map((request) => buildHistory(request).messages[2]?.parts[0]?.cleared);
    assert.deepEqual(cleared, [undefined, true]);
  });

  it("leave out what was reverted, and name a subagent's parent", () => {
    const reverted = readRecords({ ...session, info: { id: 'ses_2', parentID: 'ses_1', revert: { messageID: 'm3' } } });
    assert.deepEqual([outline(reverted).at(-1), reverted.parentSessionId], ['assistant: Which port?', 'ses_1']);
  });

  it("find a subagent's export beside them, and give the command that writes it", () => {
    const task = (callID: string, sessionId: string): JsonObject => ({
      type: 'tool',
      tool: 'task',
      callID,
      state: { status: 'completed', input: {}, output: 'Done', metadata: { sessionId } },
    });
    const parts = [task('a', 'ses_a'), task('b', 'ses_b'), task('c', 'ses_c; exit')];
    const files = { 'out/parent.json': { ...session, messages: [{ info: { role: 'assistant' }, parts }] }, 'out/ses_a.json': {} };
    const { subagentFiles, subagentCommands } = readAmong(files, 'out/parent.json');
    assert.deepEqual(subagentFiles?.(), [{ path: 'ses_a.json', callId: 'a' }]);
    assert.deepEqual([subagentCommands?.get('b'), subagentCommands?.has('c')], ['opencode export ses_b > ses_b.json', false]);
  });

  it('are refused by name in the layout of version 2', () => {
    assert.throws(() => readRecords({ ...session, messages: [{ type: 'user', text: 'Hi' }] }), /OpenCode 2/);
  });
});

describe('ATIF trajectories', () => {
  const transcript = read(fixture('atif.json'));
  const [trajectory = {}] = recordsOf('atif.json');
  const steps = asList(trajectory.steps).map(asObject);

  it('keep the system prompt through a compaction, and read a result without a call as text', () => {
    assert.deepEqual(preambleOf(transcript), ['system: [definition ask]', 'system: Be brief']);
    assert.deepEqual(outline(transcript), [
      'user: Tides are off',
      'assistant: [call c1]',
      'tool: [result c1]',
      'assistant: Summer time',
    ]);
    assert.deepEqual(findBranches(transcript), [['user: Fix the tides', 'assistant: Looking', 'user: tide.ts']]);
  });

  it('give a subagent its thread, and keep summed calls apart from requests', () => {
    assert.deepEqual(totalsOf(transcript), { format: 'atif', requests: 3, toolCalls: 1, usage: usageOf(112, 40, 0, 24) });
    assert.deepEqual([transcript.threads[1]?.label, transcript.threads[1]?.startedBy], ['Subagent: Run the tests', 'c1']);
    assert.deepEqual(
      transcript.summedCalls?.map(({ count, usage }) => [count, usage.input]),
      [[2, 400]],
    );
    assert.deepEqual(transcript.lacks, ['times']);
  });

  it('warn of a step from an unknown source', () => {
    assert.deepEqual(codesOf(readRecords({ ...trajectory, steps: [{ source: 'robot', message: 'Hi' }] })), ['odd-message@1']);
  });

  it('do not count copied steps as calls', () => {
    const copied = readRecords({ ...trajectory, steps: steps.map((step) => ({ ...step, is_copied_context: true })) });
    assert.deepEqual([copied.threads[0].requests, outline(copied)], [[], outline(transcript)]);
  });

  it('show the last known history where the run goes on in another file', () => {
    const cut = [...steps.slice(0, 3), { ...steps[3], observation: undefined }];
    const segment = readRecords({ ...trajectory, steps: cut, continued_trajectory_ref: 'trajectory.cont-1.json' });
    assert.deepEqual([outline(segment).length, codesOf(segment)], [3, ['history-incomplete']]);
  });

  it("find only those subagents' files that lie beside them", () => {
    const refs = ['sub.json', '../secret.json'].map((trajectory_path) => ({ trajectory_path }));
    const step = { source: 'system', observation: { results: [{ subagent_trajectory_ref: refs }] } };
    const files = { 'run/main.json': { ...trajectory, steps: [step] }, 'run/sub.json': {}, 'secret.json': {} };
    assert.deepEqual(readAmong(files, 'run/main.json').subagentFiles?.(), [{ path: 'sub.json', callId: undefined }]);
  });
});

describe('Copilot CLI sessions', () => {
  const transcript = read(fixture('copilot-cli.jsonl'));
  const events = recordsOf('copilot-cli.jsonl');
  const sumsOf = ({ summedCalls = [] }: Transcript): unknown => [summedCalls.map(({ count }) => count), totalUsage(summedCalls)];

  it('keep what came during a compaction, and give a subagent its thread', () => {
    assert.deepEqual(preambleOf(transcript), ['system: Be brief']);
    assert.deepEqual(outline(transcript), [
      'user: Tides are off',
      'user: Calais',
      'assistant: [call c1]',
      'tool: [result c1]',
      'assistant: Summer time',
    ]);
    const subagent = transcript.threads[1];
    assert.deepEqual(
      [subagent?.startedBy, outline(transcript, subagent?.head)],
      ['c1', ['user: Run the tests', 'assistant: One fails']],
    );
  });

  const readEvents = (...list: [type: string, data: object][]): Transcript =>
    read(list.map(([type, data], at) => `${JSON.stringify({ type, data, id: `e${at}` })}\n`).join(''));

  it('send an instruction after the results that it was logged between, and keep it over a compaction', () => {
    const list: [string, object][] = [
      ['user.message', { content: 'Go' }],
      ['assistant.message', { model: 'gpt-5.4', toolRequests: ['a', 'b'].map((toolCallId) => ({ toolCallId, name: 'view' })) }],
      ['tool.execution_complete', { toolCallId: 'a', result: { content: 'x' } }],
      ['instruction.update', { content: 'Plan only', lifetime: 'persistent' }],
      ['session.mode_notice_delivered', { content: 'Plan only', instructionUpdatePersisted: true }],
      ['tool.execution_complete', { toolCallId: 'b', result: { content: 'x' } }],
      ['assistant.message', { content: 'Done' }],
    ];
    assert.deepEqual(outline(readEvents(...list)).slice(3), ['tool: [result b]', 'user: Plan only', 'assistant: Done']);
    const compacted = readEvents(...list, [
      'session.compaction_complete',
      { success: true, summaryContent: 'So far', model: 'small' },
    ]);
    assert.deepEqual([outline(compacted), compacted.threads[0].head.model], [['user: So far', 'user: Plan only'], 'gpt-5.4']);
  });

  it("take a skill's text for the client's, and usage from a checkpoint once", () => {
    const metrics = (count: number) => ({ requests: { count }, usage: { inputTokens: 100 * count, outputTokens: count } });
    const list: [string, object][] = [
      ['user.message', { content: '<skill-context name="pdf">No, never</skill-context>', source: 'skill-pdf' }],
      ['session.usage_checkpoint', { providerModelMetrics: [1, 2].map((count) => ({ modelId: 'm', metrics: metrics(count) })) }],
    ];
    const open = readEvents(...list);
    assert.equal(open.threads[0].head.tip?.message?.origin, 'client');
    for (const each of [open, readEvents(...list, ['session.shutdown', { modelMetrics: { m: metrics(3) } }])])
      assert.deepEqual(sumsOf(each), [[3], usageOf(300, 0, 0, 3)]);
  });

  it('have the closing totals and the compaction as their usage, and no single request', () => {
    assert.deepEqual(sumsOf(transcript), [[1, 4], usageOf(440, 560, 0, 39)]);
    assert.deepEqual([totalsOf(transcript).requests, transcript.warnings], [0, []]);
  });

  it('say that input is unknown until the session is closed', () => {
    const running = readRecords(...events.slice(0, -1));
    assert.deepEqual(sumsOf(running), [[1, 1, 1, 1, 1], usageOf(40, 60, 0, 39)]);
    assert.match(running.warnings[0]?.message ?? '', /the input of 4 calls is unknown/);
  });

  it('count each call once, whether totals go on or start again after a resume', () => {
    for (const [count, inputTokens, cacheReadTokens] of [
      [5, 1000, 500],
      [1, 100, 0],
    ]) {
      const modelMetrics = { 'gpt-5-mini': { requests: { count }, usage: { inputTokens, cacheReadTokens } } };
      const { summedCalls = [] } = readRecords(...events, events.at(-2), { type: 'session.shutdown', data: { modelMetrics } });
      const { input, cacheRead } = totalUsage(summedCalls);
      assert.equal(input + cacheRead, 1100);
    }
  });
});

describe('Copilot Chat sessions', () => {
  const transcript = read(fixture('copilot-chat.jsonl'));
  const changes = recordsOf('copilot-chat.jsonl');

  it('replay their changes, and keep a turn that was cut off as a branch', () => {
    const first = [
      'user: <workspace/>',
      'user: <ask>Fix the tides</ask>',
      'assistant: [call c1]',
      'tool: [result c1]',
      'assistant: Which port?',
    ];
    assert.deepEqual(outline(transcript), [...first, 'user: Calais', 'assistant: Summer time']);
    assert.deepEqual(findBranches(transcript), [[...first, 'user: Dover', 'assistant: No tides']]);
    assert.match(partsAt(transcript, 3)[0]?.text ?? '', /^Output:\nFAIL tide/);
    assert.deepEqual([transcript.title, transcript.threads[0].head.model, transcript.warnings], ['Tides', 'gpt-5.2', []]);
  });

  it("take sizes from a turn's prompt figure, which is no bill", async () => {
    const { measuredTokens } = await measure(transcript.threads[0].head);
    assert.deepEqual([measuredTokens, totalsOf(transcript).requests], [9000, 0]);
  });

  it('start again after the round that a summary ends with', () => {
    const summary = { toolCallRoundId: 'n1', text: 'Tests fail' };
    for (const k of [
      ['requests', 0, 'result', 'metadata'],
      ['requests', 1, 'result', 'metadata'],
    ]) {
      const empty = { kind: 1, k: ['requests', 1, 'result'], v: { metadata: {} } };
      const summarised = readRecords(...changes, empty, { kind: 2, k: [...k, 'summaries'], v: [summary] });
      assert.deepEqual(outline(summarised).slice(0, 4), [
        'user: <workspace/>',
        'user: Tests fail',
        'assistant: Which port?',
        'user: Calais',
      ]);
    }
  });

  it('leave out a turn that was undone', () => {
    const undone = readRecords(...changes, { kind: 1, k: ['requests', 1, 'shouldBeRemovedOnSend'], v: { requestId: 'r3' } });
    assert.equal(outline(undone).at(-1), 'assistant: Which port?');
  });

  it('skip a change whose path leaves the chat', () => {
    const paths = [
      ['__proto__', 'polluted'],
      ['constructor', 'prototype', 'polluted'],
      ['requests', 1e9],
      ['requests', 'length'],
    ];
    const patched = readRecords(...changes, ...paths.map((k) => ({ kind: 1, k, v: 0 })));
    assert.deepEqual([outline(patched), patched.warnings.length, 'polluted' in {}], [outline(transcript), 4, false]);
  });

  it("take their folder from the workspace's own file", () => {
    const folders = ['file:///home/dev/my%20ferry', 'file:///c%3A/code/ferry', 'vscode-remote://wsl%2Bdebian/srv/ferry'].map(
      (folder) => {
        const files = { 'a1/workspace.json': { folder }, 'a1/chatSessions/s.jsonl': fixture('copilot-chat.jsonl') };
        return readAmong(files, 'a1/chatSessions/s.jsonl').folder;
      },
    );
    assert.deepEqual(folders, ['/home/dev/my ferry', 'C:\\code\\ferry', '/srv/ferry']);
  });
});

describe('Gemini CLI sessions', () => {
  const transcript = read(fixture('gemini-cli.jsonl'));
  const lines = recordsOf('gemini-cli.jsonl');
  const byId = (id: string): unknown => lines.findLast((line) => line.id === id);
  const HISTORY = [
    'user: Fix the tides',
    'assistant: Which port?',
    'user: Calais',
    'assistant: [thinking] [call c1]',
    'user: [result c1]',
    'assistant: Summer time',
  ];
  const SUMMARY = { id: 's', type: 'user', content: '<state_snapshot/>' };

  it('read a repeated reply and a repeated result once, and count what a rewind dropped', () => {
    assert.deepEqual(outline(transcript), HISTORY);
    assert.deepEqual(totalsOf(transcript), {
      format: 'gemini-cli',
      requests: 4,
      toolCalls: 1,
      usage: usageOf(7932, 12288, 0, 55),
    });
    assert.deepEqual(findBranches(transcript), [[...HISTORY.slice(0, 2), 'user: Dover', 'assistant: No tides']]);
    assert.deepEqual([sentWith(transcript, -1), transcript.warnings], [HISTORY.slice(0, -1), []]);
  });

  it('read the same from one document, whose results stand only with their calls', () => {
    assert.deepEqual(outline(readRecords({ ...lines[0], messages: ['u1', 'g1', 'u3', 'g3', 'g4'].map(byId) })), HISTORY);
  });

  it('tell a compaction from the same history written again', () => {
    const set = (...messages: unknown[]): Transcript => readRecords(...lines, { $set: { messages } });
    const [same, compacted] = [set(...['u1', 'g1', 'u3', 'g3', 'u4', 'g4'].map(byId)), set(SUMMARY, byId('g4'))];
    assert.deepEqual([outline(same), isCompacted(same.threads[0].head)], [HISTORY, false]);
    assert.deepEqual(
      [outline(compacted), isCompacted(compacted.threads[0].head)],
      [['user: <state_snapshot/>', 'assistant: Summer time'], true],
    );
    assert.equal(totalsOf(compacted).requests, 4);
  });

  it('apply patches that change, remove and reorder messages', () => {
    const $patch = {
      updates: [{ id: 'g4', content: [{ text: 'Short' }] }],
      removeIds: ['u1', 'g1', 'u3', 'g3', 'u4'],
      orderIds: ['s', 'g4'],
    };
    assert.deepEqual(outline(readRecords(...lines, SUMMARY, { $patch })), ['user: <state_snapshot/>', 'assistant: Short']);
  });

  it('know their project and their subagents from where they lie', () => {
    const text = fixture('gemini-cli.jsonl');
    const files = { 'p/.project_root': '/home/dev/ferry', 'p/chats/session-1.jsonl': text, 'p/chats/s1/s2.jsonl': text };
    const [main, subagent] = [readAmong(files, 'p/chats/session-1.jsonl'), readAmong(files, 'p/chats/s1/s2.jsonl')];
    assert.deepEqual(
      [main.folder, main.subagentFiles?.()[0]?.path, main.parentSessionId],
      ['/home/dev/ferry', 's1/s2.jsonl', undefined],
    );
    assert.deepEqual([subagent.folder, subagent.parentSessionId], ['/home/dev/ferry', 's1']);
  });
});

describe('Cline and Roo Code tasks', () => {
  const messages = recordsOf('cline-task.json');
  const withFiles = (history: unknown, shown: unknown, edits: unknown = []): Transcript =>
    readAmong(
      { 't/api_conversation_history.json': history, 't/ui_messages.json': shown, 't/context_history.json': edits },
      't/api_conversation_history.json',
    );
  const started = (ts: number, figures: JsonObject, more?: JsonObject): JsonObject => ({
    ts,
    say: 'api_req_started',
    text: JSON.stringify(figures),
    ...more,
  });
  const FIGURES = { tokensIn: 5, tokensOut: 10, cacheReads: 2000, cacheWrites: 1000 };
  const SHOWN = [-1, 1, 3].map((conversationHistoryIndex) =>
    started(100 + conversationHistoryIndex, FIGURES, { conversationHistoryIndex }),
  );

  it('read a result that is stored as text, and do not guess how cached tokens divide', async () => {
    const task = read(fixture('cline-task.json'));
    assert.deepEqual(outline(task).slice(1, 3), ['assistant: [call c1]', 'user: [result c1]']);
    assert.deepEqual(
      task.summedCalls?.map(({ cachedUnsplit }) => cachedUnsplit),
      [3000, 3130, 3145],
    );
    assert.deepEqual(
      [task.title, task.folder, task.lacks.at(-1), totalsOf(task).requests],
      ['Fix the tides', '/home/dev/ferry', 'cache-split', 0],
    );
    assert.equal((await measure(task.threads[0].head)).measuredTokens, 3150);
  });

  it('do not take such a call for one that left the cache alone', async () => {
    const { layout } = await openAnalysis(read(fixture('cline-task.json')));
    assert.ok(layout.assumptions.some(({ kind }) => kind === 'usual-markers'));
  });

  it('mark a failure in a text result, and take the result of a call in XML for no prompt', () => {
    const failure = { role: 'user', content: '[execute_command] Result:\nThe tool execution failed with the following error: x' };
    assert.equal(partsAt(readRecords([...messages.slice(0, 2), failure]), 2)[0]?.isError, true);
    const inXml = readRecords([messages[0], { role: 'assistant', content: '<execute_command/>' }, failure]);
    assert.equal(buildHistory(inXml.threads[0].head).messages[2]?.origin, 'client');
  });

  it('take exact usage from the file beside them', () => {
    const task = withFiles(messages, SHOWN);
    assert.deepEqual(totalsOf(task), { format: 'cline', requests: 3, toolCalls: 1, usage: usageOf(15, 6000, 3000, 30) });
    assert.deepEqual(
      [0, 1, 2].map((request) => sentWith(task, request).length),
      [1, 3, 5],
    );
  });

  it('leave out the deleted range and apply edits, from the call that first did', () => {
    const cut = { ts: 110, say: 'text', conversationHistoryIndex: 4, conversationHistoryDeletedRange: [2, 3] };
    const task = withFiles(messages, [...SHOWN, cut], [[0, [0, [[0, [[105, 'text', ['[Continue]'], []]]]]]]]);
    assert.match(sentWith(task, 1)[0] ?? '', /Fix the tides/);
    assert.match(sentWith(task, 2)[0] ?? '', /^user: \[Continue\]/);
    assert.deepEqual(outline(task).slice(1), ['assistant: [call c1]', 'user: [result c1] Calais', 'assistant: Summer time']);
  });

  it('hide what Roo Code condensed, and take the cache out of its input', () => {
    const timed = messages.map((message, index) => ({ ...message, ts: index * 10, condenseParent: index < 4 ? 'x' : undefined }));
    const summary = { role: 'user', content: 'Tests fail', ts: 39, isSummary: true, condenseId: 'x' };
    const roo = { ...FIGURES, tokensIn: 3005, apiProtocol: 'anthropic' };
    const task = withFiles(
      [...timed.slice(0, 4), summary, ...timed.slice(4)],
      [5, 25, 45].map((ts) => started(ts, roo)),
    );
    assert.deepEqual(outline(task), ['user: Tests fail', 'user: Calais', 'assistant: Summer time']);
    assert.deepEqual([sentWith(task, 1).length, totalsOf(task).usage], [3, usageOf(15, 6000, 3000, 30)]);
  });

  it("read a session of Cline's SDK, with the compaction beside it", () => {
    const [stored] = recordsOf('cline-session.json');
    const session = readRecords(stored);
    assert.deepEqual(totalsOf(session), { format: 'cline', requests: 2, toolCalls: 1, usage: usageOf(160, 2990, 2990, 23) });
    assert.deepEqual([preambleOf(session), session.warnings], [['system: Be brief'], []]);
    const compaction = { source_message_count: 3, messages: [{ role: 'user', content: 'Tests fail' }] };
    const compacted = readAmong({ 's1/s1.messages.json': stored, 's1/s1.compaction.json': compaction }, 's1/s1.messages.json');
    assert.deepEqual(
      [outline(compacted), sentWith(compacted, 1)],
      [['user: Tests fail', 'assistant: Summer time'], ['user: Tests fail']],
    );
  });
});

describe('Claude Code streams', () => {
  it("take the main thread's output from the result, and give a subagent its thread", () => {
    const transcript = read(fixture('claude-stream.jsonl'));
    assert.deepEqual(totalsOf(transcript), {
      format: 'claude-stream',
      requests: 3,
      toolCalls: 1,
      usage: usageOf(9, 3000, 5130, 41),
    });
    assert.deepEqual(outline(transcript), ['assistant: [call c1]', 'user: [result c1]', 'assistant: Summer time']);
    assert.deepEqual([transcript.threads[1]?.startedBy, transcript.folder, transcript.warnings], ['c1', '/home/dev/ferry', []]);
  });

  it('say how to get the messages, where only the result was saved', () => {
    assert.throws(() => readRecords(recordsOf('claude-stream.jsonl').at(-1)), /--output-format stream-json/);
  });
});
