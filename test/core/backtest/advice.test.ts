import assert from 'node:assert/strict';
import { identifyAgent } from '../../../src/core/backtest/agent';
import { type BacktestOptions, type PolicyResult, runBacktest } from '../../../src/core/backtest/backtest';
import { DEFAULT_CLEARING } from '../../../src/core/backtest/clearing';
import { listLeading } from '../../../src/core/backtest/ranking';
import { sumBy } from '../../../src/core/base/common/numbers';
import { loadPrices, type PriceList } from '../../../src/core/model/providers/prices';
import { replayChanges } from '../../../src/core/spending/replay-changes';
import { rankChanges } from '../../../src/core/spending/savings';
import { summarize } from '../../../src/core/spending/summarize';
import { assertNear, assistant, body, call, filler, MARK, result, text, transcriptOf, user } from '../../support/histories';
import { jsonLines, logged, Session } from '../../support/sessions';

const [READ, WRITE] = [0.3e-6, 3.75e-6];
let prices: PriceList;

function replay(log: unknown, options: BacktestOptions = {}) {
  const transcript = transcriptOf(String(log));
  const found = runBacktest(transcript.threads[0], prices, {
    ...options,
    agent: identifyAgent(transcript, transcript.threads[0]),
  });
  const policy = (name: string): PolicyResult => found.policies.find((each) => each.name === name) ?? assert.fail(name);
  return { ...found, policy };
}

function rank(...logs: unknown[]) {
  const transcripts = logs.map((log) => transcriptOf(String(log)));
  const replays = transcripts.map((each, at) => ({ ...replayChanges(each, prices, []), names: [String(at)], shares: [1] }));
  return rankChanges(
    replays,
    transcripts.map((each) => summarize(each, prices).habits),
    0.1,
  );
}

const withFields = (session: Session, fields: object): string =>
  jsonLines(
    String(session)
      .trim()
      .split('\n')
      .map((line) => ({ ...JSON.parse(line), ...fields })),
  );

/** Each would have been cheaper with the other lifetime. */
const paused = (): Session => new Session().ask().work(40_000).repeat(6, 500, { read: 0, after: 900 });
const busy = (): Session => new Session().ask().repeat(12, 4000, { long: true });

function offering(): Session {
  const attach = (attachment: object): object => ({ type: 'attachment', attachment });
  return new Session()
    .ask()
    .add({
      ...attach({
        type: 'skill_listing',
        content: ['deploy', 'review', 'kit:draw', 'box:pack', 'box:ship'].map((name) => `- ${name}: ${filler(300)}`).join('\n'),
      }),
    })
    .add({
      ...attach({
        type: 'deferred_tools_delta',
        addedLines: ['WebFetch', 'mcp__mail__send', 'mcp__my_wiki__find', 'mcp__git__log'],
      }),
    })
    .add({ ...attach({ type: 'mcp_instructions_delta', addedBlocks: [`## my wiki\n${filler(200)}`] }) })
    .work(500, { read: 0, tool: 'mcp__git__log' })
    .work(500, { tool: 'Skill', input: { skill: 'review' } })
    .work(500, { tool: 'Skill', input: { skill: 'box:pack' } })
    .repeat(7, 500);
}

const codexLog = (): string =>
  jsonLines([
    { type: 'session_meta', payload: { id: 'a', cli_version: '0.160.0' } },
    { type: 'turn_context', payload: { model: 'gpt-5.4' } },
    ...[
      {
        role: 'developer',
        text: ['draw', 'docs'].map((name) => `- ${name}: ${filler(90)}(file: /s/${name}/SKILL.md)`).join('\n'),
      },
      { role: 'user', text: 'Go.' },
    ].map(({ role, text }) => ({
      type: 'response_item',
      payload: { type: 'message', role, content: [{ type: 'input_text', text }] },
    })),
    {
      type: 'response_item',
      payload: { type: 'function_call', call_id: 'c', name: 'exec', arguments: '{"cmd":"ls; cat /s/docs/SKILL.md"}' },
    },
    {
      type: 'event_msg',
      payload: {
        type: 'token_count',
        info: {
          last_token_usage: { input_tokens: 9000, output_tokens: 5 },
          total_token_usage: { input_tokens: 9000, output_tokens: 5 },
          model_context_window: 258_400,
        },
      },
    },
  ]);

