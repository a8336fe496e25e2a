import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { run } from '../../../src/cli/run';
import { openAnalysis } from '../../../src/core/analysis/history-analysis';
import { LIMITS } from '../../../src/core/base/common/limits';
import { applyPlan } from '../../../src/core/analysis/apply';
import { memorySource } from '../../../src/core/base/bytes/bytes';
import type { Transcript } from '../../../src/core/model/transcript/transcript';
import { openIndexer } from '../../../src/io/open-indexer';
import { CHAT_COMPLETION, CLAUDE_EVENTS } from '../../support/model-api';
import { codesOf, fixture, FIXTURE_FOLDER, meaningOf, outline, totalsOf } from './support';

const CASSETTE = join(FIXTURE_FOLDER, '../cassettes/vcrpy.yaml');
const URL = 'https://api.example/v1/chat/completions';
const ASK = JSON.stringify({ model: 'gpt-5.2', messages: [{ role: 'user', content: 'Größe?' }] });
const ANSWER = JSON.stringify(CHAT_COMPLETION);
const ONE_CALL = { requests: 1, toolCalls: 1, usage: { input: 12, cacheRead: 3000, cacheWrite: 0, output: 40 } };

async function open(text: string): Promise<Transcript> {
  return (await openIndexer(memorySource(Buffer.from(text)))).read();
}

const base64 = (bytes: string | Buffer): string => Buffer.from(bytes).toString('base64');
const entry = (content: object, { url = URL, text = ASK, status = 200 } = {}): object => ({
  request: { method: 'POST', url, postData: { text } },
  response: { status, content },
});
const har = (...entries: object[]): Promise<Transcript> => open(JSON.stringify({ log: { entries } }));

/** One frame of Amazon's event stream. Its checksums are not looked at. */
function frame(event: object): Buffer {
  const [headers, payload] = [Buffer.from('\x0b:event-type\x07\0\x01x'), Buffer.from(JSON.stringify(event))];
  const prelude = Buffer.alloc(12);
  prelude.writeUInt32BE(16 + headers.length + payload.length);
  prelude.writeUInt32BE(headers.length, 4);
  return Buffer.concat([prelude, headers, payload, Buffer.alloc(4)]);
}

