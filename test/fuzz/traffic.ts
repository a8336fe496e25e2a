// Recordings keep their JSON inside strings, so it is mutated before it is wrapped.
import { gzipSync } from 'node:zlib';
import { stringify } from 'yaml';
import type { Random } from '../../bench/random';
import { fixture } from '../core/formats/support';
import { CHAT_EVENTS, CLAUDE_EVENTS, RESPONSE_EVENTS } from '../support/model-api';
import { mutateBytes, mutateRecords } from './mutate';

const URL = 'https://api.example/v1/messages';
const YAML_PIECES = ['\n', '  ', '- ', ': ', '&a ', '*a', '!!binary ', '!x ', '|\n', '"', "'", '\n---\n', '<<: ', '? ', '\t'];
const REQUEST: unknown = JSON.parse(JSON.parse(fixture('har.json')).log.entries[0].request.postData.text);
const STREAMS: unknown[][] = [
  CLAUDE_EVENTS,
  CHAT_EVENTS,
  RESPONSE_EVENTS,
  [{ candidates: [{ content: { parts: [{ text: 'a' }] }, finishReason: 'STOP' }], usageMetadata: { promptTokenCount: 9 } }],
  [{ contentBlockIndex: 0, delta: { toolUse: { input: '{}' } } }, { stopReason: 'tool_use' }, { usage: { inputTokens: 9 } }],
];
const PARTS = [
  { role: 'user', parts: [{ type: 'text', content: 'Read it' }] },
  { role: 'assistant', parts: [{ type: 'tool_call', id: 'c', name: 'read', arguments: {} }] },
  { role: 'tool', parts: [{ type: 'tool_call_response', id: 'c', response: 'text' }] },
];

export function traffic(random: Random): Buffer {
  const mutated = (records: unknown[]): unknown[] => mutateRecords(random, records, random.pick(STREAMS));
  const body = JSON.stringify(mutated([REQUEST])[0]);
  const stream = mutated(random.pick(STREAMS))
    .map((event) => `data: ${JSON.stringify(event)}\n\n`)
    .join('');
  const packed = (): Buffer => mutateBytes(random, gzipSync(stream), undefined, 1);
  const cassette = (): string =>
    stringify({
      interactions: mutated([{ request: { method: 'POST', uri: URL, body }, response: { body: { string: stream } } }]),
    });
  const content = (): object =>
    random.chance(0.5) ? { text: stream } : { encoding: 'base64', text: packed().toString('base64') };
  const attributes = (): object => ({
    'gen_ai.usage.input_tokens': 50,
    [random.pick(['gen_ai.input.messages', 'gen_ai.prompt.0.content', 'ai.prompt.messages'])]: JSON.stringify(mutated(PARTS)),
  });
  const makers = [
    () => JSON.stringify({ request: body, response: stream }),
    () =>
      JSON.stringify({
        log: { entries: [{ request: { method: 'POST', url: URL, postData: { text: body } }, response: { content: content() } }] },
      }),
    () => JSON.stringify(mutated([{ name: 'chat', span_id: 'a', attributes: attributes() }])),
    cassette,
    () => mutateBytes(random, Buffer.from(cassette()), YAML_PIECES),
  ];
  return Buffer.from(random.pick(makers)());
}
