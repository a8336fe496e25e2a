import assert from 'node:assert/strict';
import {
  assistant,
  body,
  call,
  drop,
  excerpt,
  filler,
  type Json,
  MARK,
  open,
  result,
  snip,
  text,
  toolLoop,
  user,
} from '../../support/histories';
import { Session } from '../../support/sessions';

const system = [text(2000, MARK)];
const sizes = (count: number, tokens = 300): number[] => Array.from({ length: count }, () => tokens);
const chat = (count: number): Json[] =>
  Array.from({ length: count }, (_none, at) => ({ role: at % 2 === 0 ? 'user' : 'assistant', content: filler(700) }));

describe("Anthropic's cache", () => {
  it('finds an entry 19 positions before the marker, but not 20', async () => {
    const cached = async (blocks: number): Promise<number> => {
      const messages = [user(text(500)), assistant(...sizes(blocks - 1).map(() => text(5))), user(text(900))];
      return (await open(body(messages, { system, ...MARK }))).preview([snip(9, 2)]).cachedTokens;
    };
    assert.deepEqual([await cached(19), await cached(20)], [2500, 2000]);
  });

  it('counts adjacent calls as one position, and adjacent results too', async () => {
    const ids = sizes(30).map((_size, at) => `p${at}`);
    const messages = [user(text(500)), assistant(...ids.map((id) => call(id))), user(...ids.map((id) => result(id, 900)))];
    assert.equal((await open(body(messages, { system, ...MARK }))).preview([excerpt(2)]).cachedTokens, 2500);
  });

  it('falls back to the system entry after a deep edit, and names the message to mark', async () => {
    const { prefixTokens, cachedTokens, marker, cost } = (await open(body(toolLoop(sizes(30)), { system, ...MARK }))).preview([
      excerpt(6),
    ]);
    assert.deepEqual([prefixTokens, cachedTokens, marker?.index, marker?.cachedTokens], [2613, 2000, 4, 2612]);
    assert.ok(marker?.cost && cost && marker.cost.nextRequest < cost.nextRequest);
  });

  it('keeps only the system entry after a drop, and nothing when it is cold', async () => {
    const analysis = await open(body(toolLoop(sizes(30)), { system, ...MARK }));
    const [dropped, cold] = [analysis.preview([drop(3)]), analysis.preview([excerpt(6)], { cold: true })];
    assert.deepEqual([dropped.cachedTokens, dropped.marker, cold.cachedTokens, cold.marker], [2000, null, 0, null]);
  });

  it('writes with the lifetime of the last marker, be that the automatic one', async () => {
    const system = [text(2000, { cache_control: { type: 'ephemeral', ttl: '1h' } })];
    assert.equal((await open(body(toolLoop([500]), { system, ...MARK }))).layout.long, false);
    assert.equal((await open(body(toolLoop([500]), { system }))).layout.long, true);
  });

  it('caches nothing without a marker, and nothing behind one that stays put', async () => {
    const unmarked = (await open(body(toolLoop(sizes(9)), { system: filler(2000) }))).preview([excerpt(18)]);
    assert.deepEqual([unmarked.cachedTokens, unmarked.cachedTokensWithoutPlan, unmarked.marker], [0, 0, null]);
    const fixed = await open(body([user(text(3000, MARK), text(40)), ...toolLoop(sizes(3)).slice(1)]));
    assert.deepEqual([fixed.preview([excerpt(6)]).cachedTokens, fixed.preview([snip(9, 0)]).cachedTokens], [3000, 0]);
  });

  for (const [model, minimum] of [
    ['claude-opus-5-5', 512],
    ['claude-sonnet-4-6', 1024],
    ['claude-opus-4-7', 2048],
    ['claude-haiku-4-5-20251001', 4096],
  ] as const) {
    it(`stores no entry under ${minimum} tokens for ${model}`, async () => {
      const cached = async (tokens: number): Promise<number> =>
        (await open(body([user(text(5000, MARK))], { model, system: [text(tokens, MARK)] }))).preview([snip(9, 0)]).cachedTokens;
      assert.deepEqual([await cached(minimum - 1), await cached(minimum)], [0, minimum]);
    });
  }
});