describe('recorded traffic', () => {
  for (const [format, path] of Object.entries({ har: join(FIXTURE_FOLDER, 'har.json'), cassette: CASSETTE })) {
    it(`${format}: gives the model calls in order, with streams assembled`, async () => {
      const transcript = await open(readFileSync(path, 'utf8'));
      const usage = { input: 17, cacheRead: 3000, cacheWrite: 3600, output: 52 };
      assert.deepEqual([totalsOf(transcript), codesOf(transcript)], [{ format, requests: 2, toolCalls: 1, usage }, []]);
      assert.deepEqual(outline(transcript).slice(1), ['assistant: Größe prüfen [call toolu_1]', 'user: [result toolu_1]']);
      assert.equal(transcript.threads[0].requests[1]?.time, Date.UTC(2026, 5, 1, 10, 0, 20));
    });

    it(`${format}: fails the check for a clock in the system prompt, and shows or exports no credential`, async () => {
      const { status, stdout } = await run(['check', path, '--max-misses', '0', '--json'], '0');
      assert.equal(status, 1);
      assert.match(stdout, /10:00:20/);
      const transcript = await open(readFileSync(path, 'utf8'));
      const { text } = applyPlan(await openAnalysis(transcript), [{ Excerpt: { msg_idx: [2] } }]);
      assert.deepEqual(outline(await open(text)), outline(transcript));
      assert.doesNotMatch(JSON.stringify([stdout, text, meaningOf(transcript)]), /SECRET/);
    });
  }

  it('takes a body in base64, compressed in any usual way, whole or in chunks', async () => {
    const packed = gzipSync(ANSWER);
    const texts = [ANSWER, packed, deflateSync(ANSWER), brotliCompressSync(ANSWER)].map(base64);
    for (const text of [...texts, JSON.stringify([packed.subarray(0, 10), packed.subarray(10)].map(base64))])
      assert.deepEqual(totalsOf(await har(entry({ encoding: 'base64', text }))), { format: 'har', ...ONE_CALL });
  });

  it("reads Bedrock's frames and Gemini's chunks, with the model from the URL", async () => {
    const converse = [
      { contentBlockIndex: 0, start: { toolUse: { toolUseId: 't1', name: 'read' } } },
      { contentBlockIndex: 0, delta: { toolUse: { input: '{}' } } },
      { stopReason: 'tool_use' },
      { usage: { inputTokens: 1, cacheReadInputTokens: 2000, outputTokens: 3 } },
    ];
    const framed = (events: object[]): object => ({ encoding: 'base64', text: base64(Buffer.concat(events.map(frame))) });
    const bedrock = 'https://bedrock.example/model/eu.anthropic.claude-sonnet-4-5-20250929-v1%3A0';
    const chunk = (text: string, count: number, finishReason?: string): object => ({
      candidates: [{ content: { parts: [{ text }] }, finishReason }],
      usageMetadata: { promptTokenCount: 9, candidatesTokenCount: count },
    });
    const transcript = await har(
      entry(framed(converse), {
        url: `${bedrock}/converse-stream`,
        text: '{"messages":[{"role":"user","content":[{"text":"a"}]}]}',
      }),
      entry(framed(CLAUDE_EVENTS.map((event) => ({ bytes: base64(JSON.stringify(event)) }))), {
        url: `${bedrock}/invoke-with-response-stream`,
        text: '{"messages":[{"role":"user","content":"b"}]}',
      }),
      entry(
        { text: JSON.stringify([chunk('a', 1), chunk('b', 2, 'STOP')]) },
        { url: 'https://g.example/models/gemini-2.5-pro:streamGenerateContent', text: '{"contents":[{"parts":[{"text":"c"}]}]}' },
      ),
    );
    assert.deepEqual(
      transcript.threads[0].requests.map(({ model, setup, usage }) => [model, setup.shape.id, usage.prompt, usage.output]),
      [
        ['eu.anthropic.claude-sonnet-4-5-20250929-v1:0', 'bedrock', 2001, 3],
        ['claude-sonnet-4-6', 'anthropic', 3212, 40],
        ['gemini-2.5-pro', 'gemini', 9, 2],
      ],
    );
    assert.deepEqual([transcript.toolCalls, codesOf(transcript)], [2, []]);
  });

  it('says what it could not count', async () => {
    const transcript = await har(
      entry({ text: '{"error":{"message":"SECRET"}}' }, { status: 429 }),
      entry({}),
      entry({ encoding: 'base64', text: base64(gzipSync(ANSWER).subarray(0, 30)) }),
      entry({ text: ANSWER }, { text: '' }),
      entry({ text: '{"ok":true}' }, { url: 'https://chat.example/messages', text: '{"text":"Hi"}' }),
    );
    assert.deepEqual(
      transcript.threads[0].unmetered?.map(({ reason }) => reason),
      ['failed', 'no-response', 'no-usage'],
    );
    assert.deepEqual(new Set(codesOf(transcript)), new Set(['no-usage@1', 'bad-body@1', 'no-prompt@1']));
    assert.deepEqual([totalsOf(transcript), outline(transcript)], [{ format: 'har', ...ONE_CALL }, ['user: Größe?']]);
    await assert.rejects(har(entry({}, { url: 'https://api.example/login' })), /no model call among its HTTP requests \(1\)/);
  });

  it('does not unpack a body past the limit', async () => {
    const member = gzipSync(Buffer.alloc(1 << 20, ' '));
    const text = base64(Buffer.concat(Array(LIMITS.valueBytes / (1 << 20) + 1).fill(member)));
    assert.ok(codesOf(await har(entry({ encoding: 'base64', text }))).includes('bad-body@1'));
  });

  const cassettes = {
    'vcrpy with binary bodies': `interactions:\n- request: {method: POST, uri: "${URL}", body: !!binary ${base64(ASK)}}\n  response:\n    status: {code: 200}\n    body:\n      string: !!binary |\n        ${base64(gzipSync(ANSWER))}\nversion: 1`,
    'vcrpy for httpx': `interactions:\n- request: {method: POST, uri: "${URL}", body: '${ASK}'}\n  response: {status_code: 200, content: '${ANSWER}'}`,
    'vcrpy in JSON': JSON.stringify({
      version: 1,
      interactions: [{ request: { method: 'POST', uri: URL, body: ASK }, response: { body: { string: ANSWER } } }],
    }),
    'Pydantic AI': `interactions:\n- request: {method: POST, uri: "${URL}", parsed_body: ${ASK}}\n  response: {parsed_body: ${ANSWER}}`,
    Ruby: `---\nhttp_interactions:\n- request:\n    method: post\n    uri: ${URL}\n    body:\n      string: !binary |-\n        ${base64(ASK)}\n  response:\n    body: {base64_string: ${base64(ANSWER)}}`,
    Go: `version: 2\ninteractions:\n  - id: 0\n    request: {method: POST, url: "${URL}", body: '${ASK}'}\n    response: {code: 200, body: '${ANSWER}'}`,
    LangChain: `requests:\n- body: !!binary ${base64(ASK)}\n  method: POST\n  uri: ${URL}\n  headers: !!python/object:a.B {}\nresponses:\n- body: {string: !!binary ${base64(ANSWER)}}`,
  };
  for (const [writer, text] of Object.entries(cassettes)) {
    it(`reads a cassette of ${writer}, also as Windows saves it`, async () => {
      for (const saved of [text, `\ufeff${text.replaceAll('\n', '\r\n')}`]) {
        const transcript = await open(saved);
        assert.deepEqual([totalsOf(transcript), outline(transcript)], [{ format: 'cassette', ...ONE_CALL }, ['user: Größe?']]);
      }
    });
  }

  it('refuses damaged or hostile YAML by its place, without quoting it', async () => {
    const opening = 'interactions:\n- request:\n';
    await assert.rejects(open(`${opening}    key: "SECRET\\q"\n`), {
      message: 'line 3, column 17: not valid YAML: bad dq escape',
    });
    const aliases = Array.from({ length: 30 }, (_, at) => `    a${at + 1}: &a${at + 1} [*a${at}, *a${at}]\n`).join('');
    await assert.rejects(open(`${opening}    a0: &a0 [x]\n${aliases}`), /grow too far/);
    await assert.rejects(open(`${opening}    a: ${'['.repeat(20_000)}${']'.repeat(20_000)}`), /not valid YAML/);
    await assert.rejects(
      open(`${opening}    method: POST\n    uri: ${URL}\n    parsed_body: &a {model: m, messages: [*a]}`),
      /no model call/,
    );
    await assert.rejects(open(opening.padEnd(LIMITS.cassetteBytes + 1)), /limit of 32 MB/);
  });

  it('quotes no header of a damaged archive', async () => {
    const whole = fixture('har.json');
    for (const text of [
      whole.slice(0, whole.indexOf('SECRET-header') + 9),
      whole.replace('"SECRET-header"', '"SECRET-header" x'),
    ])
      await assert.rejects(open(text), ({ message }: Error) => /not valid JSON/.test(message) && !message.includes('SECRET'));
  });
});