describe('the advice of a backtest', () => {
  before(async () => (prices = await loadPrices()));

  it("gives Claude Code's line for the session's release, and for a subagent", () => {
    const line = (fields: object) => replay(withFields(paused(), fields)).policy('long-cache').setting;
    assert.deepEqual(line({ version: '2.1.242' }), { file: '~/.claude/settings.json', text: '"promptCacheTtl": "1h"' });
    assert.equal(line({ version: '2.1.300', isSidechain: true, sessionId: 's' })?.text, '"subagentPromptCacheTtl": "1h"');
    assert.equal(line({ version: '2.1.241' })?.text, '"env": {"ENABLE_PROMPT_CACHING_1H":"1"}');
    assert.match(line({ version: '2.1.37' })?.note ?? '', /needs release 2\.1\.108/);
    assert.equal(replay(paused(), { compactAt: 100_000 }).policy('compact-at').setting?.text, '"autoCompactWindow": 133000');
  });

  it('takes no stated window that a recorded prompt exceeds', () => {
    assert.equal(replay(String(codexLog()).replace('258400', '8000')).windowSource, 'assumed');
  });

  it("takes Codex's window from its log, and finds the skill that no call read", () => {
    const { window, windowSource, policy, policies } = replay(codexLog());
    assert.deepEqual([window, windowSource, replay(codexLog(), { window: 9 }).windowSource], [258_400, 'log', 'given']);
    assert.equal(policy('compact-at').setting?.text, 'model_auto_compact_token_limit = 129200');
    assert.equal(policy('smaller-preamble').setting?.text, '[[skills.config]]\nname = "draw"\nenabled = false');
    assert.deepEqual(
      policies.filter(({ name, setting }) => /-cache$|^clear/.test(name) && setting),
      [],
    );
  });

  it('prices each server and skill that was never used', () => {
    const { unused = [], saving, setting } = replay(offering()).policy('smaller-preamble');
    assert.deepEqual(unused.map(({ name }) => name).sort(), ['deploy', 'kit:draw', 'mail', 'my_wiki']);
    for (const { tokens, cost } of unused) assertNear(cost, tokens * (WRITE + 9 * READ));
    assertNear(
      saving,
      sumBy(unused, ({ cost }) => cost!),
    );
    assert.deepEqual(JSON.parse(`{${setting?.text}}`), {
      permissions: { deny: ['mcp__mail'] },
      deniedMcpServers: [{ serverName: 'my wiki' }],
      skillOverrides: { deploy: 'user-invocable-only' },
    });
    assert.match(setting?.note ?? '', /\/plugin: kit/);
  });

  it("lists a request log's unused tools, but not a deferred one, and guesses nothing where the log shows none", () => {
    const tools = ['read', 'draw', 'later'].map((name) => ({
      name,
      description: filler(900),
      input_schema: {},
      defer_loading: name === 'later',
    }));
    const log = jsonLines([
      logged(body([user(text(9)), assistant(call('a')), user(result('a', 9))], { ...MARK, tools }), [0, 2500]),
    ]);
    assert.deepEqual(
      replay(log)
        .policy('smaller-preamble')
        .unused?.map(({ name }) => name),
      ['draw'],
    );
    const { saving, description } = replay(paused()).policy('smaller-preamble');
    assert.deepEqual([saving, /does not show/.test(description)], [0, true]);
  });

  it('cuts only where the user comes back after an expiry', () => {
    const large = (): Session => new Session().ask().repeat(40, 2000);
    const cuts = (session: Session) => replay(session.repeat(5, 500)).policy('resume-smaller');
    const back = cuts(large().reply().ask().work(500, { read: 0, after: 900 }));
    assert.deepEqual(back.cutsAt, [41]);
    assert.ok(back.saving! > 35_000 * WRITE);
    assert.deepEqual(cuts(large().work(500, { read: 0, after: 900 })).cutsAt, []);
    assert.deepEqual(cuts(large().reply().ask().work(500)).cutsAt, []);
  });

  it('gives the parameters of the clearing that won, and leads with a few rows', () => {
    const found = replay(new Session().ask().repeat(40, 2000), { clearing: { ...DEFAULT_CLEARING, trigger: 25_000 } });
    assert.ok(found.policy('clear-at-least').saving! > found.policy('clear-tool-uses').saving!);
    assert.equal(found.bestClearing.clearAtLeast, 7500);
    const leading = listLeading(found).map(({ name }) => name);
    assert.ok(leading[0] === 'recorded' && leading.includes(found.best!) && leading.length <= 5);
  });

  it('recommends one lifetime over many sessions, with the line of the newest release', () => {
    const lifetimes = (...logs: unknown[]) => rank(...logs).filter(({ name }) => name.endsWith('-cache'));
    assert.equal(lifetimes(busy())[0]?.name, 'short-cache');
    const both = lifetimes(withFields(paused(), { version: '2.1.99' }), withFields(busy(), { version: '2.1.300' }));
    assert.deepEqual(
      both.map(({ name, setting }) => [name, setting?.text]),
      [['long-cache', '"promptCacheTtl": "1h"']],
    );
  });

  it('does not call unused what another session used', () => {
    const other = new Session()
      .ask()
      .work(500, { tool: 'mcp__mail__send' })
      .work(500, { tool: 'Skill', input: { skill: 'deploy' } })
      .reply();
    const { unused, saving } = rank(offering(), other).find(({ name }) => name === 'smaller-preamble')!;
    assert.deepEqual(
      unused?.map(({ name }) => name),
      ['my_wiki', 'kit:draw'],
    );
    assertNear(
      saving,
      sumBy(unused!, ({ cost }) => cost!),
    );
  });
});