describe("OpenAI's cache", () => {
  it('is read in steps on earlier models, and needs no marker', async () => {
    const previewOn = async (model: string, index: number) =>
      (await open({ model, messages: chat(9) })).preview([snip(9, index)]);
    const { prefixTokens, cachedTokens, marker } = await previewOn('gpt-5.4', 5);
    assert.deepEqual([prefixTokens, cachedTokens, marker], [3500, 3456, null]);
    assert.equal((await previewOn('gpt-5.5', 5)).cachedTokens, 2048);
    assert.equal((await previewOn('gpt-5.4', 1)).cachedTokens, 0);
  });

  it('looks back 20 message ends from GPT-5.6 on, and caches nothing in explicit mode without markers', async () => {
    const previewOf = async (messages: number, more: Json = {}) =>
      (await open({ model: 'gpt-5.6', messages: chat(messages), ...more })).preview([snip(9, 3)]);
    assert.equal((await previewOf(43)).cachedTokens, 2100);
    const far = await previewOf(45);
    assert.deepEqual([far.cachedTokens, far.marker?.index], [0, 2]);
    assert.equal((await previewOf(9, { prompt_cache_options: { mode: 'explicit' } })).cachedTokens, 0);
  });
});

describe("another provider's cache", () => {
  it('is the unchanged prefix, as an upper bound', async () => {
    const { cachedTokens, prefixTokens, upperBound } = (await open({ model: 'deepseek-v4-flash', messages: chat(9) })).preview([
      snip(9, 5),
    ]);
    assert.deepEqual([cachedTokens, prefixTokens, upperBound], [3500, 3500, true]);
  });
});

describe('the cache of a session', () => {
  const previewOf = async (session: Session, index: number, at?: number) =>
    (await open(String(session), { tokenizer: 'auto', at })).preview([excerpt(index)]);

  it('holds what each request sent, and the system entry that the first one read', async () => {
    const session = new Session().ask().repeat(30, 1000);
    const { cachedTokens, marker, cachedTokensWithoutPlan } = await previewOf(session, 10);
    assert.deepEqual([cachedTokens, marker?.index, marker?.cachedTokens, cachedTokensWithoutPlan], [12_000, 8, 24_100, 49_100]);
    assert.equal((await previewOf(session, 58)).cachedTokens, 48_100);
    assert.equal((await previewOf(session, 10, 6)).cachedTokens, 24_100);
  });

  it('has lost the entries from before a miss, so no marker can reach them', async () => {
    const session = new Session().ask().repeat(10, 1000).work(1000, { read: 0, after: 900 }).repeat(30, 1000);
    assert.equal((await previewOf(session, 10)).marker, null);
    assert.equal((await previewOf(session, 22)).marker?.cachedTokens, 30_100);
  });

  it('holds no message that a compaction has just put there', async () => {
    const { cachedMessages, cachedTokensWithoutPlan, tokensBefore } = await previewOf(
      new Session().ask().repeat(3, 1000).compact().ask(5000),
      0,
    );
    assert.equal(cachedMessages, 0);
    assert.ok(cachedTokensWithoutPlan < tokensBefore - 5000);
  });

  it('is empty where the client does not use it', async () => {
    const { cachedTokens, marker, assumptions } = await previewOf(
      new Session().ask().repeat(4, 1000, { read: 0, uncached: true }),
      6,
    );
    assert.deepEqual([cachedTokens, marker], [0, null]);
    assert.match(assumptions.join(), /taken not to use it/);
  });

  it('credits the size of the system entry to a request only where that request read it', async () => {
    const file = String(new Session().ask().repeat(3, 1000));
    const said = async (tokenizer: 'auto' | 'chars4') => (await open(file, { tokenizer })).preview([]).assumptions.join();
    assert.match(await said('auto'), /on their own: 12,000 tokens, as read by the request/);
    assert.match(await said('chars4'), /on their own: 0 tokens, which is all that stands before/);
  });

  it('takes the lifetime from the usage', async () => {
    assert.match((await previewOf(new Session().ask().repeat(3, 1000, { long: true }), 2)).assumptions.join(), /lives 60 min/);
  });
});