describe('traffic in other wrappings', () => {
  it("is read from Google's Code Assist", async () => {
    const text = JSON.stringify({ model: 'gemini-2.5-pro', request: { contents: [{ role: 'user', parts: [{ text: 'Hi.' }] }] } });
    const event = { response: { candidates: [{ finishReason: 'STOP' }], usageMetadata: { promptTokenCount: 9 } } };
    const url = 'https://api.example/v1internal:streamGenerateContent?alt=sse';
    const transcript = await har(entry({ text: `data: ${JSON.stringify(event)}\n\n` }, { url, text }));
    assert.deepEqual([outline(transcript), totalsOf(transcript).usage.input], [['user: Hi.'], 9]);
  });

  it('is read from a JSON cassette with sorted keys', async () => {
    const call = {
      recorded_at: '2026-09-20T10:00:00Z',
      request: { body: ASK, uri: URL },
      response: { body: { string: ANSWER } },
    };
    assert.deepEqual(totalsOf(await open(JSON.stringify({ http_interactions: [call] }))), { format: 'cassette', ...ONE_CALL });
  });

  it("is read where the response stands among the request's fields", async () => {
    assert.deepEqual(totalsOf(await open(JSON.stringify({ ...JSON.parse(ASK), response: CHAT_COMPLETION }))), {
      format: 'request-log',
      ...ONE_CALL,
    });
  });
});
